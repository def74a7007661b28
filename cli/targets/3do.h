/* The 3DO's options, for the commands that compile a kernel themselves. */
#ifndef VSK_CLI_TARGETS_3DO_H
#define VSK_CLI_TARGETS_3DO_H

#include "cli/cli.h"

/* Those of `cli_3do_options` that the command takes and was given. The rest stay zero. */
vsk_status cli_3do_settings(struct cli *cli, const struct vsk_shader *shader,
                            struct vsk_3do_options *options);

/* The kernel is freed for the command. */
vsk_status cli_3do_compile(struct cli *cli, const struct vsk_shader *shader,
                           const struct vsk_3do_options *options, struct vsk_3do_kernel **kernel);

#endif
