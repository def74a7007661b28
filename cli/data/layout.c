#include "cli/data/layout.h"

#include <stdlib.h>
#include <string.h>

#include "cli/data/names.h"

enum {
    MAX_RECORD = 1024,
    LONGEST_ITEM = 300,
};

static const struct {
    const char *name;
    size_t size;
} formats[] = {
    [VSK_COMPONENT_FLOAT] = {"float", 4},
    [VSK_COMPONENT_SHORT] = {"short", 2},
    [VSK_COMPONENT_BYTE] = {"byte", 1},
    [VSK_COMPONENT_UNSIGNED_BYTE] = {"ubyte", 1},
};

static void add_field(struct cli_layout *layout, struct cli_field field)
{
    field.offset = layout->size;
    layout->fields[layout->field_count++] = field;
    layout->size += formats[field.format].size * field.components;
}

struct cli_layout cli_plain_layout(enum vsk_register_kind kind, uint32_t registers)
{
    struct cli_layout layout = {0};

    for (unsigned number = 0; number < VSK_TEMPORARIES; number++)
        if (registers >> number & 1)
            add_field(&layout, (struct cli_field){kind, number, VSK_COMPONENT_FLOAT, 4});
    return layout;
}

/* The number that follows `word` and ends `text`, or 0. */
static unsigned number_after(const char *text, const char *word, unsigned most)
{
    char *end;

    if (strncasecmp(text, word, strlen(word)) != 0)
        return 0;

    const unsigned long number = strtoul(text + strlen(word), &end, 10);

    return *end || number > most ? 0 : (unsigned)number;
}

static vsk_status read_item(const struct cli *cli, const char *option,
                            const struct vsk_shader *shader, struct cli_field field, char *item,
                            struct cli_layout *layout)
{
    const bool is_input = field.kind == VSK_INPUT_REGISTER;
    const size_t format_count = is_input ? sizeof formats / sizeof *formats : 1;
    char *colon = strrchr(item, ':');
    struct cli_reference reference;

    if (!colon && number_after(item, "pad", MAX_RECORD)) {
        layout->size += number_after(item, "pad", MAX_RECORD);
        return VSK_OK;
    }
    for (size_t i = 0; colon && i < format_count && !field.components; i++) {
        field.format = (enum vsk_component)i;
        field.components = number_after(colon + 1, formats[i].name, 4);
    }
    if (!field.components)
        return cli_usage_error(cli, "--%s takes padN and NAME:%s with N from 1 to 4, not `%s`",
                               option, is_input ? "floatN, shortN, byteN or ubyteN" : "floatN",
                               item);
    *colon = '\0';
    if (!cli_find_reference(shader, 1u << field.kind, item, &reference))
        return cli_refuse_reference(cli, shader, 1u << field.kind, item, (struct vsk_place){0});
    if (reference.names_components)
        return cli_usage_error(cli, "--%s takes whole registers, not `%s`", option, item);
    field.number = reference.first;
    for (size_t i = 0; i < layout->field_count; i++)
        if (layout->fields[i].number == field.number)
            return cli_usage_error(cli, "--%s has `%s` twice", option, item);
    add_field(layout, field);
    return VSK_OK;
}

vsk_status cli_read_layout(const struct cli *cli, const char *option,
                           const struct vsk_shader *shader, enum vsk_register_kind kind,
                           struct cli_layout *layout)
{
    const char *text = cli_value(cli, option);

    if (!text)
        return VSK_OK;
    *layout = (struct cli_layout){0};
    while (*(text += strspn(text, ", "))) {
        const int length = (int)strcspn(text, ", ");
        char item[LONGEST_ITEM];

        snprintf(item, sizeof item, "%.*s", length, text);
        CLI_TRY(read_item(cli, option, shader, (struct cli_field){kind}, item, layout));
        text += length;
    }
    if (!layout->field_count || layout->size > MAX_RECORD)
        return cli_usage_error(cli, "--%s needs one register or more, in at most %d bytes", option,
                               MAX_RECORD);
    return VSK_OK;
}

bool cli_is_raw(const struct cli *cli, const char *path, const char *format_option,
                const char *layout_option)
{
    const char *extension = strrchr(path, '.');
    const bool by_name =
        extension && (strcasecmp(extension, ".bin") == 0 || strcasecmp(extension, ".raw") == 0);

    return cli_choice(cli, format_option, by_name || cli_has(cli, layout_option));
}
