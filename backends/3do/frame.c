#include "backends/3do/frame.h"

enum {
    LAST_LIST_WORD = 256
};

static vsk_status add_word(struct vsk_arm_frame *frame, vsk_arm_reg reg, bool is_lasting)
{
    VSK_TRY(VSK_APPEND(frame->arena, frame->words,
                       (struct vsk_arm_word){reg, is_lasting, frame->home[reg]}));
    frame->home[reg] = (uint32_t)frame->words.count;
    return is_lasting ? VSK_OK : VSK_APPEND(frame->arena, frame->passing, frame->home[reg]);
}

vsk_status vsk_arm_frame_house(struct vsk_arm_frame *frame, vsk_arm_reg reg, uint32_t position)
{
    const struct vsk_arm_lifetimes *l = frame->lifetimes;

    if (frame->home[reg])
        return VSK_OK;
    if (l->of[reg].first < l->body && position >= l->body)
        return add_word(frame, reg, true);
    VSK_EACH (word, frame->passing) {
        vsk_arm_reg *owner = &frame->words.items[*word - 1].owner;

        if (l->of[*owner].last < position) {
            *owner = reg;
            frame->home[reg] = *word;
            return VSK_OK;
        }
    }
    return add_word(frame, reg, false);
}

static bool holds_list(const struct vsk_arm_frame *frame, uint32_t first, const vsk_arm_reg *regs,
                       unsigned count)
{
    for (size_t i = 0; i < count; i++)
        if (first + i > frame->words.count || frame->words.items[first + i - 1].owner != regs[i])
            return false;
    return first <= LAST_LIST_WORD;
}

vsk_status vsk_arm_frame_list(struct vsk_arm_frame *frame, const vsk_arm_reg *regs, unsigned count,
                              uint32_t *first)
{
    for (*first = frame->home[regs[0]]; *first; *first = frame->words.items[*first - 1].twin)
        if (holds_list(frame, *first, regs, count))
            return VSK_OK;
    if (frame->words.count >= LAST_LIST_WORD)
        return VSK_OK;
    *first = (uint32_t)frame->words.count + 1;
    for (unsigned i = 0; i < count; i++)
        VSK_TRY(add_word(frame, regs[i], true));
    return VSK_OK;
}

static uint32_t registers_written(const struct vsk_arm_code *code)
{
    uint32_t written = 0;

    VSK_EACH (insn, code->insns) {
        for (unsigned slot = 0; slot < VSK_ARM_SLOTS; slot++)
            written |= vsk_arm_writes(insn, slot) ? VSK_ARM_BIT(insn->regs[slot]) : 0;
        written |= insn->op == VSK_ARM_SWI ? VSK_ARM_BIT(VSK_ARM_LR) : 0;
    }
    return written;
}

/* A push or a pop of `saved` and then `link`. */
static struct vsk_arm_insn stack_list(enum vsk_arm_op op, uint32_t saved, vsk_arm_reg link)
{
    struct vsk_arm_insn insn = {op, .rn = VSK_ARM_SP, .advances = true,
                                .order = op == VSK_ARM_STM ? VSK_ARM_DB : VSK_ARM_IA};
    unsigned count = 0;

    for (vsk_arm_reg reg = VSK_ARM_R4; reg < VSK_ARM_IP; reg++)
        if (saved & VSK_ARM_BIT(reg))
            insn.list[count++] = reg;
    insn.list[count] = link;
    return insn;
}

static vsk_status copy_section(struct vsk_arena *arena, const struct vsk_arm_code *section,
                               uint32_t size, struct vsk_arm_code *code)
{
    VSK_EACH (insn, section->insns) {
        VSK_TRY(VSK_APPEND(arena, code->insns, *insn));
        /* Only the top of the scratch is written as sp + 0. */
        if (insn->op == VSK_ARM_ADD && insn->rn == VSK_ARM_SP && !insn->value)
            code->insns.items[code->insns.count - 1].value = (int32_t)size;
    }
    return VSK_OK;
}

vsk_status vsk_arm_frame_enclose(const struct vsk_arm_frame *frame, unsigned scratch_size,
                                 const struct vsk_arm_code *prologue,
                                 const struct vsk_arm_code *body, struct vsk_arm_program *program)
{
    const uint32_t saved = (registers_written(prologue) | registers_written(body)) &
                           (VSK_ARM_CALLEE_SAVED | VSK_ARM_BIT(VSK_ARM_LR));
    const struct vsk_arm_insn push = stack_list(VSK_ARM_STM, saved, VSK_ARM_LR);
    const struct vsk_arm_insn plain_return = {VSK_ARM_MOV, .rd = VSK_ARM_PC, .rm = VSK_ARM_LR};
    struct vsk_arm_insn move_sp = {VSK_ARM_SUB, .rd = VSK_ARM_SP, .rn = VSK_ARM_SP};
    struct vsk_arm_code *code = &program->code;
    struct vsk_arena *arena = frame->arena;
    uint32_t size = 4 * (uint32_t)frame->words.count + scratch_size;

    while (!vsk_arm_is_immediate(size))
        size += 4;
    move_sp.value = (int32_t)size;
    program->stack_size = size + (saved ? 4 * vsk_arm_list_length(&push) : 0);
    *code = (struct vsk_arm_code){0};
    if (saved)
        VSK_TRY(VSK_APPEND(arena, code->insns, push));
    if (size)
        VSK_TRY(VSK_APPEND(arena, code->insns, move_sp));
    VSK_TRY(copy_section(arena, prologue, size, code));
    VSK_TRY(copy_section(arena, body, size, code));
    move_sp.op = VSK_ARM_ADD;
    if (size)
        VSK_TRY(VSK_APPEND(arena, code->insns, move_sp));
    return VSK_APPEND(arena, code->insns,
                      saved ? stack_list(VSK_ARM_LDM, saved, VSK_ARM_PC) : plain_return);
}
