#include "cli/data/names.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_NAME = 255
};

/* `name[element].components` */
struct parts {
    char name[LONGEST_NAME + 1];
    unsigned long element;
    const char *rest; /* after the name and the element */
};

static struct parts split(const char *text, size_t name_length)
{
    struct parts parts = {.rest = text + name_length};
    char *end;

    memcpy(parts.name, text, name_length < LONGEST_NAME ? name_length : LONGEST_NAME);
    if (*parts.rest == '[') {
        parts.element = strtoul(parts.rest + 1, &end, 10);
        if (end > parts.rest + 1 && *end == ']')
            parts.rest = end + 1;
    }
    return parts;
}

static bool is_same(const char *known, const char *typed)
{
    return known && strcasecmp(known, typed) == 0;
}

static bool find_binding(const struct vsk_shader *shader, unsigned kinds, const char *name,
                         struct vsk_binding *found)
{
    const struct vsk_interface *interface = vsk_shader_interface(shader);
    unsigned matches = 0;

    if (vsk_shader_find(shader, name, found) && kinds >> found->kind & 1)
        return true;
    for (size_t i = 0; i < interface->binding_count; i++) {
        const struct vsk_binding *binding = &interface->bindings[i];

        if (kinds >> binding->kind & 1 &&
            (is_same(binding->name, name) || is_same(binding->semantic, name))) {
            matches += !matches || binding->first != found->first || binding->kind != found->kind;
            *found = *binding;
        }
    }
    return matches == 1;
}

/* Names in binaries may hold points and brackets themselves, so the longest one is tried first. */
static bool find_parts(const struct vsk_shader *shader, unsigned kinds, const char *text,
                       struct parts *parts, struct vsk_binding *binding)
{
    for (size_t length = strnlen(text, LONGEST_NAME); length > 0; length--) {
        if (!strchr(".[", text[length]))
            continue;
        *parts = split(text, length);
        if (find_binding(shader, kinds, parts->name, binding))
            return true;
    }
    *parts = split(text, strcspn(text, ".["));
    return false;
}

static bool read_components(const char *text, unsigned declared, struct cli_reference *reference)
{
    static const char letters[] = "xyzwXYZWrgbaRGBA";

    reference->names_components = *text != '\0';
    if (!*text) {
        for (uint8_t component = 0; component < 4; component++)
            if (declared >> component & 1 || !declared)
                reference->components[reference->component_count++] = component;
        return true;
    }
    if (*text++ != '.' || !*text || strlen(text) > 4 || text[strspn(text, letters)])
        return false;
    for (; *text; text++)
        reference->components[reference->component_count++] =
            (strchr(letters, *text) - letters) & 3;
    return true;
}

bool cli_find_reference(const struct vsk_shader *shader, unsigned kinds, const char *text,
                        struct cli_reference *reference)
{
    struct vsk_binding binding;
    struct parts parts;

    if (!find_parts(shader, kinds, text, &parts, &binding) || parts.element >= binding.count)
        return false;
    *reference = (struct cli_reference){binding.kind, binding.first + (unsigned)parts.element,
                                        binding.count - (unsigned)parts.element};
    return read_components(parts.rest, binding.components, reference);
}

unsigned cli_component_set(const struct cli_reference *reference)
{
    unsigned set = 0;

    for (unsigned i = 0; i < reference->component_count; i++)
        set |= 1u << reference->components[i];
    return set;
}

/* Declared names come first, so that they win a tie. `best` has room for a register's name. */
static const char *nearest_name(const struct vsk_shader *shader, unsigned kinds, const char *typed,
                                struct vsk_register_name *best)
{
    const struct vsk_interface *interface = vsk_shader_interface(shader);
    struct vsk_suggestion suggestion = {typed};
    struct vsk_binding binding;

    for (size_t i = 0; i < interface->binding_count; i++) {
        binding = interface->bindings[i];
        if (kinds >> binding.kind & 1 && binding.name)
            vsk_suggest(&suggestion, binding.name);
        if (kinds >> binding.kind & 1 && binding.semantic)
            vsk_suggest(&suggestion, binding.semantic);
    }
    if (suggestion.best && !strpbrk(typed, "0123456789"))
        return suggestion.best;
    for (enum vsk_register_kind kind = 0; kinds >> kind; kind++) {
        for (unsigned number = 0; kinds >> kind & 1; number++) {
            const struct vsk_register_name name = vsk_shader_register_name(shader, kind, number);

            if (!vsk_shader_find(shader, name.text, &binding))
                break;
            vsk_suggest(&suggestion, name.text);
            if (suggestion.best == name.text) {
                *best = name;
                suggestion.best = best->text;
            }
        }
    }
    return suggestion.best;
}

vsk_status cli_refuse_reference(const struct cli *cli, const struct vsk_shader *shader,
                                unsigned kinds, const char *text, struct vsk_place place)
{
    const char *what = kinds & CLI_INPUTS ? "input" : kinds & CLI_UNIFORMS ? "uniform" : "output";
    struct vsk_register_name room;
    struct vsk_binding binding;
    struct parts parts;
    char help[2 * LONGEST_NAME];

    if (!find_parts(shader, kinds, text, &parts, &binding)) {
        const char *nearest = nearest_name(shader, kinds, parts.name, &room);

        snprintf(help, sizeof help, "the nearest name is `%s%s`", nearest ? nearest : "",
                 nearest ? text + strcspn(text, ".[") : "");
        return cli_error(cli, place, "unknown-data-name", nearest ? help : NULL,
                         "the shader has no %s `%s`", what, parts.name);
    }
    if (parts.element >= binding.count)
        return cli_error(cli, place, "unknown-data-name", "elements count from 0",
                         "`%s` is outside `%s`, which has %u element%s", text, parts.name,
                         binding.count, binding.count == 1 ? "" : "s");
    snprintf(help, sizeof help, "components are x, y, z and w, as in `%s.x`", parts.name);
    return cli_error(cli, place, "unknown-data-name", help, "`%s` has no component `%s`",
                     parts.name, parts.rest);
}

const struct vsk_binding *cli_binding_of(const struct vsk_interface *interface,
                                         enum vsk_register_kind kind, unsigned number)
{
    for (size_t i = 0; i < interface->binding_count; i++) {
        const struct vsk_binding *binding = &interface->bindings[i];

        if (binding->kind == kind && number - binding->first < binding->count &&
            (binding->name || binding->semantic))
            return binding;
    }
    return NULL;
}
