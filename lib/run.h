/* The insides of the public runner. */
#ifndef VSK_LIB_RUN_H
#define VSK_LIB_RUN_H

#include "core/program.h"
#include "vskit/run.h"

struct vsk_runner {
    const struct vsk_program *program;
    const struct vsk_entry *entry;
    struct vsk_runner_options options; /* with the engine in use */
    unsigned lanes;
    uint32_t inputs; /* a bit a register */
    uint32_t outputs;
};

/* Vertices `first` up to `end` of a draw. */
struct vsk_range {
    size_t first;
    size_t end;
};

/* Declares `reg` as the number of each bit of `set` in turn. */
#define VSK_EACH_BIT(reg, set)                                                                     \
    for (uint32_t reg##_left = (set), reg;                                                         \
         reg##_left && (reg = (uint32_t)__builtin_ctz(reg##_left), true);                          \
         reg##_left &= reg##_left - 1)

/* run_arrays.c: between a caller's array and vec4s. */
void vsk_read_array(const struct vsk_input_array *array, struct vsk_range range, float (*to)[4]);
void vsk_write_array(const struct vsk_output_array *array, struct vsk_range range,
                     const float *from);

/* run_range.c: on the calling thread. */
vsk_status vsk_run_range(const struct vsk_runner *runner, const struct vsk_draw *draw,
                         struct vsk_range range, struct vsk_fault *fault);

/* run_threads.c: the whole draw, on as many of its threads as pay. */
vsk_status vsk_run_shared(const struct vsk_runner *runner, const struct vsk_draw *draw,
                          struct vsk_fault *fault);

#endif
