#include "spec/timing.h"

#include "spec/layout.h"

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
    VSK_FIELD(TEXT, vsk_timing_rule, name, "name"),
    VSK_FIELD(NUMBER, vsk_timing_rule, value, "value"),
    VSK_FIELD(PROSE, vsk_timing_rule, summary, "summary"),
    VSK_SOURCE(vsk_timing_rule));

const struct vsk_layout vsk_timing_layout = VSK_LAYOUT(vsk_timing,
    VSK_ROWS(vsk_timing, rows, row_count, "row", row),
    VSK_ROWS(vsk_timing, rules, rule_count, "rule", rule));
/* clang-format on */
