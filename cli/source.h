/* What `expand` and `dis` share. */
#ifndef VSK_CLI_SOURCE_H
#define VSK_CLI_SOURCE_H

#include "cli/cli.h"

extern const struct cli_option cli_print_options[]; /* -o, --syntax, --listing */

vsk_status cli_print_source(struct cli *cli, const struct vsk_shader *shader, bool expand_macros);

#endif
