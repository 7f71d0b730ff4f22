/* Parsing a command line, and describing it. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "command.h"

enum cli_request {
    CLI_REQUEST_RUN,
    CLI_REQUEST_HELP,
    CLI_REQUEST_VERSION,
    CLI_REQUEST_REFUSED, /* already reported */
};

extern const struct cli_option cli_common_options[];

/* Parses the words after argv[0] for cli->command. While that is NULL, only the common options are
 * known and the first operand ends them. */
enum cli_request cli_parse(struct cli *cli, int argc, char **argv);

/* Frees what cli_parse made and closes what the command opened. */
void cli_release(struct cli *cli);

void cli_print_overview(FILE *out, const struct cli_command *const *commands, size_t count);
void cli_print_help(FILE *out, const struct cli_command *command);

#endif
