/* Shaders for tests. Each fails the test, showing the diagnostics, unless the shader loads. */
#ifndef VSK_TESTS_SHADER_H
#define VSK_TESTS_SHADER_H

#include "tests/support/test.h"

/* Source in any dialect. */
struct vsk_shader *shader_from_text(struct vsk_context *context, const char *text);

/* Source or a binary. `path` starts at the top of the source tree: "examples/lit.pica". */
struct vsk_shader *shader_from_file(struct vsk_context *context, const char *path);

/* A file of the source tree, for vsk_buffer_release. */
struct vsk_buffer shader_read_file(const char *path);

/* Where the source tree is. */
const char *shader_source_folder(void);

/* Prints the context's diagnostics, and clears them. */
void shader_show_diagnostics(struct vsk_context *context);

#endif
