/* A console's vertex as an option describes it, such as `inPos:short3,inClr:ubyte4,pad4`. The
 * fields lie as those of a C struct do. */
#ifndef VSK_CLI_TARGETS_RECORD_H
#define VSK_CLI_TARGETS_RECORD_H

#include "cli/cli.h"

struct cli_record_syntax {
    const char *option;
    enum vsk_register_kind kind;
    const char *examples; /* of types, for the message about a wrong one */

    /* Fills in one of the target's own fields, and gives the size and count of its components. */
    bool (*read_type)(const char *type, void *field, unsigned *size, unsigned *count);
    size_t field_size;
    const char *marker; /* not NULL: the name of an item that is one word and no register */
};

struct cli_record {
    uint32_t registers; /* those listed, a bit each */
    unsigned offsets[VSK_ATTRIBUTES];
    bool has_marker;
    unsigned marker_offset;
    unsigned size;
    unsigned alignment;
};

/* The option must have been given. `fields` is an array, by register. */
vsk_status cli_read_record(struct cli *cli, const struct vsk_shader *shader,
                           const struct cli_record_syntax *syntax, void *fields,
                           struct cli_record *record);

#endif
