#include "backends/3do/prune.h"

#include <string.h>

static bool is_needed(const struct vsk_arm_insn *insn, const bool *wanted, bool flags_wanted)
{
    bool needed = insn->op == VSK_ARM_STR || insn->op == VSK_ARM_STM || insn->op == VSK_ARM_B ||
                  insn->op == VSK_ARM_SWI || insn->op == VSK_ARM_LABEL ||
                  (insn->sets_flags && flags_wanted);

    for (unsigned slot = 0; slot < VSK_ARM_SLOTS && !needed; slot++)
        needed = vsk_arm_writes(insn, slot) && wanted[insn->regs[slot]];
    return needed;
}

/* One walk from the end. True if it found more, which a loop may need earlier in its pass. */
static bool mark(const struct vsk_arm_insn *insns, size_t count, bool *kept, bool *wanted)
{
    bool flags_wanted = false;
    bool found = false;

    for (size_t i = count; i--;) {
        const struct vsk_arm_insn *insn = &insns[i];

        if (!kept[i] && is_needed(insn, wanted, flags_wanted)) {
            kept[i] = found = true;
            for (unsigned slot = 0; slot < VSK_ARM_SLOTS; slot++)
                wanted[insn->regs[slot]] |= vsk_arm_reads(insn, slot);
        }
        if (kept[i])
            flags_wanted = insn->condition != VSK_ARM_ALWAYS || (flags_wanted && !insn->sets_flags);
    }
    return found;
}

vsk_status vsk_arm_prune(const struct vsk_emitter *e, struct vsk_arm_code *code, uint32_t *body)
{
    const size_t prologue = e->prologue.insns.count;
    const size_t count = prologue + e->program.code.insns.count;
    struct vsk_arm_insn *insns = VSK_NEW(e->arena, struct vsk_arm_insn, count);
    bool *kept = VSK_NEW(e->arena, bool, count);
    bool *wanted = VSK_NEW(e->arena, bool, e->regs.count);

    if (!insns || !kept || !wanted)
        return VSK_NO_MEMORY;
    memcpy(insns, e->prologue.insns.items, prologue * sizeof *insns);
    memcpy(insns + prologue, e->program.code.insns.items, (count - prologue) * sizeof *insns);
    while (mark(insns, count, kept, wanted))
        continue;
    *code = (struct vsk_arm_code){{insns, .capacity = count}};
    *body = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept[i]) {
            insns[code->insns.count++] = insns[i];
            *body += i < prologue;
        }
    }
    return VSK_OK;
}
