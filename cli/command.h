/* What a command declares, and what it is given when it runs. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "output.h"

#include <pmutab.h>

struct cli;

/* A command's own option. It is known by its index in the command's array. */
struct cli_option {
    const char *name;  /* without the dashes; NULL ends the array */
    char letter;       /* 0 if it has no short form */
    const char *value; /* its argument as --help shows it, such as "FILE"; NULL if it takes none */
    const char *help;  /* a lower-case phrase; --help wraps it */
};

/* --help and the manual page are made from these texts. */
struct cli_command {
    const char *name;
    const char *summary;     /* a lower-case phrase of at most 60 characters */
    const char *operands;    /* such as "EVENT..."; NULL if it takes none, which is then enforced */
    const char *description; /* a line for each paragraph; one that starts with a space is kept */
    const char *examples;    /* lines, or NULL */
    const struct cli_option *options; /* besides the common ones; may be NULL */
    bool stops_at_operand;            /* later words are operands, even if they start with '-' */
    int (*run)(struct cli *cli);      /* returns the exit status */
};

struct cli_given {
    int option;
    const char *value; /* "" if it takes none */
};

struct cli {
    const struct cli_command *command;
    char **operands; /* followed by NULL */
    int operand_count;
    struct cli_given *given; /* the command's own options, in the order typed */
    int given_count;

    /* The common options; NULL when absent. */
    const char *db_path; /* --db, else PMUTAB_DB */
    const char *sysroot;
    const char *arch;
    const char *cpuid; /* --cpuid, else PERF_CPUID */
    const char *table;
    bool json;
    bool cpuid_is_from_environment;

    pmutab_db *db; /* through cli_db and cli_machine */
    pmutab_machine *machine;
};

/* The option's last value, "" if it takes none, or NULL if it was not given. */
const char *cli_value(const struct cli *cli, int option);

/* Stores the option's value if it was given. False after reporting a usage error. */
bool cli_integer_value(const struct cli *cli, int option, long long least, long long most,
                       long long *value);

/* Prints the message and where to find help. Returns CLI_USAGE. */
int cli_usage_error(const struct cli *cli, const char *format, ...) CLI_PRINTF(2, 3);

/* What the common options select, opened on first use and closed after the command returns.
 * NULL once the failure has been reported: return CLI_FAILED.
 * A command that needs the running machine's PMUs first sets an absent sysroot to "/". */
const pmutab_db *cli_db(struct cli *cli);
const pmutab_machine *cli_machine(struct cli *cli);

/* Each is defined in the file of its name. */
extern const struct cli_command cli_info_command, cli_list_command, cli_show_command,
    cli_dump_command, cli_encode_command, cli_decode_command, cli_eval_command, cli_stat_command,
    cli_diff_command, cli_snapshot_command, cli_verify_command;

#endif
