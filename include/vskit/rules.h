/* What each diagnostic and instruction means. Include <vskit.h>, not this file. */
#ifndef VSKIT_RULES_H
#define VSKIT_RULES_H

#include "vskit/context.h"

/* Describes a diagnostic, with a wrong and a right example, or an instruction of any dialect.
 * `profile` is a name such as "vs_2_0", or NULL for the first that has the instruction. */
VSK_API vsk_status vsk_explain(struct vsk_context *context, const char *name, const char *profile,
                               struct vsk_buffer *text);

enum vsk_reference {
    VSK_RULE_REFERENCE,        /* a page of Markdown */
    VSK_INSTRUCTION_REFERENCE, /* likewise */
    VSK_RULE_LIST,             /* a line each: name, severity and summary */
};

VSK_API vsk_status vsk_write_reference(const struct vsk_context *context, enum vsk_reference which,
                                       struct vsk_buffer *text);

#endif
