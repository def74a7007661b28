/* The PICA200 optimiser. Include <vskit.h>, not this file. */
#ifndef VSKIT_OPTIMISE_H
#define VSKIT_OPTIMISE_H

#include "vskit/shader.h"

/* Makes a new PICA200 shader with the same interface and outputs, and no more clocks. */
VSK_API vsk_status vsk_shader_optimise(const struct vsk_shader *shader,
                                       struct vsk_shader **optimised);

#endif
