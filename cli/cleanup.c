#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

struct cli_cleanup {
    struct cli_cleanup *next;
    void (*release)(void *);
    void *object;
};

vsk_status cli_defer(struct cli *cli, void (*release)(void *), void *object)
{
    struct cli_cleanup *cleanup = malloc(sizeof *cleanup);

    if (!cleanup) {
        release(object);
        return VSK_NO_MEMORY;
    }
    *cleanup = (struct cli_cleanup){cli->cleanups, release, object};
    cli->cleanups = cleanup;
    return VSK_OK;
}

vsk_status cli_alloc(struct cli *cli, size_t count, size_t size, void *pointer)
{
    void *memory = calloc(count ? count : 1, size);

    memcpy(pointer, &memory, sizeof memory);
    return memory ? cli_defer(cli, free, memory) : VSK_NO_MEMORY;
}

void cli_clean_up(struct cli *cli)
{
    while (cli->cleanups) {
        struct cli_cleanup *cleanup = cli->cleanups;

        cli->cleanups = cleanup->next;
        cleanup->release(cleanup->object);
        free(cleanup);
    }
}
