#include "cli/targets/target.h"

#include <string.h>

static bool takes(const struct cli_target *target, const char *name)
{
    for (const struct cli_option *option = target ? target->options : NULL; option && option->name;
         option++)
        if (strcmp(option->name, name) == 0)
            return true;
    return false;
}

vsk_status cli_find_target(const struct cli *cli, const struct cli_target **target)
{
    const struct cli_target *const targets[] = {&cli_sh4_target, &cli_3do_target};
    const size_t count = sizeof targets / sizeof *targets;
    const char *name = cli_value(cli, "target");

    *target = NULL;
    for (size_t i = 0; name && i < count; i++)
        if (strcasecmp(targets[i]->name, name) == 0)
            *target = targets[i];
    for (size_t given = 0; given < cli->given_count; given++) {
        const char *option = cli->given[given].option->name;

        for (size_t i = 0; i < count; i++)
            if (takes(targets[i], option) && !takes(*target, option))
                return cli_usage_error(cli, "--%s needs --target %s", option, targets[i]->name);
    }
    return VSK_OK;
}
