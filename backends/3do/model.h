/* An ARM60 that executes a finished kernel and counts its clocks by the data sheet's rules.
 *
 * The math folio's routines are stood in for: one sum at full width, shifted once.
 */
#ifndef VSK_3DO_MODEL_H
#define VSK_3DO_MODEL_H

#include "backends/3do/arm.h"

enum {
    VSK_ARM_LARGEST_BUFFER = 1 << 30,
    VSK_ARM_PATIENCE = 100000000, /* instructions with no store to `out` */
};

struct vsk_arm_buffer {
    uint8_t *bytes;
    size_t size;
};

struct vsk_arm_step {
    const struct vsk_arm_insn *insn;
    struct vsk_arm_cycles cycles;
    uint64_t system_clocks; /* spent inside a system call */
};

struct vsk_arm_run {
    struct vsk_arm_buffer uniforms, in, out;
    uint32_t count;
    void (*observe)(void *observer, const struct vsk_arm_step *step); /* may be NULL */
    void *observer;

    uint64_t clocks;
    const struct vsk_arm_insn *last; /* that ran */
};

/* VSK_BAD_ARGUMENT for an access outside the buffers, VSK_FAULT when patience runs out. */
vsk_status vsk_arm_execute(const struct vsk_arm_program *program, const struct vsk_3do_spec *spec,
                           struct vsk_arm_run *run);

#endif
