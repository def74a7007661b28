#include "spec/timing.h"

#include "spec/layout.h"

const char *const vsk_timing_words[] = {"megahertz",
                                        "processors",
                                        "adders",
                                        "skip-clocks",
                                        "jump-clocks",
                                        "register-dependence",
                                        "adder-conflict",
                                        "write-conflict",
                                        "writes-overtake",
                                        "mova-always-stalls",
                                        NULL};

static const char *verify_rule(const struct vsk_timing_rule *rule)
{
    const bool is_branch =
        rule->name == VSK_TIMING_SKIP_CLOCKS || rule->name == VSK_TIMING_JUMP_CLOCKS;

    if ((unsigned)rule->name >= VSK_TIMING_FIRST_SWITCH)
        return rule->value > 1 ? "is a switch, so its value is 0 or 1" : NULL;
    if (is_branch && rule->value > VSK_MAX_STAGES)
        return "is longer than the model holds";
    return rule->value ? NULL : "cannot be 0";
}

static const char *verify_row(const struct vsk_timing_row *row, unsigned adders)
{
    if (row->stage_count < 2 || row->stage_count > VSK_MAX_STAGES)
        return "needs from 2 to 16 stages";
    if (row->stages[0].adders)
        return "cannot add in the stage that reads";
    for (size_t i = 0; i < row->stage_count; i++)
        if (row->stages[i].adders > adders)
            return "uses more adders than there are";
    return NULL;
}

static const char *verify_timing(const void *root, const char **culprit)
{
    const struct vsk_timing *timing = root;
    const char *complaint = NULL;
    unsigned adders = 0;

    for (size_t i = 0; !complaint && i < timing->rule_count; i++) {
        *culprit = vsk_timing_words[timing->rules[i].name];
        complaint = verify_rule(&timing->rules[i]);
        if (timing->rules[i].name == VSK_TIMING_ADDERS)
            adders = timing->rules[i].value;
    }
    for (size_t i = 0; !complaint && i < timing->row_count; i++) {
        *culprit = timing->rows[i].name;
        complaint = verify_row(&timing->rows[i], adders);
    }
    return complaint;
}

/* clang-format off */
static const struct vsk_layout stage = VSK_LAYOUT(vsk_timing_stage,
    VSK_FIELD(TEXT, vsk_timing_stage, name, "name"),
    VSK_FIELD(NUMBER, vsk_timing_stage, adders, "adders"));

static const struct vsk_layout row = VSK_LAYOUT(vsk_timing_row,
    VSK_FIELD(TEXT, vsk_timing_row, name, "name"),
    VSK_WORDS(vsk_timing_row, operations, "ops", vsk_operation_words),
    VSK_ROWS(vsk_timing_row, stages, stage_count, "stage", stage),
    VSK_SOURCE(vsk_timing_row));

static const struct vsk_layout rule = VSK_LAYOUT(vsk_timing_rule,
    VSK_WORD(vsk_timing_rule, name, "name", vsk_timing_words),
    VSK_FIELD(NUMBER, vsk_timing_rule, value, "value"),
    VSK_FIELD(PROSE, vsk_timing_rule, summary, "summary"),
    VSK_SOURCE(vsk_timing_rule));

const struct vsk_layout vsk_timing_layout = VSK_CHECKED_LAYOUT(vsk_timing, verify_timing,
    VSK_ROWS(vsk_timing, rows, row_count, "row", row),
    VSK_ROWS(vsk_timing, rules, rule_count, "rule", rule));
/* clang-format on */
