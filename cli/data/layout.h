/* Raw vertex files: records of attributes, in the host's byte order. */
#ifndef VSK_CLI_DATA_LAYOUT_H
#define VSK_CLI_DATA_LAYOUT_H

#include "cli/data.h"

struct cli_field {
    enum vsk_register_kind kind;
    unsigned number;
    enum vsk_component format;
    unsigned components;
    size_t offset;
};

struct cli_layout {
    struct cli_field fields[VSK_TEMPORARIES];
    size_t field_count;
    size_t size;
};

/* Four floats for each register of the set, in order. */
struct cli_layout cli_plain_layout(enum vsk_register_kind kind, uint32_t registers);

/* Reads an option such as `inPos:float3,inClr:ubyte4,pad4`. Without it, `*layout` stays. */
vsk_status cli_read_layout(const struct cli *cli, const char *option,
                           const struct vsk_shader *shader, enum vsk_register_kind kind,
                           struct cli_layout *layout);

/* Whether a file is raw: as `format_option` says, or else if it has a layout or such a name. */
bool cli_is_raw(const struct cli *cli, const char *path, const char *format_option,
                const char *layout_option);

#endif
