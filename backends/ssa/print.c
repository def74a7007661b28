/* The SSA as text, for people who work on a backend. */
#include "backends/ssa/ssa.h"

const char *vsk_ssa_op_name(enum vsk_ssa_op op)
{
#define OP_NAME(name, type) #name,
    static const char *const names[] = {VSK_SSA_OPS(OP_NAME)};

    return names[op];
}

static bool names_register(enum vsk_ssa_op op)
{
    return (op >= VSK_SSA_UNIFORM && op <= VSK_SSA_INDEXED) || op == VSK_SSA_OUTPUT;
}

void vsk_ssa_print(const struct vsk_ssa *ssa, struct vsk_text *text)
{
    static const char *const rates[] = {"constant", "draw", "pass", "vertex"};

    for (vsk_value value = 1; value < ssa->nodes.count; value++) {
        const struct vsk_ssa_node *node = vsk_ssa_at(ssa, value);

        vsk_text_printf(text, "%5u %-9s", value, node->type ? rates[node->rate] : "");
        for (vsk_value scope = node->scope; scope; scope = vsk_ssa_at(ssa, scope)->scope)
            vsk_text_puts(text, "  ");
        vsk_text_puts(text, vsk_ssa_op_name(node->op));
        if (names_register(node->op))
            vsk_text_printf(text, " %u.%c", node->reg, "xyzw"[node->lane]);
        else if (node->op == VSK_SSA_CONSTANT && node->type == VSK_SSA_FLOAT)
            vsk_text_printf(text, " %.9g", (double)node->real);
        else if (node->op == VSK_SSA_CONSTANT)
            vsk_text_printf(text, " #%d", node->integer);
        for (unsigned i = 0; i < node->arg_count; i++)
            vsk_text_printf(text, " %%%u", node->args[i]);
        vsk_text_puts(text, "\n");
    }
}
