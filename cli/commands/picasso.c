/* picasso's own command line, in which `-h` is the header. */
#include "cli/commands.h"

static const struct cli_option options[] = {
    {"out", 'o', "FILE", "the SHBIN to write"},
    {"header", 'h', "FILE", "write a C header of the uniforms' registers"},
    {"no-nop", 'n', NULL, "warn where a padding nop is needed, and add none"},
    {"version", 'v', NULL, "show the version"},
    {"optimise", 'O', NULL, "remove stalls and dead code"},
    {"help", 0, NULL, "show this help; so does -?"},
    {0},
};

static vsk_status assemble(struct cli *cli)
{
    const struct vsk_load_options load = {VSK_DIALECT_PICASSO, .needs_entry = true,
                                          .as_picasso = true, .no_padding = cli_has(cli, "no-nop")};
    const char *path;
    struct vsk_shader *shader;
    struct vsk_buffer product;

    if (cli_has(cli, "version")) {
        printf("vskit %s, in place of picasso 2.7.1\n", vsk_version());
        return VSK_OK;
    }

    /* picasso gives 1 for these two, and scripts may rely on it. */
    if (!cli->operand_count || !cli_has(cli, "out")) {
        cli_usage_error(cli, cli->operand_count ? "no output file" : "no input file");
        return VSK_BAD_INPUT;
    }
    CLI_TRY(cli_load_shader_with(cli, load, &shader));
    CLI_TRY(cli_rewrite_shader(cli, &shader));
    CLI_TRY(vsk_shader_encode(shader, &product));
    CLI_TRY(cli_write_output(cli, cli_value(cli, "out"), &product));
    path = cli_value(cli, "header");
    if (!path)
        return VSK_OK;
    CLI_TRY(vsk_shader_header(shader, &product));
    return cli_write_output(cli, path, &product);
}

const struct cli_command cli_picasso_command = {
    .name = "picasso",
    .operands = "-o OUT.shbin [-h OUT.h] FILE...",
    .summary = "Stand in for devkitPro's picasso, with its options and its bytes",
    .options = {options, cli_source_options},
    .run = assemble,
};
