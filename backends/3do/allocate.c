#include "backends/3do/allocate.h"

#include <string.h>

#include "backends/3do/frame.h"

enum {
    WINDOW = 40, /* instructions that one list may load for */
    IMPOSSIBLE = 1000,
};

struct state {
    vsk_arm_reg at; /* its real register, or none */
    bool is_dirty;  /* its home is out of date */
    uint32_t next;  /* position of its next mention */
    uint32_t stamp; /* of the last look ahead that counted it */
};

struct allocator {
    const struct vsk_3do_spec *spec;
    const struct vsk_arm_lifetimes *l;
    struct vsk_arm_frame frame;
    uint32_t usable;
    unsigned near;
    vsk_arm_reg *pins;
    struct state *of;
    vsk_arm_reg holder[VSK_ARM_VIRTUAL];
    uint32_t locked; /* in use by the current instruction */
    uint32_t position;
    uint32_t stamp;
    struct vsk_arm_code *output;
    double cost;
    vsk_status status;
};

static void remember(struct allocator *a, vsk_status status)
{
    if (a->status == VSK_OK)
        a->status = status;
}

static const struct vsk_arm_insn *current(const struct allocator *a)
{
    return &a->l->code.insns.items[a->position];
}

static void put(struct allocator *a, struct vsk_arm_insn insn)
{
    if (insn.op == VSK_ARM_MOV && insn.rd == insn.rm && !insn.amount && !insn.rs &&
        !insn.sets_flags)
        return;
    insn.weight = current(a)->weight;
    insn.loc = current(a)->loc;
    a->cost += (double)insn.weight * vsk_arm_clocks(a->spec, vsk_arm_cost(a->spec, &insn, 0xff));
    remember(a, VSK_APPEND(a->frame.arena, a->output->insns, insn));
}

static void put_move(struct allocator *a, vsk_arm_reg to, vsk_arm_reg from)
{
    put(a, (struct vsk_arm_insn){VSK_ARM_MOV, .rd = to, .rm = from});
}

/* A frame too large for one offset is allocated again, with lr kept for this. */
static void put_transfer(struct allocator *a, enum vsk_arm_op op, vsk_arm_reg real, uint32_t word)
{
    const int32_t offset = vsk_arm_word_offset(word);
    const int32_t near = offset % (VSK_ARM_MAX_OFFSET + 1);

    if (offset != near)
        put(a, (struct vsk_arm_insn){VSK_ARM_ADD, .rd = VSK_ARM_LR, .rn = VSK_ARM_SP,
                                     .value = offset - near});
    put(a, (struct vsk_arm_insn){op, .rd = real, .rn = offset == near ? VSK_ARM_SP : VSK_ARM_LR,
                                 .value = near});
}

static void release(struct allocator *a, vsk_arm_reg reg)
{
    a->holder[a->of[reg].at] = 0;
    a->of[reg].at = 0;
}

static void place(struct allocator *a, vsk_arm_reg reg, vsk_arm_reg real)
{
    release(a, reg);
    a->of[reg].at = real;
    a->holder[real] = reg;
}

static void write_home(struct allocator *a, vsk_arm_reg reg)
{
    if (!a->of[reg].is_dirty)
        return;
    remember(a, vsk_arm_frame_house(&a->frame, reg, a->position));
    for (uint32_t word = a->frame.home[reg]; word; word = a->frame.words.items[word - 1].twin)
        put_transfer(a, VSK_ARM_STR, a->of[reg].at, word);
    a->of[reg].is_dirty = false;
}

static void evict(struct allocator *a, vsk_arm_reg reg)
{
    write_home(a, reg);
    release(a, reg);
}

static uint32_t free_registers(const struct allocator *a)
{
    uint32_t free = a->usable & ~a->locked;

    for (vsk_arm_reg real = VSK_ARM_R0; real < VSK_ARM_PC; real++)
        free &= a->holder[real] ? ~VSK_ARM_BIT(real) : ~UINT32_C(0);
    return free;
}

static bool can_make_way(const struct allocator *a, vsk_arm_reg real)
{
    return a->usable & ~a->locked & VSK_ARM_BIT(real) && !a->pins[a->holder[real]];
}

static vsk_arm_reg make_way(struct allocator *a)
{
    vsk_arm_reg victim = 0;
    uint64_t best = 0;

    for (vsk_arm_reg real = VSK_ARM_R0; real < VSK_ARM_PC; real++) {
        const struct state *state = &a->of[a->holder[real]];
        const unsigned cheapness = a->l->virtuals[a->holder[real]].is_literal ? 8
                                   : state->is_dirty                          ? 1
                                                                              : 2;
        const uint64_t score = (uint64_t)(state->next - a->position) * cheapness + 1;

        if (can_make_way(a, real) && score > best) {
            victim = real;
            best = score;
        }
    }
    if (victim)
        evict(a, a->holder[victim]);
    else
        remember(a, VSK_UNSUPPORTED);
    return victim ? victim : VSK_ARM_R0;
}

/* Locks an empty register. The low ones are left for as long as possible to those with hints. */
static vsk_arm_reg take(struct allocator *a, vsk_arm_reg wished)
{
    const uint32_t free = free_registers(a);
    const vsk_arm_reg real = free & VSK_ARM_BIT(wished) ? wished
                             : free                     ? vsk_bit_length(free) - 1
                                                        : make_way(a);

    a->locked |= VSK_ARM_BIT(real);
    return real;
}

static vsk_arm_reg take_ascending(struct allocator *a, uint32_t *set)
{
    const vsk_arm_reg lowest = *set ? (vsk_arm_reg)__builtin_ctz(*set) : VSK_ARM_R0;

    if (!*set)
        remember(a, VSK_UNSUPPORTED);
    *set &= *set - 1;
    return lowest;
}

static bool is_idle(const struct allocator *a, vsk_arm_reg reg)
{
    return !a->of[reg].is_dirty && a->of[reg].next > a->position + a->near;
}

/* Empties a real register that is locked for something else. */
static void vacate(struct allocator *a, vsk_arm_reg real)
{
    const vsk_arm_reg reg = a->holder[real];
    const uint32_t free = free_registers(a);

    if (reg && free && !is_idle(a, reg)) {
        put_move(a, vsk_bit_length(free) - 1, real);
        place(a, reg, vsk_bit_length(free) - 1);
    } else if (reg) {
        evict(a, reg);
    }
}

/* Puts the value of `reg` in `real`, from wherever it is. */
static void fetch(struct allocator *a, vsk_arm_reg reg, vsk_arm_reg real)
{
    const struct vsk_arm_virtual *kind = &a->l->virtuals[reg];
    const bool is_direct = vsk_arm_is_immediate((uint32_t)kind->literal);

    if (a->of[reg].at) {
        put_move(a, real, a->of[reg].at);
    } else if (kind->is_literal) {
        put(a, (struct vsk_arm_insn){is_direct ? VSK_ARM_MOV : VSK_ARM_MVN, .rd = real,
                                     .value = is_direct ? kind->literal : ~kind->literal});
    } else {
        remember(a, vsk_arm_frame_house(&a->frame, reg, a->position));
        put_transfer(a, VSK_ARM_LDR, real, a->frame.home[reg]);
    }
}

static bool can_be_listed(const struct allocator *a, vsk_arm_reg reg)
{
    return a->l->virtuals[reg].is_invariant && !a->l->virtuals[reg].is_literal &&
           current(a)->weight > 1;
}

static bool is_first_mention(const struct vsk_arm_insn *insn, unsigned slot)
{
    for (unsigned earlier = 0; earlier < slot; earlier++)
        if (insn->regs[earlier] == insn->regs[slot])
            return false;
    return insn->regs[slot] >= VSK_ARM_VIRTUAL;
}

/* How many more registers are empty after the instruction at `position` than before. */
static int registers_freed(const struct allocator *a, uint32_t position)
{
    const struct vsk_arm_insn *insn = &a->l->code.insns.items[position];
    int freed = 0;

    for (unsigned slot = 0; slot < VSK_ARM_SLOTS; slot++) {
        const vsk_arm_reg reg = insn->regs[slot];

        if (!is_first_mention(insn, slot) || a->pins[reg])
            continue;
        freed -= a->l->of[reg].first == position;
        freed +=
            a->l->of[reg].last == position ||
            (a->l->virtuals[reg].is_invariant && a->l->next[position][slot] > position + a->near);
    }
    return freed;
}

/* The invariants that the next instructions lack, as far as they can wait in registers. */
static unsigned plan_list(struct allocator *a, vsk_arm_reg *list)
{
    const struct vsk_arm_insn *insns = a->l->code.insns.items;
    unsigned count = 0;
    int empty = 0;

    for (vsk_arm_reg real = VSK_ARM_R0; real < VSK_ARM_PC; real++)
        empty += can_make_way(a, real) && (!a->holder[real] || is_idle(a, a->holder[real]));
    a->stamp++;

    int fewest = empty;

    for (uint32_t i = a->position;
         i < a->l->code.insns.count && i < a->position + WINDOW && insns[i].op < VSK_ARM_STM; i++) {
        for (unsigned slot = 0; slot < VSK_ARM_LIST; slot++) {
            const vsk_arm_reg reg = insns[i].regs[slot];

            if (reg < VSK_ARM_VIRTUAL || a->of[reg].at || a->of[reg].stamp == a->stamp ||
                a->l->of[reg].first >= a->position)
                continue;
            a->of[reg].stamp = a->stamp;
            empty--;
            if (!can_be_listed(a, reg))
                continue;
            if (fewest-- < 1 || count == VSK_ARM_MAX_LIST)
                return count;
            a->of[reg].next = i;
            list[count++] = reg;
        }
        fewest = empty < fewest ? empty : fewest;
        empty += registers_freed(a, i);
        fewest = empty < fewest ? empty : fewest;
    }
    return count;
}

static void load_list(struct allocator *a)
{
    const uint32_t was_locked = a->locked;
    struct vsk_arm_insn load = {VSK_ARM_LDM, .rn = VSK_ARM_SP};
    vsk_arm_reg regs[VSK_ARM_MAX_LIST];
    const unsigned count = plan_list(a, regs);
    uint32_t first = 0;
    uint32_t set = 0;

    if (count > 1)
        remember(a, vsk_arm_frame_list(&a->frame, regs, count, &first));
    if (!first)
        return;
    for (unsigned i = 0; i < count; i++)
        set |= VSK_ARM_BIT(take(a, a->l->of[regs[i]].hint));
    for (unsigned i = 0; i < count; i++) {
        load.list[i] = take_ascending(a, &set);
        place(a, regs[i], load.list[i]);
    }
    load.order = first == 2 ? VSK_ARM_IB : VSK_ARM_IA;
    if (first > 2) {
        load.rn = load.list[0];
        put(a, (struct vsk_arm_insn){VSK_ARM_ADD, .rd = load.rn, .rn = VSK_ARM_SP,
                                     .value = vsk_arm_word_offset(first)});
    }
    put(a, load);
    a->locked = was_locked;
}

static void lock_operands(struct allocator *a)
{
    for (unsigned slot = 0; slot < VSK_ARM_LIST; slot++)
        if (vsk_arm_reads(current(a), slot))
            a->locked |= VSK_ARM_BIT(a->of[current(a)->regs[slot]].at);
}

static vsk_arm_reg use(struct allocator *a, vsk_arm_reg reg)
{
    lock_operands(a);
    if (!a->of[reg].at && can_be_listed(a, reg)) {
        load_list(a);
        lock_operands(a);
    }
    if (!a->of[reg].at) {
        const vsk_arm_reg real = take(a, a->l->of[reg].hint);

        fetch(a, reg, real);
        place(a, reg, real);
    }
    return a->of[reg].at;
}

static unsigned cost_of_placing(const struct allocator *a, vsk_arm_reg reg, vsk_arm_reg real)
{
    if (a->locked & VSK_ARM_BIT(real))
        return IMPOSSIBLE;
    if (a->holder[real] == reg)
        return 0;
    if (!can_make_way(a, real))
        return IMPOSSIBLE;
    return a->holder[real] && !is_idle(a, a->holder[real]) ? 3 : 2;
}

/* A list is stored in register order: finds the ascending registers that take the fewest moves. */
static void choose_targets(struct allocator *a, unsigned count, vsk_arm_reg *targets)
{
    /* For the members from i on, in the registers from r up. */
    unsigned cost[VSK_ARM_MAX_LIST + 1][VSK_ARM_PC + 1] = {0};
    vsk_arm_reg real = VSK_ARM_R0;

    for (unsigned i = count; i--;) {
        cost[i][VSK_ARM_PC] = IMPOSSIBLE;
        for (vsk_arm_reg r = VSK_ARM_PC; r-- > VSK_ARM_R0;) {
            const unsigned here = cost_of_placing(a, current(a)->list[i], r) + cost[i + 1][r + 1];

            cost[i][r] = here < cost[i][r + 1] ? here : cost[i][r + 1];
        }
    }
    if (cost[0][VSK_ARM_R0] >= IMPOSSIBLE)
        remember(a, VSK_UNSUPPORTED);
    for (unsigned i = 0; i < count && a->status == VSK_OK; i++) {
        while (cost[i][real] == cost[i][real + 1])
            real++;
        targets[i] = real++;
    }
}

/* Moves the current list into `targets`, starting with those that are empty. */
static void arrange(struct allocator *a, unsigned count, const vsk_arm_reg *targets)
{
    const vsk_arm_reg *list = current(a)->list;
    uint32_t done = 0; /* real registers */

    for (unsigned i = 0; i < count; i++) {
        a->locked |= VSK_ARM_BIT(targets[i]);
        done |= a->holder[targets[i]] == list[i] ? VSK_ARM_BIT(targets[i]) : 0;
    }
    while ((unsigned)__builtin_popcount(done) < count && a->status == VSK_OK) {
        unsigned chosen = count;

        for (unsigned i = 0; i < count; i++)
            if (!(done & VSK_ARM_BIT(targets[i])) && (chosen == count || !a->holder[targets[i]]))
                chosen = i;

        const vsk_arm_reg reg = list[chosen];

        vacate(a, targets[chosen]);
        fetch(a, reg, targets[chosen]);
        if (!a->pins[reg] && !(done & VSK_ARM_BIT(a->of[reg].at)))
            place(a, reg, targets[chosen]);
        done |= VSK_ARM_BIT(targets[chosen]);
    }
}

static void read_operands(struct allocator *a, struct vsk_arm_insn *made)
{
    const struct vsk_arm_insn *insn = current(a);
    const unsigned count = vsk_arm_list_length(insn);

    for (unsigned slot = 0; slot < VSK_ARM_LIST; slot++)
        if (vsk_arm_reads(insn, slot) && insn->regs[slot] >= VSK_ARM_VIRTUAL)
            made->regs[slot] = use(a, insn->regs[slot]);
    lock_operands(a);
    if (insn->op == VSK_ARM_STM)
        choose_targets(a, count, made->list);
    for (unsigned i = 0; insn->op == VSK_ARM_SWI && i < count; i++)
        made->list[i] = VSK_ARM_R0 + i;
    if ((insn->op == VSK_ARM_STM || insn->op == VSK_ARM_SWI) && a->status == VSK_OK)
        arrange(a, count, made->list);
    for (unsigned slot = 0; slot < VSK_ARM_SLOTS; slot++)
        a->of[insn->regs[slot]].next = a->l->next[a->position][slot];
}

/* Empties the registers whose values are dead, or at home and not wanted again in this block. */
static void release_finished(struct allocator *a)
{
    for (vsk_arm_reg real = VSK_ARM_R0; real < VSK_ARM_PC; real++) {
        const vsk_arm_reg reg = a->holder[real];

        if (reg && (a->l->of[reg].last <= a->position ||
                    (!a->pins[reg] && !a->of[reg].is_dirty && a->of[reg].next == VSK_ARM_NEVER)))
            release(a, reg);
    }
}

static void write_results(struct allocator *a, struct vsk_arm_insn *made)
{
    const struct vsk_arm_insn *insn = current(a);
    const unsigned count = insn->op == VSK_ARM_LDM ? vsk_arm_list_length(insn) : 0;
    const bool is_copy = insn->op == VSK_ARM_MOV && !insn->amount && !insn->rs;
    uint32_t set = 0;

    /* A result may take the register of a source, but for these. */
    a->locked = (insn->op == VSK_ARM_MUL ? VSK_ARM_BIT(made->rm) : 0) |
                (insn->advances ? VSK_ARM_BIT(made->rn) : 0);
    if (vsk_arm_writes(insn, VSK_ARM_RD) && made->rd >= VSK_ARM_VIRTUAL) {
        const bool elides = is_copy && free_registers(a) & VSK_ARM_BIT(made->rm);

        if (!a->of[insn->rd].at)
            place(a, insn->rd, take(a, elides ? made->rm : a->l->of[insn->rd].hint));
        made->rd = a->of[insn->rd].at;
    }
    for (unsigned i = 0; i < count; i++)
        set |= VSK_ARM_BIT(take(a, a->l->of[insn->list[i]].hint));
    for (unsigned i = 0; i < count; i++) {
        made->list[i] = take_ascending(a, &set);
        place(a, insn->list[i], made->list[i]);
    }
}

/* Sends home what outlives the block, and empties the registers in `lost`. */
static void flush(struct allocator *a, uint32_t lost)
{
    for (vsk_arm_reg real = VSK_ARM_R0; real < VSK_ARM_PC; real++) {
        const vsk_arm_reg reg = a->holder[real];

        if (reg && !a->pins[reg] && lost & VSK_ARM_BIT(real))
            evict(a, reg);
        else if (reg && !a->pins[reg] && a->l->of[reg].is_global)
            write_home(a, reg);
    }
}

static void allocate_insn(struct allocator *a)
{
    const struct vsk_arm_insn *insn = current(a);
    struct vsk_arm_insn made = *insn;
    const vsk_arm_reg pin = a->pins[insn->rd];

    if (a->l->virtuals[insn->rd].is_literal && insn->op != VSK_ARM_STR && !pin)
        return;
    a->locked = VSK_ARM_BIT(pin);
    if (pin && a->l->of[insn->rd].first == a->position) {
        vacate(a, pin);
        place(a, insn->rd, pin);
    }
    read_operands(a, &made);
    for (unsigned slot = 0; slot < VSK_ARM_SLOTS; slot++)
        a->of[insn->regs[slot]].is_dirty |= vsk_arm_writes(insn, slot);
    if (insn->op == VSK_ARM_B || insn->op == VSK_ARM_LABEL)
        flush(a, insn->op == VSK_ARM_LABEL ? VSK_ARM_GENERAL : 0);
    release_finished(a);
    if (insn->op == VSK_ARM_SWI)
        flush(a, ~VSK_ARM_CALLEE_SAVED);
    if (a->status != VSK_OK)
        return;
    write_results(a, &made);
    put(a, made);
    for (unsigned slot = 0; slot < VSK_ARM_SLOTS && a->position < a->l->body; slot++)
        if (vsk_arm_writes(insn, slot) && a->l->of[insn->regs[slot]].settled == a->position &&
            a->frame.home[insn->regs[slot]] && a->l->of[insn->regs[slot]].is_global)
            write_home(a, insn->regs[slot]);
    release_finished(a);
}

static void allocate_section(struct allocator *a, uint32_t start, uint32_t end,
                             struct vsk_arm_code *output)
{
    a->output = output;
    for (a->position = start; a->position < end && a->status == VSK_OK; a->position++)
        allocate_insn(a);
    a->position = end - 1;
}

static vsk_status allocate_sections(struct allocator *a, struct vsk_arm_code *prologue,
                                    struct vsk_arm_code *body)
{
    const struct vsk_arm_lifetimes *l = a->l;

    for (vsk_arm_reg reg = VSK_ARM_VIRTUAL; reg < l->count; reg++)
        if (a->pins[reg] && l->of[reg].first < l->body && l->of[reg].last >= l->body)
            place(a, reg, a->pins[reg]);
    allocate_section(a, l->body, (uint32_t)l->code.insns.count, body);
    memset(a->of, 0, l->count * sizeof *a->of);
    memset(a->holder, 0, sizeof a->holder);
    for (vsk_arm_reg reg = VSK_ARM_UNIFORMS; reg <= VSK_ARM_COUNT; reg++) {
        a->of[reg] = (struct state){.is_dirty = true, .next = l->of[reg].first};
        if (l->of[reg].is_used)
            place(a, reg, VSK_ARM_R0 + reg - VSK_ARM_UNIFORMS);
    }
    allocate_section(a, 0, l->body, prologue);
    if (l->body)
        flush(a, 0);
    return a->status;
}

static vsk_status allocate_with(struct vsk_arena *arena, const struct vsk_emitter *e,
                                const struct vsk_arm_lifetimes *lifetimes,
                                struct vsk_arm_tactics tactics, uint32_t usable,
                                struct vsk_arm_program *program, double *cost)
{
    struct vsk_arm_code prologue = {0};
    struct vsk_arm_code body = {0};
    struct allocator a = {
        .spec = e->spec,
        .l = lifetimes,
        .frame = {arena, lifetimes, .home = VSK_NEW(arena, uint32_t, lifetimes->count)},
        .usable = usable,
        .near = tactics.near,
        .pins = VSK_NEW(arena, vsk_arm_reg, lifetimes->count),
        .of = VSK_NEW(arena, struct state, lifetimes->count),
    };

    if (!a.frame.home || !a.pins || !a.of)
        return VSK_NO_MEMORY;
    if (tactics.slack != VSK_ARM_NO_PINS)
        VSK_TRY(vsk_arm_choose_pins(arena, lifetimes, usable, tactics.slack, a.pins));
    VSK_TRY(allocate_sections(&a, &prologue, &body));
    if (4 * a.frame.words.count > VSK_ARM_MAX_OFFSET && usable & VSK_ARM_BIT(VSK_ARM_LR))
        return allocate_with(arena, e, lifetimes, tactics, usable & ~VSK_ARM_BIT(VSK_ARM_LR),
                             program, cost);
    *program = e->program;
    *cost = a.cost;
    return vsk_arm_frame_enclose(&a.frame, e->scratch_size, &prologue, &body, program);
}

vsk_status vsk_arm_allocate(struct vsk_arena *arena, const struct vsk_emitter *e,
                            const struct vsk_arm_lifetimes *lifetimes,
                            struct vsk_arm_tactics tactics, struct vsk_arm_program *program,
                            double *cost)
{
    return allocate_with(arena, e, lifetimes, tactics, VSK_ARM_GENERAL, program, cost);
}
