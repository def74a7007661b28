#include "asm/flow/conditions.h"

#include <string.h>

#include "core/control.h"

enum {
    FLAG_VARIABLES = 3,
    FIRST_COUNT_VARIABLE = VSK_FIRST_BOOLEAN_VARIABLE + VSK_MAX_BOOLEANS,
    MAX_PAIRS = (VSK_CASE_VARIABLES - FIRST_COUNT_VARIABLE) / 2,
    LOOK_AHEAD = 512, /* instructions in which a comparison has to come again */
};

/* One component of a register, with its sign. */
struct value {
    uint8_t file, number, component, negate;
};

/* Two variables belong to it: whether the first value is less, and if not, whether it is equal. */
struct pair {
    struct value values[2];
};

struct finder {
    struct vsk_logic *logic;
    const struct vsk_program *program;
    struct pair pairs[MAX_PAIRS];
    unsigned pair_count;
    unsigned first_order_variable;
};

static unsigned less_variable(const struct finder *finder, unsigned pair_number)
{
    return finder->first_order_variable + 2 * pair_number;
}

/* Gives the sign of the values' order in the instruction against that in the pair; 0 for a value
 * that is compared with itself. */
static int pair_of(const struct vsk_insn *cmp, unsigned lane, struct pair *pair)
{
    struct value values[2];

    for (unsigned i = 0; i < 2; i++) {
        const struct vsk_operand *source = &cmp->operands[VSK_SLOT_SRC0 + i];

        values[i] = (struct value){(uint8_t)source->file, (uint8_t)source->number,
                                   source->swizzle[lane], source->negate};
    }

    const int order = memcmp(&values[1], &values[0], sizeof *values);

    *pair = (struct pair){{values[order < 0], values[order >= 0]}};
    return order;
}

static bool is_plain_comparison(const struct vsk_insn *insn)
{
    return insn->op->operation == VSK_OP_CMP && !vsk_is_indexed(&insn->operands[VSK_SLOT_SRC0]) &&
           !vsk_is_indexed(&insn->operands[VSK_SLOT_SRC1]);
}

static unsigned pair_number(const struct finder *finder, const struct pair *pair)
{
    unsigned number = 0;

    while (number < finder->pair_count && memcmp(&finder->pairs[number], pair, sizeof *pair) != 0)
        number++;
    return number;
}

/* Places count two to an instruction, one for each flag. */
static bool is_compared_again(const struct finder *finder, size_t place, const struct pair *pair)
{
    const struct vsk_program *program = finder->program;

    for (size_t next = place + 1; next / 2 < program->code.count && next - place < 2 * LOOK_AHEAD;
         next++) {
        const struct vsk_insn *insn = &program->code.items[next / 2];
        struct pair other;

        if (is_plain_comparison(insn) && pair_of(insn, next % 2, &other) &&
            memcmp(&other, pair, sizeof other) == 0)
            return true;
    }
    return false;
}

static void choose_pairs(struct finder *finder)
{
    const struct vsk_program *program = finder->program;

    for (size_t place = 0; place / 2 < program->code.count &&
                           less_variable(finder, finder->pair_count) < VSK_CASE_VARIABLES;
         place++) {
        const struct vsk_insn *insn = &program->code.items[place / 2];
        struct pair pair;

        if (is_plain_comparison(insn) && pair_of(insn, place % 2, &pair) &&
            pair_number(finder, &pair) == finder->pair_count &&
            is_compared_again(finder, place, &pair))
            finder->pairs[finder->pair_count++] = pair;
    }
}

static vsk_cases truth(bool value)
{
    return value ? VSK_ALL_CASES : NULL;
}

/* The cases in which a variable has the same value as `formula`. */
static vsk_cases equal_to(struct vsk_logic *logic, unsigned variable, vsk_cases formula)
{
    return vsk_cases_choose(logic, vsk_cases_with(logic, variable), formula,
                            vsk_cases_not(logic, formula));
}

/* What is known of a flag after `cmp`. */
static vsk_cases compared(const struct finder *finder, const struct vsk_insn *cmp, unsigned lane)
{
    enum {
        LESS = 1,
        EQUAL = 2,
        GREATER = 4
    };
    static const uint8_t true_when[] = {
        [VSK_COMPARE_EQ] = EQUAL,
        [VSK_COMPARE_NE] = LESS | GREATER,
        [VSK_COMPARE_LT] = LESS,
        [VSK_COMPARE_LE] = LESS | EQUAL,
        [VSK_COMPARE_GT] = GREATER,
        [VSK_COMPARE_GE] = GREATER | EQUAL,
        [VSK_COMPARE_TRUE_6] = LESS | EQUAL | GREATER,
        [VSK_COMPARE_TRUE_7] = LESS | EQUAL | GREATER,
    };
    struct vsk_logic *logic = finder->logic;
    const unsigned orders = true_when[cmp->compare[lane]];
    struct pair pair;
    const int sign = pair_of(cmp, lane, &pair);
    const unsigned number = pair_number(finder, &pair);
    const unsigned less = less_variable(finder, number);

    if (cmp->compare[lane] > VSK_COMPARE_GE)
        return equal_to(logic, lane, VSK_ALL_CASES);
    /* A value that is compared with itself is being tested for NaN. */
    if (!is_plain_comparison(cmp) || number == finder->pair_count)
        return VSK_ALL_CASES;

    vsk_cases if_not_less =
        vsk_cases_choose(logic, vsk_cases_with(logic, less + 1), truth(orders & EQUAL),
                         truth(orders & (sign > 0 ? GREATER : LESS)));

    return equal_to(logic, lane,
                    vsk_cases_choose(logic, vsk_cases_with(logic, less),
                                     truth(orders & (sign > 0 ? LESS : GREATER)), if_not_less));
}

static uint64_t orders_changed(const struct finder *finder, const struct vsk_operand *dst)
{
    uint64_t changed = 0;

    for (unsigned number = 0; number < finder->pair_count; number++) {
        for (unsigned i = 0; i < 2; i++) {
            const struct value *value = &finder->pairs[number].values[i];

            if (value->file == dst->file && value->number == dst->number &&
                dst->mask >> value->component & 1)
                changed |= UINT64_C(3) << less_variable(finder, number);
        }
    }
    return changed;
}

static vsk_cases test_holds(struct vsk_logic *logic, const struct vsk_insn *insn)
{
    if (insn->op->operation == VSK_OP_LOOP)
        return vsk_cases_with(logic, FIRST_COUNT_VARIABLE + insn->uniform);
    if (insn->op->test == VSK_TEST_BOOLEAN)
        return equal_to(logic, VSK_FIRST_BOOLEAN_VARIABLE + insn->uniform, truth(!insn->invert));

    vsk_cases x = equal_to(logic, 0, truth(insn->flag[0]));
    vsk_cases y = equal_to(logic, 1, truth(insn->flag[1]));

    switch (insn->combine) {
    case VSK_COMBINE_OR:
        return vsk_cases_or(logic, x, y);
    case VSK_COMBINE_AND:
        return vsk_cases_and(logic, x, y);
    default:
        return insn->combine == VSK_COMBINE_X ? x : y;
    }
}

void vsk_find_conditions(struct vsk_logic *logic, const struct vsk_program *program,
                         struct vsk_condition *conditions)
{
    struct finder finder = {logic, program, .first_order_variable = FIRST_COUNT_VARIABLE};
    struct vsk_condition *condition = conditions;

    if (!program->profile->looping->extra_pass)
        finder.first_order_variable += VSK_MAX_INTEGERS;
    choose_pairs(&finder);
    VSK_EACH (insn, program->code) {
        *condition = (struct vsk_condition){orders_changed(&finder, &insn->operands[VSK_SLOT_DST]),
                                            {VSK_ALL_CASES, VSK_ALL_CASES}};
        if (vsk_sets_flags(insn))
            condition->changes |= FLAG_VARIABLES;
        if (insn->op->operation == VSK_OP_CMP)
            condition->leaving[0] =
                vsk_cases_and(logic, compared(&finder, insn, 0), compared(&finder, insn, 1));
        if (vsk_is_conditional(program, insn)) {
            condition->leaving[0] = test_holds(logic, insn);
            condition->leaving[1] = vsk_cases_not(logic, condition->leaving[0]);
        }
        condition++;
    }
}
