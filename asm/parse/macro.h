/* The preprocessor's macros: their table, and their expansion by the rules of C. */
#ifndef VSK_ASM_PARSE_MACRO_H
#define VSK_ASM_PARSE_MACRO_H

#include "asm/parse/token.h"
#include "core/diag.h"

/* Starts zeroed but for `diags` and `scratch`. */
struct vsk_macros {
    struct vsk_diags *diags;
    struct vsk_arena *scratch; /* expansions are made here */
    struct vsk_arena arena;
    struct vsk_macro *table;
    size_t tokens_made;
    unsigned depth;
};

/* Where a macro's arguments go on when their line ends. An empty line means that there is none. */
struct vsk_line_source {
    vsk_status (*read)(void *reader, struct vsk_tokens *line);
    void *reader;
};

void vsk_macros_release(struct vsk_macros *macros);

/* `tokens` is what follows `#define`, and starts with a name. */
vsk_status vsk_macro_define(struct vsk_macros *macros, struct vsk_tokens tokens);
void vsk_macro_undefine(struct vsk_macros *macros, const struct vsk_token *name);
bool vsk_macro_exists(const struct vsk_macros *macros, const struct vsk_token *name);

/* `more` may be NULL. A mistake in a use is reported and leaves `output` empty; only a limit gives
 * VSK_BAD_INPUT. */
vsk_status vsk_macros_expand(struct vsk_macros *macros, struct vsk_tokens input,
                             const struct vsk_line_source *more, struct vsk_tokens *output);

#endif
