#include "options.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum {
    OPTION_DB,
    OPTION_SYSROOT,
    OPTION_ARCH,
    OPTION_CPUID,
    OPTION_TABLE,
    OPTION_JSON,
    OPTION_HELP,
    OPTION_VERSION,
    COMMON_COUNT,
};

/* What getopt_long returns besides letters. */
enum {
    CODE_OPERAND = 1,
    CODE_FIRST_OPTION = 256,
};

const struct cli_option cli_common_options[] = {
    [OPTION_DB] = {"db", 0, "FILE", "read this image instead of the built-in one"},
    [OPTION_SYSROOT] = {"sysroot", 0, "DIR", "describe the machine whose sys and proc are in DIR"},
    [OPTION_ARCH] = {"arch", 0, "ARCH", "answer for this architecture, such as x86 or arm64"},
    [OPTION_CPUID] = {"cpuid", 0, "ID", "answer for this CPU, such as GenuineIntel-6-55-4"},
    [OPTION_TABLE] = {"table", 0, "NAME", "use this table, such as x86/skylakex"},
    [OPTION_JSON] = {"json", 0, NULL, "print one JSON object a line"},
    [OPTION_HELP] = {"help", 'h', NULL, "show this help"},
    [OPTION_VERSION] = {"version", 0, NULL, "show the version"},
    {0},
};

/* The common options and then the command's own, as getopt_long wants them. */
struct grammar {
    int count;
    struct option *names;
    char *letters;
};

static const struct cli_option *option_at(const struct cli *cli, int index)
{
    return index < COMMON_COUNT ? &cli_common_options[index]
                                : &cli->command->options[index - COMMON_COUNT];
}

static struct grammar make_grammar(const struct cli *cli)
{
    struct grammar grammar = {.count = COMMON_COUNT};
    while (cli->command && cli->command->options && option_at(cli, grammar.count)->name)
        grammar.count++;
    grammar.names = cli_need(calloc(grammar.count + 1, sizeof *grammar.names));
    grammar.letters = cli_need(calloc(grammar.count + 2, 2));

    char *end =
        stpcpy(grammar.letters, !cli->command || cli->command->stops_at_operand ? "+:" : "-:");
    for (int i = 0; i < grammar.count; i++) {
        const struct cli_option *option = option_at(cli, i);
        grammar.names[i] =
            (struct option){option->name, option->value ? required_argument : no_argument, NULL,
                            CODE_FIRST_OPTION + i};
        if (option->letter)
            *end++ = option->letter;
        if (option->letter && option->value)
            *end++ = ':';
    }
    return grammar;
}

/* The index of the option that getopt_long means, or -1. */
static int option_index(const struct cli *cli, const struct grammar *grammar, int code)
{
    if (code >= CODE_FIRST_OPTION)
        return code - CODE_FIRST_OPTION;
    for (int i = 0; code && i < grammar->count; i++)
        if (option_at(cli, i)->letter == code)
            return i;
    return -1;
}

static enum cli_request refuse(const struct cli *cli, const struct grammar *grammar, int code,
                               const char *word)
{
    int index = option_index(cli, grammar, optopt);
    if (index >= 0)
        cli_usage_error(cli, "--%s %s", option_at(cli, index)->name,
                        code == ':' ? "needs a value" : "takes no value");
    else if (optopt)
        cli_usage_error(cli, "unknown option '-%c'", optopt);
    else
        cli_usage_error(cli, "unknown or ambiguous option '%s'", word);
    return CLI_REQUEST_REFUSED;
}

static enum cli_request take_option(struct cli *cli, int index, const char *value)
{
    const char **settings[] = {[OPTION_DB] = &cli->db_path,
                               [OPTION_SYSROOT] = &cli->sysroot,
                               [OPTION_ARCH] = &cli->arch,
                               [OPTION_CPUID] = &cli->cpuid,
                               [OPTION_TABLE] = &cli->table};
    if (index == OPTION_HELP)
        return CLI_REQUEST_HELP;
    if (index == OPTION_VERSION)
        return CLI_REQUEST_VERSION;
    if (index == OPTION_JSON)
        cli->json = true;
    else if (index < COMMON_COUNT)
        *settings[index] = value;
    else {
        cli->given = cli_need(reallocarray(cli->given, cli->given_count + 1, sizeof *cli->given));
        cli->given[cli->given_count++] = (struct cli_given){index - COMMON_COUNT, value};
    }
    return CLI_REQUEST_RUN;
}

enum cli_request cli_parse(struct cli *cli, int argc, char **argv)
{
    struct grammar grammar = make_grammar(cli);
    enum cli_request request = CLI_REQUEST_RUN;
    free(cli->operands);
    cli->operands = cli_need(calloc(argc + 1, sizeof *cli->operands));
    cli->operand_count = 0;

    optind = 0; /* starts afresh, in glibc and in musl */
    while (request == CLI_REQUEST_RUN) {
        int code = getopt_long(argc, argv, grammar.letters, grammar.names, NULL);
        if (code == -1)
            break;
        int index = option_index(cli, &grammar, code);
        if (code == CODE_OPERAND)
            cli->operands[cli->operand_count++] = optarg;
        else if (index < 0)
            request = refuse(cli, &grammar, code, argv[optind - 1]);
        else
            request = take_option(cli, index, option_at(cli, index)->value ? optarg : "");
    }
    while (optind < argc)
        cli->operands[cli->operand_count++] = argv[optind++];
    free(grammar.names);
    free(grammar.letters);
    return request;
}

const char *cli_value(const struct cli *cli, int option)
{
    for (int i = cli->given_count - 1; i >= 0; i--)
        if (cli->given[i].option == option)
            return cli->given[i].value;
    return NULL;
}

bool cli_integer_value(const struct cli *cli, int option, long long least, long long most,
                       long long *value)
{
    const char *text = cli_value(cli, option);
    if (!text)
        return true;
    char *end = NULL;
    errno = 0;
    long long number = strtoll(text, &end, 10);
    if (errno || end == text || *end || number < least || number > most) {
        cli_usage_error(cli, "--%s needs a whole number from %lld to %lld, not '%s'",
                        cli->command->options[option].name, least, most, text);
        return false;
    }
    *value = number;
    return true;
}

int cli_usage_error(const struct cli *cli, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = cli_vformat(format, arguments);
    va_end(arguments);
    cli_fail("%s", text);
    free(text);
    fprintf(stderr, "Try 'pmutab %s%s--help'.\n", cli->command ? cli->command->name : "",
            cli->command ? " " : "");
    return CLI_USAGE;
}
