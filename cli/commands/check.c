#include "cli/commands.h"

static vsk_status check(struct cli *cli)
{
    struct vsk_shader *shader;

    return cli_load_shader(cli, &shader);
}

const struct cli_command cli_check_command = {
    .name = "check",
    .operands = "FILE...",
    .summary = "Check a shader against every rule, and write nothing",
    .options = {cli_source_options},
    .hazards_fail = true,
    .run = check,
};
