/* A console, as `compile` and `time` see it. */
#ifndef VSK_CLI_TARGET_H
#define VSK_CLI_TARGET_H

#include "cli/cli.h"

struct cli_target {
    const char *name;
    const struct cli_option *options; /* refused with any other target */
    vsk_status (*compile)(struct cli *cli, const struct vsk_shader *shader, const char *name,
                          struct vsk_buffer *assembly, struct vsk_buffer *header);
    vsk_status (*time)(struct cli *cli, const struct vsk_shader *shader,
                       struct vsk_timeline **timeline);
};

extern const struct cli_target cli_3do_target;
extern const struct cli_option cli_3do_options[];
extern const struct cli_target cli_sh4_target;
extern const struct cli_option cli_sh4_options[];

/* The console that --target names, or NULL for the PICA200. */
vsk_status cli_find_target(const struct cli *cli, const struct cli_target **target);

#endif
