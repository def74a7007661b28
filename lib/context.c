#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "lib/objects.h"
#include "spec/diagnostics/core.h"
#include "spec/load.h"

const char *vsk_version(void)
{
    return PACKAGE_VERSION;
}

const char *vsk_status_text(vsk_status status)
{
    static const char *const texts[] = {"success",      "bad input",     "out of memory",
                                        "bad argument", "not supported", "a vertex did not finish"};

    return (size_t)status < VSK_COUNT(texts) ? texts[status] : "unknown status";
}

struct vsk_context *vsk_context_create(void)
{
    struct vsk_context *context = calloc(1, sizeof *context);

    if (context)
        context->diags.spec = &vsk_builtin_spec;
    return context;
}

void vsk_context_destroy(struct vsk_context *context)
{
    if (!context)
        return;
    vsk_diags_release(&context->diags);
    vsk_loader_release(&context->loader);
    free(context);
}

/* Points at the loader's line if it is in `file`, and otherwise at that file's start. */
static vsk_status report_bad_spec(struct vsk_context *context, uint32_t file)
{
    const struct vsk_loader *loader = &context->loader;
    const struct vsk_source_file *source = vsk_sources_file(&context->diags.sources, file);
    struct vsk_loc loc = {.file = file};

    if (loader->out_of_memory)
        return VSK_NO_MEMORY;
    if (loader->file == source->name && loader->line - 1 < source->line_starts.count) {
        loc.offset = source->line_starts.items[loader->line - 1];
        loc.offset += (uint32_t)strspn(source->data + loc.offset, " \t");
    }
    return vsk_report(&context->diags, VSK_DIAG_BAD_SPEC, loc, "%s", loader->message);
}

vsk_status vsk_context_load_spec(struct vsk_context *context, const char *name, const void *xml,
                                 size_t size)
{
    struct vsk_sources *sources = &context->diags.sources;
    uint32_t file;

    vsk_diags_begin(&context->diags);
    VSK_TRY(vsk_sources_add(sources, name, xml, size, false, &file));

    const struct vsk_source_file *kept = vsk_sources_file(sources, file);

    VSK_TRY(VSK_APPEND(&sources->arena, context->spec_changes,
                       (struct vsk_document){kept->name, kept->data, kept->size}));
    context->loader = (struct vsk_loader){.blocks = context->loader.blocks};

    const struct vsk_spec *spec =
        vsk_load_spec(&context->loader, &vsk_builtin_sources, context->spec_changes.items,
                      context->spec_changes.count);

    if (spec) {
        context->diags.spec = spec;
        return VSK_OK;
    }
    context->spec_changes.count--;
    return report_bad_spec(context, file);
}

void vsk_context_set_strictness(struct vsk_context *context, enum vsk_strictness strictness)
{
    context->diags.strictness = strictness;
}

vsk_status vsk_context_silence(struct vsk_context *context, const char *name)
{
    const struct vsk_diag_kind *kind = vsk_find_diag_kind(context->diags.spec, name);

    if (!kind || kind->gravity == VSK_GRAVITY_ERROR)
        return VSK_BAD_ARGUMENT;
    return VSK_APPEND(&context->diags.sources.arena, context->diags.silenced, kind->name);
}

size_t vsk_diagnostic_count(const struct vsk_context *context)
{
    return context->diags.list.count;
}

const struct vsk_diagnostic *vsk_diagnostic_at(const struct vsk_context *context, size_t index)
{
    return index < context->diags.list.count ? &context->diags.list.items[index] : NULL;
}

void vsk_diagnostics_clear(struct vsk_context *context)
{
    context->diags.list.count = 0;
    context->diags.latest = NULL;
}
