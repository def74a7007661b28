#include "backends/3do/arm.h"

unsigned vsk_arm_list_length(const struct vsk_arm_insn *insn)
{
    unsigned length = 0;

    while (length < VSK_ARM_MAX_LIST && insn->list[length])
        length++;
    return length;
}

static bool is_result(const struct vsk_arm_insn *insn, unsigned slot)
{
    return slot >= VSK_ARM_LIST ? insn->op == VSK_ARM_LDM
                                : slot == VSK_ARM_RD && insn->op != VSK_ARM_STR;
}

bool vsk_arm_reads(const struct vsk_arm_insn *insn, unsigned slot)
{
    return insn->regs[slot] && (insn->condition != VSK_ARM_ALWAYS || !is_result(insn, slot));
}

bool vsk_arm_writes(const struct vsk_arm_insn *insn, unsigned slot)
{
    return insn->regs[slot] && (is_result(insn, slot) || (slot == VSK_ARM_RN && insn->advances));
}

bool vsk_arm_is_immediate(uint32_t value)
{
    const uint32_t turned = value << 8 | value >> 24;

    return vsk_arm_low_immediate(value) == value || vsk_arm_low_immediate(turned) == turned;
}

uint32_t vsk_arm_low_immediate(uint32_t value)
{
    return value ? value & UINT32_C(0xff) << (__builtin_ctz(value) & ~1) : 0;
}

uint32_t vsk_arm_shifted(uint32_t value, enum vsk_arm_shift shift, unsigned amount)
{
    if (shift == VSK_ARM_ASR)
        return (uint32_t)((int32_t)value >> (amount < 32 ? amount : 31));
    if (amount >= 32)
        return 0;
    return shift == VSK_ARM_LSL ? value << amount : value >> amount;
}

uint32_t vsk_arm_compute(enum vsk_arm_op op, uint32_t a, uint32_t b)
{
    switch (op) {
    case VSK_ARM_MVN:
        return ~b;
    case VSK_ARM_AND:
        return a & b;
    case VSK_ARM_BIC:
        return a & ~b;
    case VSK_ARM_ORR:
        return a | b;
    case VSK_ARM_EOR:
        return a ^ b;
    case VSK_ARM_ADD:
    case VSK_ARM_CMN:
        return a + b;
    case VSK_ARM_SUB:
    case VSK_ARM_CMP:
        return a - b;
    case VSK_ARM_RSB:
        return b - a;
    default:
        return b;
    }
}

static struct vsk_arm_cycles plus(struct vsk_arm_cycles sum, const struct vsk_arm_cycles *more,
                                  unsigned times)
{
    sum.s += more->s * times;
    sum.n += more->n * times;
    sum.i += more->i * times;
    return sum;
}

static struct vsk_arm_cycles multiply_cost(const struct vsk_3do_spec *spec, uint32_t rs)
{
    const unsigned steps = vsk_bit_length(rs) / spec->multiply->bits_a_cycle + 1;
    struct vsk_arm_cycles cycles = *spec->alu;

    cycles.i += steps < spec->multiply->most_cycles ? steps : spec->multiply->most_cycles;
    return cycles;
}

struct vsk_arm_cycles vsk_arm_cost(const struct vsk_3do_spec *spec, const struct vsk_arm_insn *insn,
                                   uint32_t rs)
{
    const unsigned length = vsk_arm_list_length(insn);

    switch (insn->op) {
    case VSK_ARM_LABEL:
        return (struct vsk_arm_cycles){0};
    case VSK_ARM_MUL:
        return multiply_cost(spec, rs);
    case VSK_ARM_LDR:
        return *spec->load;
    case VSK_ARM_STR:
        return *spec->store;
    case VSK_ARM_LDM:
        return plus(plus(*spec->load, spec->further_register, length - 1), spec->write_pc,
                    length && insn->list[length - 1] == VSK_ARM_PC);
    case VSK_ARM_STM:
        return plus(*spec->store, spec->further_register, length - 1);
    case VSK_ARM_B:
    case VSK_ARM_SWI:
        return *spec->branch;
    default:
        return plus(insn->rs ? *spec->register_shift : *spec->alu, spec->write_pc,
                    insn->rd == VSK_ARM_PC);
    }
}

unsigned vsk_arm_clocks(const struct vsk_3do_spec *spec, struct vsk_arm_cycles cycles)
{
    return cycles.s * spec->lengths->s + cycles.n * spec->lengths->n + cycles.i * spec->lengths->i;
}
