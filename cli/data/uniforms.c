/* Uniform files: a name and its values on each line. */
#include <math.h>
#include <string.h>

#include "cli/data.h"
#include "cli/data/lines.h"
#include "cli/data/names.h"

enum {
    KINDS = VSK_BOOLEAN_REGISTER + 1,
    MOST_REGISTERS = sizeof((struct vsk_uniforms){0}.c) / sizeof(float[4]),
    LONGEST_NAME = 300,
};

/* These may stand around values, so that lines pasted from C or a spreadsheet read as they are. */
#define PUNCTUATION " \t=:;(){}\""

struct reader {
    struct cli_lines lines;
    const struct vsk_shader *shader;
    struct vsk_uniforms *uniforms;
    unsigned set_on_line[KINDS][MOST_REGISTERS][4];

    /* The last name read. Lines of values alone go on with its array. */
    char name[LONGEST_NAME + 1];
    struct cli_reference target;
    unsigned filled; /* values so far */
};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* A semicolon separates values if it follows the name directly, and otherwise opens a comment. */
static const char *end_of_values(const char *line)
{
    const size_t name_length = strcspn(line, " \t;,");
    const char *end = line + strcspn(line, name_length && line[name_length] == ';' ? "#" : "#;");
    const char *slashes = strstr(line, "//");

    return slashes && slashes < end ? slashes : end;
}

/* A comma between digits is a decimal mark only where something else separates the values. */
static bool has_decimal_commas(const char *at, const char *end)
{
    for (at += strspn(at, PUNCTUATION ","); at < end;) {
        at += strcspn(at, PUNCTUATION);

        const size_t gap = strspn(at, PUNCTUATION ",");

        if (at + gap < end && at[-1] != ',' && !memchr(at, ',', gap))
            return true;
        at += gap;
    }
    return false;
}

static size_t word_length(const char *at, const char *end, bool decimal_commas)
{
    const char *c = at;

    while (c < end && !strchr(PUNCTUATION, *c) && (*c != ',' || (decimal_commas && is_digit(c[1]))))
        c++;
    return (size_t)(c - at);
}

static bool is_word(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && strncasecmp(text, word, length) == 0;
}

static vsk_status read_value(struct reader *reader, const char *text, size_t length, float *value)
{
    const struct vsk_place place = cli_line_place(&reader->lines, text, length);

    if (reader->target.kind == VSK_BOOLEAN_REGISTER) {
        *value = is_word(text, length, "true");
        if (*value != 0 || is_word(text, length, "false") ||
            (cli_take_number(&reader->lines, text, length, value) && (*value == 0 || *value == 1)))
            return VSK_OK;
        return cli_error(reader->lines.cli, place, "bad-uniform", NULL,
                         "`%s` is a boolean, so its value is 0, 1, true or false", reader->name);
    }
    if (!cli_take_number(&reader->lines, text, length, value))
        return cli_refuse_number(&reader->lines, place);
    if (reader->target.kind == VSK_INTEGER_REGISTER &&
        !(*value >= INT8_MIN && *value <= UINT8_MAX && *value == floorf(*value)))
        return cli_error(reader->lines.cli, place, "bad-uniform", NULL,
                         "`%s` holds bytes, so its values are whole numbers from -128 to 255",
                         reader->name);
    return VSK_OK;
}

/* Gives at most one warning a register. */
static vsk_status check_use(struct reader *reader, unsigned number, unsigned component,
                            struct vsk_place place)
{
    const enum vsk_register_kind kind = reader->target.kind;
    const struct vsk_register_name name = vsk_shader_register_name(reader->shader, kind, number);
    const unsigned earlier = reader->set_on_line[kind][number][component];

    reader->set_on_line[kind][number][component] = place.line;
    if (component != reader->target.components[0])
        return VSK_OK;
    if (earlier)
        return cli_warning(reader->lines.cli, place, "uniform-set-twice", NULL,
                           "this replaces the value that line %u gave to `%s`", earlier, name.text);
    if (vsk_shader_defines(reader->shader, kind, number))
        return cli_warning(reader->lines.cli, place, "uniform-is-constant", NULL,
                           "the shader defines `%s` itself, so this value is not used", name.text);
    return VSK_OK;
}

static vsk_status store_value(struct reader *reader, const char *text, size_t length)
{
    const struct cli_reference *target = &reader->target;
    const struct vsk_place place = cli_line_place(&reader->lines, text, length);
    const unsigned number = target->first + reader->filled / target->component_count;
    const unsigned component = target->components[reader->filled++ % target->component_count];
    struct vsk_uniforms *uniforms = reader->uniforms;
    float value;

    if (number >= target->first + target->count)
        return cli_error(reader->lines.cli, place, "bad-uniform", NULL,
                         "`%s` has room for only %u value%s", reader->name, reader->filled - 1,
                         reader->filled == 2 ? "" : "s");
    CLI_TRY(read_value(reader, text, length, &value));
    if (target->kind == VSK_FLOAT_REGISTER)
        uniforms->c[number][component] = value;
    else if (target->kind == VSK_INTEGER_REGISTER)
        uniforms->i[number][component] = (uint8_t)(int)value;
    else
        uniforms->b = (uniforms->b & ~(1u << number)) | (uint32_t)value << number;
    return check_use(reader, number, component, place);
}

static vsk_status read_values(struct reader *reader, const char *at, const char *end)
{
    const bool decimal_commas = has_decimal_commas(at, end);
    const unsigned width = reader->target.component_count;
    const unsigned before = reader->filled;
    char help[2 * LONGEST_NAME];

    while ((at += strspn(at, PUNCTUATION ",")) < end) {
        const size_t length = word_length(at, end, decimal_commas);

        CLI_TRY(store_value(reader, at, length));
        at += length;
    }

    const unsigned count = reader->filled - before;

    /* A loop has no use for an integer register's w. */
    if (reader->target.kind == VSK_INTEGER_REGISTER && width == 4 && count == 3)
        reader->filled++;
    if (count && reader->filled % width == 0)
        return VSK_OK;
    snprintf(help, sizeof help, "to set fewer, name the components, as in `%s.x 1`", reader->name);
    return cli_error(reader->lines.cli, cli_line_place(&reader->lines, end, 1), "bad-uniform",
                     count && !reader->target.names_components ? help : NULL,
                     "`%s` takes %u value%s a register, and this line has %u", reader->name, width,
                     width == 1 ? "" : "s", count);
}

static vsk_status read_name(struct reader *reader, const char *at, size_t length)
{
    snprintf(reader->name, sizeof reader->name, "%.*s", (int)length, at);
    if (!cli_find_reference(reader->shader, CLI_UNIFORMS, reader->name, &reader->target))
        return cli_refuse_reference(reader->lines.cli, reader->shader, CLI_UNIFORMS, reader->name,
                                    cli_line_place(&reader->lines, at, length));
    if (reader->target.kind == VSK_BOOLEAN_REGISTER)
        reader->target.component_count = 1;
    reader->filled = 0;
    return VSK_OK;
}

static vsk_status read_line(struct reader *reader)
{
    const char *line = reader->lines.text + strspn(reader->lines.text, " \t");
    const char *end = end_of_values(line);
    const char *at = line + strspn(line, PUNCTUATION ",");
    const size_t length = at < end ? word_length(at, end, false) : 0;
    enum cli_decimal_mark mark;
    float value;

    if (!length)
        return VSK_OK;
    if (*reader->name && cli_parse_float(at, length, &value, &mark))
        return read_values(reader, at, end);
    CLI_TRY(read_name(reader, at, length));
    return read_values(reader, at + length, end);
}

vsk_status cli_parse_uniforms(struct cli *cli, const struct vsk_shader *shader, const char *name,
                              FILE *stream, struct vsk_uniforms *uniforms)
{
    struct reader reader = {.shader = shader, .uniforms = uniforms};

    CLI_TRY(cli_open_lines(cli, name, stream, &reader.lines));
    for (;;) {
        CLI_TRY(cli_next_line(&reader.lines));
        if (!reader.lines.text)
            break;
        CLI_TRY(read_line(&reader));
    }
    if (*reader.name)
        return VSK_OK;
    return cli_warning(cli, (struct vsk_place){name}, "empty-uniforms",
                       "write a name and its values on each line, as in `c0 1 0 0 0`",
                       "the file sets no uniform");
}

vsk_status cli_load_uniforms_from(struct cli *cli, const char *option,
                                  const struct vsk_shader *shader, struct vsk_uniforms *uniforms)
{
    const char *path;
    FILE *stream;

    for (size_t cursor = 0; (path = cli_next_value(cli, option, &cursor));) {
        CLI_TRY(cli_open_input(cli, path, &stream));
        CLI_TRY(cli_parse_uniforms(cli, shader, path, stream, uniforms));
    }
    return VSK_OK;
}

vsk_status cli_load_uniforms(struct cli *cli, const struct vsk_shader *shader,
                             struct vsk_uniforms *uniforms)
{
    const struct vsk_shader *named = cli->original ? cli->original : shader;
    struct vsk_uniforms given;

    vsk_shader_default_uniforms(named, &given);
    CLI_TRY(cli_load_uniforms_from(cli, "uniforms", named, &given));
    if (cli->original)
        vsk_port_uniforms(shader, &given, uniforms);
    else
        *uniforms = given;
    return VSK_OK;
}
