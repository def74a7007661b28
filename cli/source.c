#include "cli/source.h"

const struct cli_option cli_print_options[] = {
    {"output", 'o', "FILE", "the source to write (default: standard output)"},
    {"syntax", 0, "auto|vendor|picasso", "the dialect to write a PICA200 shader in"},
    {"listing", 0, "FILE", "also write each address and word, and the use of each limit"},
    {0},
};

vsk_status cli_print_source(struct cli *cli, const struct vsk_shader *shader, bool expand_macros)
{
    const struct vsk_print_options options = {cli_choice(cli, "syntax", VSK_DIALECT_AUTO),
                                              expand_macros};
    struct vsk_buffer text;

    CLI_TRY(vsk_shader_print(shader, &options, &text));
    CLI_TRY(cli_write_output(cli, cli_has(cli, "output") ? cli_value(cli, "output") : "-", &text));
    if (!cli_has(cli, "listing"))
        return VSK_OK;
    CLI_TRY(vsk_shader_listing(shader, &text));
    return cli_write_output(cli, cli_value(cli, "listing"), &text);
}
