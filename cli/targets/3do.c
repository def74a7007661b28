#include "cli/targets/3do.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/data.h"
#include "cli/data/names.h"
#include "cli/targets/target.h"

enum {
    LARGEST_NUMBER = 1000000, /* the library has the real limits, and says why */
    MOST_FRACTION_BITS = 16,
};

const struct cli_option cli_3do_options[] = {
    {"syntax", 0, "gnu|armasm", "3DO: the assembler to write for (default: gnu)"},
    {"attribute", 0, "NAME:FORMAT",
     "3DO: an input's or output's format, such as fixed3, ubyte4, short2.8 or none; repeatable"},
    {"range", 0, "NAME=LOW:HIGH", "3DO: promise the bounds of an input or a uniform; repeatable"},
    {"in-stride", 0, "N", "bytes from one input vertex to the next"},
    {"out-stride", 0, "N", "bytes from one output vertex, or cel block, to the next"},
    {"matrix-engine", 0, NULL, "3DO: give matrices to the math folio, in batches"},
    {"cels", 0, "quads|sprites|grid", "3DO: write cel control blocks, not vertices"},
    {"cel-size", 0, "WxH", "3DO: the pixels of a quad's image or a grid's tile"},
    {"grid", 0, "WxH", "3DO: the columns and rows of a grid"},
    {"micro", 0, NULL, "3DO: blocks after the first are 32 bytes, and share its size words"},
    {"viewport", 0, "WxH", "the position is in clip space, for a screen of this size"},
    {"cull", 0, "back|front|none", "3DO: the quads that get the SKIP flag (default: back)"},
    {0},
};

/* Finds the name that comes before the last `separator` of `text`, and gives what follows. */
static vsk_status read_name(struct cli *cli, const struct vsk_shader *shader, unsigned kinds,
                            const char *text, const char *separator, struct cli_reference *found)
{
    const size_t length = (size_t)(separator - text);
    char *name;

    CLI_TRY(cli_alloc(cli, length + 1, 1, &name));
    memcpy(name, text, length);
    if (cli_find_reference(shader, kinds, name, found)) {
        found->count = strchr(name, '[') ? 1 : found->count;
        return VSK_OK;
    }
    return cli_refuse_reference(cli, shader, kinds, name, (struct vsk_place){0});
}

static bool read_format(const char *text, struct vsk_3do_attribute *attribute)
{
    static const char *const names[] = {"fixed", "short", "ushort", "byte", "ubyte", "none"};
    const size_t length = strcspn(text, "0123456789.");
    const char *rest = text + length;
    char *end;

    for (*attribute = (struct vsk_3do_attribute){0};
         strlen(names[attribute->format]) != length ||
         strncasecmp(names[attribute->format], text, length) != 0;
         attribute->format++)
        if (attribute->format == VSK_3DO_ABSENT)
            return false;
    if (*rest >= '1' && *rest <= '4')
        attribute->components = (unsigned)(*rest++ - '0');
    if (*rest != '.' || attribute->format == VSK_3DO_FIXED)
        return !*rest;

    const unsigned long bits = strtoul(rest + 1, &end, 10);

    attribute->fraction_bits = (unsigned)bits;
    return end > rest + 1 && !*end && bits <= MOST_FRACTION_BITS;
}

static vsk_status read_attribute(struct cli *cli, const struct vsk_shader *shader, const char *text,
                                 struct vsk_3do_options *options)
{
    const char *colon = strrchr(text, ':');
    struct vsk_3do_attribute attribute;
    struct cli_reference found;

    if (!colon || !read_format(colon + 1, &attribute))
        return cli_usage_error(
            cli,
            "--attribute takes NAME:FORMAT, not `%s`; a format is none, or fixed, "
            "short, ushort, byte or ubyte, then 1 to 4 components, then for "
            "the narrow ones .0 to .16 fraction bits",
            text);
    CLI_TRY(read_name(cli, shader, CLI_INPUTS | CLI_OUTPUTS, text, colon, &found));
    if (found.names_components)
        return cli_usage_error(cli, "--attribute takes a whole register, not `%s`", text);
    for (unsigned reg = found.first; reg < found.first + found.count; reg++)
        (found.kind == VSK_INPUT_REGISTER ? options->inputs : options->outputs)[reg] = attribute;
    return VSK_OK;
}

/* LOW:HIGH, or one number for both. */
static bool read_bounds(const char *text, struct vsk_3do_range *range)
{
    char *end;

    range->low = range->high = strtod(text, &end);
    if (end > text && *end == ':') {
        text = end + 1;
        range->high = strtod(text, &end);
    }
    return end > text && !*end && range->low <= range->high && range->low >= INT16_MIN &&
           range->high <= -INT16_MIN;
}

/* The name may be a run of registers, such as c0..c3. */
static vsk_status read_range(struct cli *cli, const struct vsk_shader *shader, const char *text,
                             struct vsk_3do_range *range)
{
    const unsigned kinds = CLI_INPUTS | 1 << VSK_FLOAT_REGISTER;
    const char *equals = strrchr(text, '=');
    const char *dots = strstr(text, "..");
    struct cli_reference first;
    struct cli_reference last;

    if (!equals || !read_bounds(equals + 1, range))
        return cli_usage_error(
            cli, "--range takes NAME=LOW:HIGH, in that order and within +-32768, not `%s`", text);
    CLI_TRY(read_name(cli, shader, kinds, text, dots ? dots : equals, &first));
    last = first;
    if (dots)
        CLI_TRY(read_name(cli, shader, kinds, dots + 2, equals, &last));
    if (last.kind != first.kind || last.first < first.first)
        return cli_usage_error(cli, "--range takes registers of one kind, in order, not `%s`",
                               text);
    range->kind = first.kind;
    range->first = first.first;
    range->count = last.first + last.count - first.first;
    range->components = cli_component_set(&last);
    return VSK_OK;
}

vsk_status cli_3do_settings(struct cli *cli, const struct vsk_shader *shader,
                            struct vsk_3do_options *options)
{
    struct vsk_3do_range *ranges;
    const char *text;

    CLI_TRY(cli_alloc(cli, cli->given_count + 1, sizeof *ranges, &ranges));
    *options = (struct vsk_3do_options){
        .matrix_engine = cli_has(cli, "matrix-engine"),
        .ranges = ranges,
        .output = cli_has(cli, "cels")   ? VSK_3DO_QUADS + cli_choice(cli, "cels", 0)
                  : cli_has(cli, "grid") ? VSK_3DO_GRID
                                         : VSK_3DO_VERTICES,
        .micro_cels = cli_has(cli, "micro"),
        .cull = cli_choice(cli, "cull", VSK_3DO_CULL_BACK),
    };
    for (size_t cursor = 0; (text = cli_next_value(cli, "attribute", &cursor));)
        CLI_TRY(read_attribute(cli, shader, text, options));
    for (size_t cursor = 0; (text = cli_next_value(cli, "range", &cursor));)
        CLI_TRY(read_range(cli, shader, text, &ranges[options->range_count++]));
    CLI_TRY(cli_number(cli, "in-stride", 1, LARGEST_NUMBER, &options->in_stride));
    CLI_TRY(cli_number(cli, "out-stride", 1, LARGEST_NUMBER, &options->out_stride));
    CLI_TRY(cli_size(cli, "cel-size", LARGEST_NUMBER, &options->cel_width, &options->cel_height));
    CLI_TRY(cli_size(cli, "grid", LARGEST_NUMBER, &options->columns, &options->rows));
    return cli_size(cli, "viewport", LARGEST_NUMBER, &options->viewport_width,
                    &options->viewport_height);
}

/* An option that would do nothing is refused, as is the lack of one that is needed. */
static vsk_status check_usage(const struct cli *cli, enum vsk_3do_output output)
{
    enum {
        VERTICES = 1 << VSK_3DO_VERTICES,
        QUADS = 1 << VSK_3DO_QUADS,
        SPRITES = 1 << VSK_3DO_SPRITES,
        GRID = 1 << VSK_3DO_GRID,
    };
    static const char *const outputs[] = {"without --cels", "with --cels quads",
                                          "with --cels sprites", "with --cels grid"};
    static const struct {
        const char *name;
        unsigned outputs;
    } uses[] = {
        {"cel-size", QUADS | GRID},
        {"grid", GRID},
        {"micro", QUADS | SPRITES | GRID},
        {"viewport", QUADS | SPRITES | GRID},
        {"cull", QUADS},
        {"matrix-engine", VERTICES | QUADS | SPRITES},
        {"in-stride", VERTICES | QUADS | SPRITES},
    };

    for (size_t i = 0; i < sizeof uses / sizeof *uses; i++)
        if (cli_has(cli, uses[i].name) && !(uses[i].outputs >> output & 1))
            return cli_usage_error(cli, "--%s does nothing %s", uses[i].name, outputs[output]);
    return VSK_OK;
}

static void destroy_kernel(void *kernel)
{
    vsk_3do_kernel_destroy(kernel);
}

vsk_status cli_3do_compile(struct cli *cli, const struct vsk_shader *shader,
                           const struct vsk_3do_options *options, struct vsk_3do_kernel **kernel)
{
    const bool is_grid = options->output == VSK_3DO_GRID;

    CLI_TRY(check_usage(cli, options->output));
    if ((is_grid || options->output == VSK_3DO_QUADS) && !options->cel_width)
        return cli_usage_error(cli, "quads and grids need --cel-size");
    if (is_grid && !options->columns)
        return cli_usage_error(cli, "--cels grid needs --grid");
    CLI_TRY(vsk_3do_compile(shader, options, kernel));
    return cli_defer(cli, destroy_kernel, *kernel);
}

static vsk_status compile(struct cli *cli, const struct vsk_shader *shader, const char *name,
                          struct vsk_buffer *assembly, struct vsk_buffer *header)
{
    struct vsk_3do_options options;
    struct vsk_3do_kernel *kernel = NULL;

    CLI_TRY(cli_3do_settings(cli, shader, &options));
    CLI_TRY(cli_3do_compile(cli, shader, &options, &kernel));
    return vsk_3do_write(kernel, name, cli_choice(cli, "syntax", VSK_3DO_GNU), assembly, header);
}

/* One call takes the first batch of the inputs. */
static vsk_status read_inputs(struct cli *cli, const struct vsk_shader *shader,
                              struct vsk_vertex **vertices, size_t *count)
{
    struct cli_vertices *reader;

    CLI_TRY(cli_open_vertices(cli, shader, &reader));
    CLI_TRY(cli_alloc(cli, CLI_BATCH_VERTICES, sizeof **vertices, vertices));
    CLI_TRY(cli_read_vertices(reader, *vertices, CLI_BATCH_VERTICES, count));
    if (*count)
        return VSK_OK;
    return cli_error(cli, (struct vsk_place){reader->name}, "nothing-to-time",
                     "add a row, or leave --inputs out", "the inputs hold no vertex");
}

static vsk_status time_kernel(struct cli *cli, const struct vsk_shader *shader,
                              struct vsk_timeline **timeline)
{
    struct vsk_3do_options options;
    struct vsk_3do_kernel *kernel = NULL;
    struct vsk_uniforms uniforms;
    struct vsk_vertex *vertices = NULL;
    size_t count = 0;

    CLI_TRY(cli_3do_settings(cli, shader, &options));
    if (cli_has(cli, "inputs") && options.output == VSK_3DO_GRID)
        return cli_usage_error(cli, "--inputs does nothing with --cels grid");
    CLI_TRY(cli_3do_compile(cli, shader, &options, &kernel));
    CLI_TRY(cli_load_uniforms(cli, shader, &uniforms));
    if (cli_has(cli, "inputs"))
        CLI_TRY(read_inputs(cli, shader, &vertices, &count));
    return vsk_3do_time(kernel, cli_has(cli, "uniforms") ? &uniforms : NULL, vertices, count,
                        timeline);
}

const struct cli_target cli_3do_target = {"3do", cli_3do_options, compile, time_kernel};
