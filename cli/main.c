#include "options.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

static const struct cli_command *const commands[] = {
    &cli_info_command,   &cli_list_command,     &cli_show_command,   &cli_encode_command,
    &cli_decode_command, &cli_eval_command,     &cli_stat_command,   &cli_dump_command,
    &cli_diff_command,   &cli_snapshot_command, &cli_verify_command,
};

enum {
    COMMAND_COUNT = sizeof commands / sizeof(const struct cli_command *),
};

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static enum cli_request choose_command(struct cli *cli, const char *name)
{
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        if (strcmp(commands[i]->name, name) == 0)
            cli->command = commands[i];
    if (cli->command)
        return CLI_REQUEST_RUN;
    cli_usage_error(cli, "unknown command '%s'", name);
    return CLI_REQUEST_REFUSED;
}

static enum cli_request read_command_line(struct cli *cli, int argc, char **argv)
{
    enum cli_request request = cli_parse(cli, argc, argv);
    if (request != CLI_REQUEST_RUN)
        return request;
    int count = cli->operand_count;
    char **words = argv + argc - count;
    if (count == 0) {
        cli_print_overview(stderr, commands, COMMAND_COUNT);
        return CLI_REQUEST_REFUSED;
    }
    if (strcmp(words[0], "help") == 0) {
        bool refused = count > 1 && choose_command(cli, words[1]) == CLI_REQUEST_REFUSED;
        return refused ? CLI_REQUEST_REFUSED : CLI_REQUEST_HELP;
    }
    request = choose_command(cli, words[0]);
    return request == CLI_REQUEST_RUN ? cli_parse(cli, count, words) : request;
}

static int run_command(struct cli *cli)
{
    if (cli->operand_count && !cli->command->operands)
        return cli_usage_error(cli, "unexpected operand '%s'", cli->operands[0]);
    if (!cli->cpuid && !cli->table) {
        cli->cpuid = setting("PERF_CPUID");
        cli->cpuid_is_from_environment = cli->cpuid != NULL;
    }
    return cli->command->run(cli);
}

static int serve(struct cli *cli, enum cli_request request)
{
    switch (request) {
    case CLI_REQUEST_RUN:
        return run_command(cli);
    case CLI_REQUEST_HELP:
        if (cli->command)
            cli_print_help(stdout, cli->command);
        else
            cli_print_overview(stdout, commands, COMMAND_COUNT);
        return CLI_OK;
    case CLI_REQUEST_VERSION:
        puts("pmutab " PMUTAB_VERSION);
        return CLI_OK;
    default:
        return CLI_USAGE;
    }
}

int main(int argc, char **argv)
{
    /* The tables are UTF-8 whatever the user's locale is. Numbers keep the C locale's form. */
    setlocale(LC_CTYPE, "C.UTF-8");
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);

    struct cli cli = {.db_path = setting("PMUTAB_DB")};
    int status = serve(&cli, read_command_line(&cli, argc, argv));
    cli_release(&cli);
    int written = cli_close_output(stdout, "standard output");
    return status ? status : written;
}
