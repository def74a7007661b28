/* A kernel's clocks, counted while the model executes one call.
 *
 * Gives:  rows for the slowest vertex or cel after the first, which also pays for the set-up; with
 *         the matrix engine, for a whole call on one. The figures are for the whole call.
 */
#ifndef VSK_3DO_TIMING_H
#define VSK_3DO_TIMING_H

#include "backends/3do/kernel.h"

/* As vsk_3do_time. */
vsk_status vsk_3do_fill_timeline(const struct vsk_3do_kernel *kernel,
                                 const struct vsk_uniforms *uniforms,
                                 const struct vsk_vertex *vertices, size_t count,
                                 struct vsk_timeline *timeline);

#endif
