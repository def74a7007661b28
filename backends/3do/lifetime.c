#include "backends/3do/lifetime.h"

#include <stdlib.h>

#include "backends/3do/prune.h"

enum {
    MOST_CANDIDATES = 200, /* for pins; each costs a walk over its lifetime */
    MOST_KEPT_FREE = 10,
};

static void note_mention(struct vsk_arm_lifetime *life, const struct vsk_arm_insn *insn,
                         unsigned slot, uint32_t position)
{
    if (!life->is_used)
        life->first = position;
    life->is_used = true;
    life->last = position;
    life->weight += insn->weight;
    if (insn->weight > life->heaviest)
        life->heaviest = insn->weight;
    if (vsk_arm_writes(insn, slot))
        life->settled = position;
    life->is_listed |= insn->op == VSK_ARM_LDM && slot >= VSK_ARM_LIST;
}

static vsk_status find_loop_ends(struct vsk_arena *arena, const struct vsk_arm_code *code,
                                 unsigned label_count, uint32_t **ends)
{
    *ends = VSK_NEW(arena, uint32_t, label_count + 1);
    if (!*ends)
        return VSK_NO_MEMORY;
    for (uint32_t i = 0; i < code->insns.count; i++)
        if (code->insns.items[i].op == VSK_ARM_B)
            (*ends)[code->insns.items[i].value] = i;
    return VSK_OK;
}

/* A register that is mentioned in a loop that it was set before lives to the end of that loop. */
static vsk_status measure(const struct vsk_emitter *e, struct vsk_arm_lifetimes *l)
{
    VSK_LIST(uint32_t) open = {0}; /* the positions of the labels of the loops around here */
    const struct vsk_arm_insn *insns = l->code.insns.items;
    uint32_t block = 0;
    uint32_t *ends;

    VSK_TRY(find_loop_ends(e->arena, &l->code, e->program.label_count, &ends));
    for (uint32_t i = 0; i < l->code.insns.count; i++) {
        while (open.count && ends[insns[open.items[open.count - 1]].value] < i)
            open.count--;
        if (insns[i].op == VSK_ARM_LABEL && ends[insns[i].value] > i)
            VSK_TRY(VSK_APPEND(e->arena, open, i));
        if (insns[i].op == VSK_ARM_LABEL || i == l->body)
            block = i;
        for (unsigned slot = 0; slot < VSK_ARM_SLOTS; slot++) {
            struct vsk_arm_lifetime *life = &l->of[insns[i].regs[slot]];

            if (insns[i].regs[slot] < VSK_ARM_VIRTUAL)
                continue;
            note_mention(life, &insns[i], slot, i);
            life->is_global |= life->first < block;
            for (size_t depth = open.count; depth-- && open.items[depth] > life->first;)
                life->last = ends[insns[open.items[depth]].value];
        }
    }
    return VSK_OK;
}

/* The hint of a sum passes to what it adds to, so that a chain stays in one register. */
static void find_hints(struct vsk_arm_lifetimes *l, const struct vsk_arm_insn *insn,
                       uint32_t position)
{
    for (unsigned i = 0; insn->op == VSK_ARM_STM && i < vsk_arm_list_length(insn); i++)
        l->of[insn->list[i]].hint = VSK_ARM_R0 + i;
    if (insn->op <= VSK_ARM_MUL && insn->rd && insn->rn >= VSK_ARM_VIRTUAL &&
        !l->of[insn->rn].hint && l->of[insn->rn].last == position)
        l->of[insn->rn].hint = l->of[insn->rd].hint;
}

static void look_ahead(struct vsk_arm_lifetimes *l, uint32_t *upcoming)
{
    uint32_t block_end = (uint32_t)l->code.insns.count;

    for (uint32_t i = block_end; i--;) {
        const struct vsk_arm_insn *insn = &l->code.insns.items[i];

        for (unsigned slot = 0; slot < VSK_ARM_SLOTS; slot++) {
            const uint32_t next = upcoming[insn->regs[slot]];

            l->next[i][slot] = next > i && next < block_end ? next : VSK_ARM_NEVER;
        }
        for (unsigned slot = 0; slot < VSK_ARM_SLOTS; slot++)
            upcoming[insn->regs[slot]] = i;
        if (insn->op == VSK_ARM_LABEL || i == l->body)
            block_end = i;
        find_hints(l, insn, i);
    }
}

static void find_pressure(struct vsk_arm_lifetimes *l)
{
    for (size_t reg = VSK_ARM_VIRTUAL; reg < l->count; reg++) {
        if (l->of[reg].is_used && !l->of[reg].is_global) {
            l->pressure[l->of[reg].first]++;
            l->pressure[l->of[reg].last]--;
        }
    }
    for (size_t i = 1; i < l->code.insns.count; i++)
        l->pressure[i] += l->pressure[i - 1];
}

vsk_status vsk_arm_find_lifetimes(const struct vsk_emitter *e, struct vsk_arm_lifetimes *lifetimes)
{
    struct vsk_arm_lifetimes *l = lifetimes;
    uint32_t *upcoming = VSK_NEW(e->arena, uint32_t, e->regs.count);

    *l = (struct vsk_arm_lifetimes){.virtuals = e->regs.items, .count = e->regs.count};
    VSK_TRY(vsk_arm_prune(e, &l->code, &l->body));
    l->of = VSK_NEW(e->arena, struct vsk_arm_lifetime, l->count);
    l->next = vsk_arena_alloc(e->arena, l->code.insns.count, sizeof *l->next);
    l->pressure = VSK_NEW(e->arena, uint32_t, l->code.insns.count);
    if (!upcoming || !l->of || !l->next || !l->pressure)
        return VSK_NO_MEMORY;
    VSK_TRY(measure(e, l));
    look_ahead(l, upcoming);
    find_pressure(l);
    return VSK_OK;
}

struct candidate {
    vsk_arm_reg reg;
    float weight;
};

static int heavier_first(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;

    return a->weight != b->weight ? (a->weight < b->weight ? 1 : -1) : a->reg < b->reg ? -1 : 1;
}

struct pinning {
    const struct vsk_arm_lifetimes *l;
    uint32_t usable;
    unsigned slack;
    const vsk_arm_reg *pins;
    uint32_t *taken; /* at each position */
};

/* The registers that must stay free at a position if `candidate` is pinned. */
static unsigned needed_at(const struct pinning *p, uint32_t position, vsk_arm_reg candidate)
{
    const struct vsk_arm_insn *insn = &p->l->code.insns.items[position];
    const unsigned wished = p->l->pressure[position] + p->slack;
    const unsigned kept = wished < MOST_KEPT_FREE ? wished : MOST_KEPT_FREE;
    unsigned operands = 0;

    for (unsigned slot = 0; slot < VSK_ARM_SLOTS; slot++) {
        const vsk_arm_reg reg = insn->regs[slot];

        operands += reg >= VSK_ARM_VIRTUAL && reg != candidate && !p->pins[reg];
    }
    return 2 * insn->weight > p->l->of[candidate].heaviest && kept > operands ? kept : operands;
}

/* The real registers that could hold `candidate` for all its life. */
static uint32_t find_room(const struct pinning *p, vsk_arm_reg candidate)
{
    const struct vsk_arm_lifetime *life = &p->l->of[candidate];
    uint32_t room = p->usable;

    for (uint32_t i = life->first; i <= life->last && room; i++) {
        const uint32_t free = p->usable & ~p->taken[i];

        room &= (unsigned)__builtin_popcount(free) > needed_at(p, i, candidate) ? free : 0;
        if (p->l->code.insns.items[i].op == VSK_ARM_SWI)
            room &= VSK_ARM_CALLEE_SAVED;
    }
    return room;
}

vsk_status vsk_arm_choose_pins(struct vsk_arena *arena, const struct vsk_arm_lifetimes *lifetimes,
                               uint32_t usable, unsigned slack, vsk_arm_reg *pins)
{
    const struct pinning p = {lifetimes, usable, slack, pins,
                              VSK_NEW(arena, uint32_t, lifetimes->code.insns.count)};
    struct candidate *candidates = VSK_NEW(arena, struct candidate, lifetimes->count);
    size_t count = 0;

    if (!p.taken || !candidates)
        return VSK_NO_MEMORY;
    for (vsk_arm_reg reg = VSK_ARM_COUNT + 1; reg < lifetimes->count; reg++) {
        const struct vsk_arm_lifetime *life = &lifetimes->of[reg];
        const struct vsk_arm_virtual *kind = &lifetimes->virtuals[reg];
        /* What a use costs without a pin: a `mov`, a share of an `ldm`, or a load and a store. */
        const float saving = kind->is_literal ? 1.0f : kind->is_invariant ? 2.0f : 4.0f;

        if (life->is_global && !life->is_listed)
            candidates[count++] = (struct candidate){reg, life->weight * saving};
    }
    qsort(candidates, count, sizeof *candidates, heavier_first);
    for (size_t i = 0; i < count && i < MOST_CANDIDATES; i++) {
        const vsk_arm_reg reg = candidates[i].reg;
        const struct vsk_arm_lifetime *life = &lifetimes->of[reg];
        const uint32_t room = find_room(&p, reg);

        if (!room)
            continue;
        pins[reg] = room & VSK_ARM_BIT(life->hint) ? life->hint : vsk_bit_length(room) - 1;
        for (uint32_t position = life->first; position <= life->last; position++)
            p.taken[position] |= VSK_ARM_BIT(pins[reg]);
    }
    return VSK_OK;
}
