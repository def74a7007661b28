#include "vskit/optimise.h"

#include "backends/pica/optimise.h"
#include "lib/timeline.h"
#include "spec/diagnostics/timing.h"

vsk_status vsk_shader_optimise(const struct vsk_shader *shader, struct vsk_shader **optimised)
{
    struct vsk_diags *diags = &shader->context->diags;
    const size_t entry = (size_t)(shader->entry - shader->program->entries.items);
    struct vsk_program *program;
    struct vsk_shader *result;

    if (!vsk_is_pica200(shader)) {
        vsk_diags_begin(diags);
        return vsk_report(diags, VSK_DIAG_NOT_OPTIMISABLE, shader->entry->loc,
                          "only PICA200 code can be optimised, and this is %s",
                          shader->program->profile->name);
    }
    VSK_TRY(vsk_optimise(shader->program, shader->spec, diags, &program));
    VSK_TRY(vsk_shader_adopt(shader->context, program, NULL, shader->syntax, &result));
    result->spec = shader->spec;

    const vsk_status status = entry ? vsk_shader_select_entry(result, entry) : VSK_OK;

    if (status == VSK_OK)
        *optimised = result;
    else
        vsk_shader_destroy(result);
    return status;
}
