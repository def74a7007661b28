#include "spec/3do.h"

#include "spec/layout.h"

/* clang-format off */
static const struct vsk_layout cycles = VSK_LAYOUT(vsk_arm_cycles,
    VSK_FIELD(NUMBER, vsk_arm_cycles, s, "s"),
    VSK_FIELD(NUMBER, vsk_arm_cycles, n, "n"),
    VSK_FIELD(NUMBER, vsk_arm_cycles, i, "i"),
    VSK_SOURCE(vsk_arm_cycles));

static const struct vsk_layout multiplier = VSK_LAYOUT(vsk_arm_multiplier,
    VSK_FIELD(NUMBER, vsk_arm_multiplier, bits_a_cycle, "bits-a-cycle"),
    VSK_FIELD(NUMBER, vsk_arm_multiplier, most_cycles, "most-cycles"),
    VSK_SOURCE(vsk_arm_multiplier));

static const struct vsk_layout routine = VSK_LAYOUT(vsk_3do_routine,
    VSK_FIELD(TEXT, vsk_3do_routine, name, "name"),
    VSK_FIELD(NUMBER, vsk_3do_routine, swi, "swi"),
    VSK_FIELD(NUMBER, vsk_3do_routine, first, "first"),
    VSK_FIELD(NUMBER, vsk_3do_routine, further, "further"),
    VSK_SOURCE(vsk_3do_routine));

static const struct vsk_layout amount = VSK_LAYOUT(vsk_3do_amount,
    VSK_FIELD(NUMBER, vsk_3do_amount, value, "value"),
    VSK_SOURCE(vsk_3do_amount));

const struct vsk_layout vsk_3do_spec_layout = VSK_LAYOUT(vsk_3do_spec,
    VSK_FIELD(NUMBER, vsk_3do_spec, hertz, "hertz"),
    VSK_ROW(vsk_3do_spec, lengths, "cycles", cycles),
    VSK_ROW(vsk_3do_spec, alu, "alu", cycles),
    VSK_ROW(vsk_3do_spec, register_shift, "register-shift", cycles),
    VSK_ROW(vsk_3do_spec, skipped, "skipped", cycles),
    VSK_ROW(vsk_3do_spec, load, "load", cycles),
    VSK_ROW(vsk_3do_spec, store, "store", cycles),
    VSK_ROW(vsk_3do_spec, branch, "branch", cycles),
    VSK_ROW(vsk_3do_spec, further_register, "further-register", cycles),
    VSK_ROW(vsk_3do_spec, write_pc, "write-pc", cycles),
    VSK_ROW(vsk_3do_spec, multiply, "multiply", multiplier),
    VSK_ROW(vsk_3do_spec, matrix3, "matrix3", routine),
    VSK_ROW(vsk_3do_spec, matrix4, "matrix4", routine),
    VSK_ROW(vsk_3do_spec, dispatch, "dispatch", amount),
    VSK_ROW(vsk_3do_spec, semaphore, "semaphore", amount),
    VSK_ROW(vsk_3do_spec, stack, "stack", amount),
    VSK_SOURCE(vsk_3do_spec));
/* clang-format on */
