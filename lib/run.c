#include "lib/run.h"

#include <stdlib.h>

#include "lib/objects.h"

static bool are_valid(const struct vsk_runner_options *options)
{
    const unsigned lanes = options->max_lanes;

    return (unsigned)options->engine <= VSK_ENGINE_JIT && (unsigned)options->numeric <= VSK_FAST &&
           options->max_steps <= VSK_LARGEST_MAX_STEPS &&
           (lanes == 0 || lanes == 4 || lanes == 8 || lanes == 16);
}

vsk_status vsk_runner_create(const struct vsk_shader *shader,
                             const struct vsk_runner_options *options, struct vsk_runner **runner)
{
    *runner = NULL;
    if (!are_valid(options))
        return VSK_BAD_ARGUMENT;
    if (shader->entry->is_geometry)
        return VSK_UNSUPPORTED;
    *runner = malloc(sizeof **runner);
    if (!*runner)
        return VSK_NO_MEMORY;
    **runner = (struct vsk_runner){
        shader->program,          shader->entry, *options, 1, shader->interface.inputs,
        shader->interface.outputs};
    (*runner)->options.engine = VSK_ENGINE_REFERENCE;
    return VSK_OK;
}

void vsk_runner_destroy(struct vsk_runner *runner)
{
    free(runner);
}

enum vsk_engine vsk_runner_engine(const struct vsk_runner *runner)
{
    return runner->options.engine;
}

unsigned vsk_runner_lanes(const struct vsk_runner *runner)
{
    return runner->lanes;
}

static bool is_valid_draw(const struct vsk_runner *runner, const struct vsk_draw *draw)
{
    VSK_EACH_BIT (reg, runner->inputs) {
        const struct vsk_input_array *array = &draw->inputs[reg];

        if (array->data &&
            (array->components - 1 >= 4 || (unsigned)array->format > VSK_COMPONENT_UNSIGNED_BYTE))
            return false;
    }
    VSK_EACH_BIT (reg, runner->outputs) {
        const struct vsk_output_array *array = &draw->outputs[reg];

        if (array->data && (array->components - 1 >= 4 ||
                            (draw->count > 1 && array->stride < array->components * sizeof(float))))
            return false;
    }
    return draw->uniforms != NULL;
}

vsk_status vsk_runner_run(const struct vsk_runner *runner, const struct vsk_draw *draw,
                          struct vsk_fault *fault)
{
    struct vsk_fault ignored;

    if (!is_valid_draw(runner, draw))
        return VSK_BAD_ARGUMENT;
    return vsk_run_shared(runner, draw, fault ? fault : &ignored);
}
