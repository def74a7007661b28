/* How data files and options name a shader's registers: `c4`, `inPos.x`, `bones[3].xyz`. */
#ifndef VSK_CLI_DATA_NAMES_H
#define VSK_CLI_DATA_NAMES_H

#include "cli/cli.h"

/* Sets of kinds have a bit for each enum vsk_register_kind. */
enum {
    CLI_INPUTS = 1 << VSK_INPUT_REGISTER,
    CLI_OUTPUTS = 1 << VSK_OUTPUT_REGISTER,
    CLI_TEMPORARIES = 1 << VSK_TEMPORARY_REGISTER,
    CLI_UNIFORMS = 1 << VSK_FLOAT_REGISTER | 1 << VSK_INTEGER_REGISTER | 1 << VSK_BOOLEAN_REGISTER,
};

struct cli_reference {
    enum vsk_register_kind kind;
    unsigned first;
    unsigned count;        /* registers from `first` to the end of the array */
    uint8_t components[4]; /* as written, or else those declared */
    unsigned component_count;
    bool names_components;
};

/* Takes a declared name, a semantic or a register, in any letter case that is not ambiguous. */
bool cli_find_reference(const struct vsk_shader *shader, unsigned kinds, const char *text,
                        struct cli_reference *reference);

/* Its components, a bit each. */
unsigned cli_component_set(const struct cli_reference *reference);

/* Reports why `text` was not found, with the nearest known name. */
vsk_status cli_refuse_reference(const struct cli *cli, const struct vsk_shader *shader,
                                unsigned kinds, const char *text, struct vsk_place place);

/* The binding that covers a register and has a name or a semantic, or NULL. */
const struct vsk_binding *cli_binding_of(const struct vsk_interface *interface,
                                         enum vsk_register_kind kind, unsigned number);

#endif
