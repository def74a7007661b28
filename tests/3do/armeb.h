/* Runs 3DO kernels for real: assembled for the ARM60, and executed under qemu-armeb.
 *
 * The test fails if a tool is missing, if the kernel breaks the APCS or leaves its buffers, or if
 * one byte differs from what the library's model of the ARM60 writes.
 */
#ifndef VSK_TESTS_ARMEB_H
#define VSK_TESTS_ARMEB_H

#include "tests/support/test.h"

/* As vsk_3do_run. */
void armeb_run(const struct vsk_3do_kernel *kernel, const struct vsk_uniforms *uniforms,
               const struct vsk_vertex *in, struct vsk_vertex *out, size_t count);

#endif
