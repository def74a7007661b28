#include "backends/3do/slice.h"

struct walk {
    bool *needed;
    vsk_value *pending;
    size_t count;
};

static void mark(struct walk *w, vsk_value value)
{
    if (value && !w->needed[value]) {
        w->needed[value] = true;
        w->pending[w->count++] = value;
    }
}

bool *vsk_3do_slice(struct vsk_arena *arena, const struct vsk_ssa *ssa, const vsk_value *roots,
                    size_t count, const bool *given)
{
    struct walk w = {VSK_NEW(arena, bool, ssa->nodes.count),
                     VSK_NEW(arena, vsk_value, ssa->nodes.count)};

    if (!w.needed || !w.pending)
        return NULL;
    for (size_t i = 0; i < count; i++)
        mark(&w, roots[i]);
    while (w.count) {
        const vsk_value value = w.pending[--w.count];
        const struct vsk_ssa_node *node = vsk_ssa_at(ssa, value);

        if (given && given[value])
            continue;
        mark(&w, node->scope);
        mark(&w, node->partner);
        for (unsigned i = 0; i < node->arg_count; i++)
            mark(&w, node->args[i]);
    }
    return w.needed;
}
