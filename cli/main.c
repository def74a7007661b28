#include <string.h>

#include "cli/commands.h"

enum {
    EXIT_OK,
    EXIT_BAD_INPUT,
    EXIT_BAD_USAGE,
};

#define COMMAND_ADDRESS(name) &cli_##name##_command,
static const struct cli_command *const commands[] = {CLI_COMMANDS(COMMAND_ADDRESS)};
static const size_t command_count = sizeof commands / sizeof *commands;

static void print_commands(FILE *stream)
{
    fputs("usage: vskit COMMAND [OPTION...] FILE...\n\n", stream);
    for (size_t i = 0; i < command_count; i++)
        if (commands[i])
            fprintf(stream, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n`vskit COMMAND --help` lists a command's options.\n", stream);
}

static vsk_status find_command(struct cli *cli, const char *name)
{
    struct vsk_suggestion suggestion = {name};

    for (size_t i = 0; i < command_count; i++) {
        if (!commands[i])
            continue;
        if (strcmp(commands[i]->name, name) == 0) {
            cli->command = commands[i];
            return VSK_OK;
        }
        vsk_suggest(&suggestion, commands[i]->name);
    }
    if (suggestion.is_close)
        return cli_usage_error(cli, "`%s` is not a command; did you mean `%s`?", name,
                               suggestion.best);
    return cli_usage_error(cli, "`%s` is not a command", name);
}

/* `argv[0]` is the command's name. */
static vsk_status run_command(struct cli *cli, const char *name, int argc, char **argv)
{
    CLI_TRY(find_command(cli, name));
    cli->context = vsk_context_create();
    if (!cli->context)
        return VSK_NO_MEMORY;
    CLI_TRY((cli->command->parse ? cli->command->parse : cli_parse_options)(cli, argc, argv));
    if (!cli->command->parse && cli_has(cli, "help")) {
        cli_print_help(cli->command, stdout);
        return VSK_OK;
    }
    return cli->command->run(cli);
}

static vsk_status dispatch(struct cli *cli, int argc, char **argv)
{
    const char *slash = argc ? strrchr(argv[0], '/') : NULL;

    if (argc && strcmp(slash ? slash + 1 : argv[0], "picasso") == 0)
        return run_command(cli, "picasso", argc, argv);
    if (argc < 2) {
        print_commands(stderr);
        return VSK_BAD_ARGUMENT;
    }
    if (strcmp(argv[1], "--version") == 0)
        printf("vskit %s\n", vsk_version());
    else if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
             strcmp(argv[1], "help") == 0)
        print_commands(stdout);
    else
        return run_command(cli, argv[1], argc - 1, argv + 1);
    return VSK_OK;
}

int main(int argc, char **argv)
{
    struct cli cli = {0};
    const vsk_status status = cli_close_files(&cli, dispatch(&cli, argc, argv));

    cli_flush_diagnostics(&cli);
    if (status != VSK_OK && status != VSK_BAD_INPUT && status != VSK_BAD_ARGUMENT)
        fprintf(stderr, "vskit: error: %s\n", vsk_status_text(status));
    cli_clean_up(&cli);
    vsk_context_destroy(cli.context);
    if (status == VSK_OK)
        return EXIT_OK;
    return status == VSK_BAD_ARGUMENT ? EXIT_BAD_USAGE : EXIT_BAD_INPUT;
}
