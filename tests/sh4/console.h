/* Shaders to execute in MAME, gathered so that it need start only once. */
#ifndef VSK_TESTS_SH4_CONSOLE_H
#define VSK_TESTS_SH4_CONSOLE_H

#include "tests/support/shader.h"

struct sh4_batch {
    char folder[256];
    unsigned count;
};

void sh4_batch_start(struct sh4_batch *batch);

/* The shader's first entry point, with one vertex at least. */
void sh4_batch_add(struct sh4_batch *batch, const struct vsk_shader *shader,
                   const struct vsk_uniforms *uniforms, const struct vsk_vertex *vertices,
                   size_t count);

/* Fails the test, and keeps the files, unless each kernel gives the finite outputs of the VM. */
void sh4_batch_check(struct sh4_batch *batch);

#endif
