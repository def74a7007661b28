#include "tests/support/shader.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"

void shader_show_diagnostics(struct vsk_context *context)
{
    for (size_t i = 0; i < vsk_diagnostic_count(context); i++) {
        struct vsk_buffer text;

        assert_ok(vsk_diagnostic_format(vsk_diagnostic_at(context, i), false, &text));
        fputs(text.data, stderr);
        vsk_buffer_release(&text);
    }
    vsk_diagnostics_clear(context);
}

static struct vsk_shader *load(struct vsk_context *context, struct vsk_input input)
{
    struct vsk_shader *shader;
    const vsk_status status = vsk_shader_create(context, &input, 1, NULL, &shader);

    if (status != VSK_OK)
        shader_show_diagnostics(context);
    require(status == VSK_OK);
    return shader;
}

struct vsk_shader *shader_from_text(struct vsk_context *context, const char *text)
{
    return load(context, (struct vsk_input){"test.vsh", text, strlen(text)});
}

const char *shader_source_folder(void)
{
    const char *folder = getenv("VSK_SOURCE");

    return folder ? folder : ".";
}

struct vsk_buffer shader_read_file(const char *path)
{
    struct vsk_text text = {0};
    struct vsk_buffer contents;
    char whole_path[PATH_MAX];
    char piece[4096];

    snprintf(whole_path, sizeof whole_path, "%s/%s", shader_source_folder(), path);

    FILE *file = fopen(whole_path, "rb");

    if (!file)
        print_error("cannot open %s\n", whole_path);
    require(file);
    for (size_t size; (size = fread(piece, 1, sizeof piece, file));)
        vsk_text_add(&text, piece, size);
    fclose(file);
    assert_ok(vsk_text_finish(&text, &contents));
    return contents;
}

struct vsk_shader *shader_from_file(struct vsk_context *context, const char *path)
{
    struct vsk_buffer contents = shader_read_file(path);
    struct vsk_shader *shader =
        load(context, (struct vsk_input){path, contents.data, contents.size});

    vsk_buffer_release(&contents);
    return shader;
}
