#include "cli/commands.h"

static const struct cli_option options[] = {
    {"profile", 0, "NAME",
     "take the instruction from pica200, vs_1_1 or vs_2_0 (default: the first that has it)"},
    {"reference", 0, "rules|instructions", "write a whole reference, in Markdown"},
    {"output", 'o', "FILE", "the text to write (default: standard output)"},
    {0},
};

static vsk_status explain(struct cli *cli)
{
    struct vsk_buffer text;

    if (cli->operand_count + cli_has(cli, "reference") > 1)
        return cli_usage_error(cli, "give one name, or `--reference`");
    CLI_TRY(cli_configure(cli));
    if (cli->operand_count)
        CLI_TRY(vsk_explain(cli->context, cli->operands[0], cli_value(cli, "profile"), &text));
    else
        CLI_TRY(
            vsk_write_reference(cli->context, cli_choice(cli, "reference", VSK_RULE_LIST), &text));
    return cli_write_output(cli, cli_has(cli, "output") ? cli_value(cli, "output") : "-", &text);
}

const struct cli_command cli_explain_command = {
    .name = "explain",
    .operands = "[NAME]",
    .summary = "Describe a rule or an instruction, or list the rules",
    .options = {options, cli_check_options},
    .run = explain,
};
