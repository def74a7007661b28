#include "vskit/binary.h"

#include "asm/d3d/d3d.h"
#include "asm/shbin.h"
#include "lib/objects.h"

#pragma weak vsk_d3d_write

static bool is_d3d(const struct vsk_shader *shader)
{
    return shader->program->profile->container == VSK_CONTAINER_D3D;
}

vsk_status vsk_shader_encode(const struct vsk_shader *shader, struct vsk_buffer *binary)
{
    struct vsk_diags *diags = &shader->context->diags;
    struct vsk_text out = {0};

    vsk_diags_begin(diags);
    if (!is_d3d(shader))
        return vsk_shbin_write(diags, shader->program, binary);
    vsk_d3d_write(&out, shader->written);
    return vsk_text_finish(&out, binary);
}
