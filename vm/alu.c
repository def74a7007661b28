#include "vm/alu.h"

#include "core/numeric.h"

/* In the float24 model, arithmetic flushes its operands as well as its result. */
static float cut(const struct vsk_machine *m, float value)
{
    return m->numeric == VSK_FLOAT24 ? vsk_float24_cut(value) : value;
}

static float add(const struct vsk_machine *m, float a, float b)
{
    return cut(m, cut(m, a) + cut(m, b));
}

static float multiply(const struct vsk_machine *m, float a, float b)
{
    const bool zero_wins = m->program->profile->arithmetic->zero_wins && m->numeric != VSK_FAST;

    return cut(m, vsk_multiply(cut(m, a), cut(m, b), zero_wins));
}

static float dot(const struct vsk_machine *m, const float *a, const float *b, unsigned terms)
{
    float sum = multiply(m, a[0], b[0]);

    for (unsigned i = 1; i < terms; i++)
        sum = add(m, sum, multiply(m, a[i], b[i]));
    return sum;
}

static float divisor(const struct vsk_machine *m, float value)
{
    const bool drop_sign = m->program->profile->arithmetic->no_negative_zero && value == 0;

    return drop_sign ? 0 : cut(m, value);
}

static bool compare(enum vsk_compare how, float a, float b)
{
    const bool results[] = {a == b, a != b, a<b, a <= b, a> b, a >= b, true, true};

    return results[how];
}

static float broadcast_result(const struct vsk_machine *m, enum vsk_operation operation,
                              const float *a, const float *b)
{
    switch (operation) {
    case VSK_OP_DP3:
        return dot(m, a, b, 3);
    case VSK_OP_DP4:
        return dot(m, a, b, 4);
    case VSK_OP_DPH:
        return dot(m, (const float[]){a[0], a[1], a[2], 1}, b, 4);
    case VSK_OP_RCP:
        return cut(m, 1 / divisor(m, a[0]));
    case VSK_OP_RSQ:
        return cut(m, 1 / sqrtf(divisor(m, a[0])));
    case VSK_OP_EX2:
        return cut(m, vsk_ex2(cut(m, a[0])));
    case VSK_OP_LG2:
        return cut(m, vsk_lg2(cut(m, a[0])));
    default:
        return 0;
    }
}

void vsk_alu_execute(struct vsk_machine *machine, struct vsk_executed *executed)
{
    const enum vsk_operation operation = executed->insn->op->operation;
    const float *a = executed->sources[0];
    const float *b = executed->sources[1];
    const float *c = executed->sources[2];
    float *result = executed->result;

#define EACH_LANE(value)                                                                           \
    for (unsigned i = 0; i < 4; i++)                                                               \
        result[i] = (value);                                                                       \
    break

    switch (operation) {
    case VSK_OP_MOV:
    case VSK_OP_MOVA:
        EACH_LANE(a[i]);
    case VSK_OP_ADD:
        EACH_LANE(add(machine, a[i], b[i]));
    case VSK_OP_MUL:
        EACH_LANE(multiply(machine, a[i], b[i]));
    case VSK_OP_MAD:
        EACH_LANE(add(machine, multiply(machine, a[i], b[i]), c[i]));
    case VSK_OP_MIN:
        EACH_LANE(vsk_minimum(a[i], b[i]));
    case VSK_OP_MAX:
        EACH_LANE(vsk_maximum(a[i], b[i]));
    case VSK_OP_SLT:
        EACH_LANE(a[i] < b[i] ? 1 : 0);
    case VSK_OP_SGE:
        EACH_LANE(a[i] >= b[i] ? 1 : 0);
    case VSK_OP_FLR:
        EACH_LANE(cut(machine, floorf(cut(machine, a[i]))));
    case VSK_OP_DST:
        memcpy(result, (const float[]){1, multiply(machine, a[1], b[1]), a[2], b[3]},
               sizeof(float[4]));
        break;
    case VSK_OP_LITP:
        result[0] = vsk_maximum(a[0], 0);
        result[1] = vsk_minimum(vsk_maximum(a[1], -VSK_LITP_LIMIT), VSK_LITP_LIMIT);
        result[2] = 0;
        result[3] = vsk_maximum(a[3], 0);
        machine->flags[0] = a[0] >= 0;
        machine->flags[1] = a[3] >= 0;
        break;
    case VSK_OP_CMP:
        machine->flags[0] = compare(executed->insn->compare[0], a[0], b[0]);
        machine->flags[1] = compare(executed->insn->compare[1], a[1], b[1]);
        break;
    default:
        result[0] = result[1] = result[2] = result[3] = broadcast_result(machine, operation, a, b);
    }
}
