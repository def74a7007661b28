/* Assembles a shader and runs it over three vertices.
 *
 *     cc transform.c $(pkg-config --cflags --libs vskit) -o transform
 */
#include <stdio.h>
#include <vskit.h>

static const char source[] = "vs_1_1\n"
                             "dcl_position v0\n"
                             "m4x4 oPos, v0, c0\n";

static void print_diagnostics(const struct vsk_context *context)
{
    for (size_t i = 0; i < vsk_diagnostic_count(context); i++) {
        struct vsk_buffer text;

        if (vsk_diagnostic_format(vsk_diagnostic_at(context, i), false, &text) == VSK_OK) {
            fputs(text.data, stderr);
            vsk_buffer_release(&text);
        }
    }
}

static vsk_status draw_triangle(const struct vsk_shader *shader, const struct vsk_runner *runner)
{
    static const short corners[3][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 1}};
    static const struct vsk_uniforms uniforms = {
        .c = {{2, 0, 0, 10}, {0, 2, 0, 20}, {0, 0, 2, 30}, {0, 0, 0, 1}}};
    struct vsk_draw draw = {.uniforms = &uniforms, .count = 3};
    struct vsk_binding position;
    struct vsk_fault fault;
    float placed[3][4];

    if (!vsk_shader_find(shader, "oPos", &position))
        return VSK_BAD_ARGUMENT;
    draw.inputs[0] = (struct vsk_input_array){corners, sizeof *corners, VSK_COMPONENT_SHORT, 3};
    draw.outputs[position.first] = (struct vsk_output_array){placed, sizeof *placed, 4};

    const vsk_status status = vsk_runner_run(runner, &draw, &fault);

    for (size_t i = 0; status == VSK_OK && i < draw.count; i++)
        printf("%g %g %g %g\n", placed[i][0], placed[i][1], placed[i][2], placed[i][3]);
    return status;
}

int main(void)
{
    const struct vsk_input input = {"transform.vsh", source, sizeof source - 1};
    struct vsk_context *context = vsk_context_create();
    struct vsk_shader *shader = NULL;
    struct vsk_runner *runner = NULL;

    if (!context)
        return 1;

    vsk_status status =
        vsk_shader_create(context, &input, 1, &(struct vsk_load_options){0}, &shader);

    if (status == VSK_OK)
        status = vsk_runner_create(shader, &(struct vsk_runner_options){0}, &runner);
    if (status == VSK_OK)
        status = draw_triangle(shader, runner);
    print_diagnostics(context);
    if (status != VSK_OK)
        fprintf(stderr, "transform: %s\n", vsk_status_text(status));
    vsk_runner_destroy(runner);
    vsk_shader_destroy(shader);
    vsk_context_destroy(context);
    return status != VSK_OK;
}
