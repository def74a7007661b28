/* A shader as a binary, and as text. Include <vskit.h>, not this file. */
#ifndef VSKIT_BINARY_H
#define VSKIT_BINARY_H

#include "vskit/assemble.h"

/* A SHBIN, or bytecode for a Direct3D shader. */
VSK_API vsk_status vsk_shader_encode(const struct vsk_shader *shader, struct vsk_buffer *binary);

/* All zero is a valid choice. */
struct vsk_print_options {
    enum vsk_dialect dialect; /* by default the shader's own, and picasso's for a SHBIN */
    bool expand_macros;       /* matters for Direct3D, whose bytecode keeps them */
};

/* Source that assembles to the same binary; a warning says if it cannot. A dialect that was asked
 * for and cannot express the shader gives VSK_BAD_INPUT. */
VSK_API vsk_status vsk_shader_print(const struct vsk_shader *shader,
                                    const struct vsk_print_options *options,
                                    struct vsk_buffer *source);

/* Each instruction's address, word and source line, and how much of each limit is used. */
VSK_API vsk_status vsk_shader_listing(const struct vsk_shader *shader, struct vsk_buffer *listing);

#endif
