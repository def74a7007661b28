#include <math.h>
#include <string.h>

#include "tests/bench/peers.h"
#include "tests/bench/plain.h"

plain_kernel *find_plain_kernel(const char *name)
{
    static const struct {
        const char *name;
        plain_kernel *kernel;
    } kernels[] = {
        {"transform", transform_kernel},
        {"lit", lit_kernel},
        {"skin", skin_kernel},
        {"branchy", branchy_kernel},
    };

    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++)
        if (strcmp(kernels[i].name, name) == 0)
            return kernels[i].kernel;
    return NULL;
}

void run_plain_kernel(plain_kernel *kernel, const struct vsk_draw *draw)
{
    const struct vsk_input_array *in = draw->inputs;
    const struct vsk_output_array *out = draw->outputs;

    kernel((struct plain_arrays){(const struct vec *)draw->uniforms->c, in[0].data, in[1].data,
                                 in[2].data, in[3].data, in[4].data, out[0].data, out[1].data,
                                 out[2].data, draw->count, draw->uniforms->i[0],
                                 draw->uniforms->b & 1});
}
