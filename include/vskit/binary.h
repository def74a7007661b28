/* A shader as a binary, and as text. Include <vskit.h>, not this file. */
#ifndef VSKIT_BINARY_H
#define VSKIT_BINARY_H

#include "vskit/shader.h"

/* A SHBIN, or bytecode for a Direct3D shader. */
VSK_API vsk_status vsk_shader_encode(const struct vsk_shader *shader, struct vsk_buffer *binary);

#endif
