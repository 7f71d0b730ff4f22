/* The manual pages and the shell completion are made from this layout. */
#include "options.h"

#include <stdlib.h>
#include <string.h>

enum {
    HELP_COLUMN = 24,
};

static void print_entry(FILE *out, const char *term, const char *help)
{
    int column = cli_print(out, "  %s", term);
    if (column > HELP_COLUMN - 2) {
        fputc('\n', out);
        column = 0;
    }
    fprintf(out, "%*s", HELP_COLUMN - column, "");
    cli_wrap(out, HELP_COLUMN, HELP_COLUMN, help);
}

static void print_options(FILE *out, const char *heading, const struct cli_option *options)
{
    fprintf(out, "\n%s:\n", heading);
    for (const struct cli_option *option = options; option->name; option++) {
        const char letter[] = {'-', option->letter, ',', '\0'};
        char *term = cli_format("%3s --%s%s%s", option->letter ? letter : "", option->name,
                                option->value ? " " : "", option->value ? option->value : "");
        print_entry(out, term, option->help);
        free(term);
    }
}

/* Wraps each line unless it is indented, by itself or by `margin`. */
static void print_lines(FILE *out, const char *margin, const char *text)
{
    while (*text) {
        size_t length = strcspn(text, "\n");
        char *line = cli_format("%s%.*s", margin, (int)length, text);
        if (*line == ' ')
            cli_print(out, "%s\n", line);
        else
            cli_wrap(out, 0, 0, line);
        free(line);
        text += length + (text[length] == '\n');
    }
}

void cli_print_help(FILE *out, const struct cli_command *command)
{
    fprintf(out, "usage: pmutab %s [OPTION]...%s%s\n\n", command->name,
            command->operands ? " " : "", command->operands ? command->operands : "");
    print_lines(out, "", command->description ? command->description : command->summary);
    if (command->options)
        print_options(out, "Options", command->options);
    print_options(out, "Common options", cli_common_options);
    if (command->examples) {
        fputs("\nExamples:\n", out);
        print_lines(out, "  ", command->examples);
    }
}

void cli_print_overview(FILE *out, const struct cli_command *const *commands, size_t count)
{
    fputs("usage: pmutab COMMAND [OPTION]... [OPERAND]...\n\n", out);
    print_lines(out, "",
                "Find, encode and count a CPU's performance events, and evaluate its metrics. "
                "'pmutab COMMAND --help' describes a command.");
    fputs("\nCommands:\n", out);
    for (size_t i = 0; i < count; i++)
        print_entry(out, commands[i]->name, commands[i]->summary);
    print_options(out, "Common options", cli_common_options);
    fputs("\nEnvironment:\n", out);
    print_entry(out, "PMUTAB_DB", "the default for --db");
    print_entry(out, "PERF_CPUID", "the default for --cpuid");
    print_entry(out, "COLUMNS", "the width to wrap text to");
    print_entry(out, "NO_COLOR", "turns colour off");
    fputs("\nExit status:\n", out);
    print_entry(out, "0", "success");
    print_entry(out, "1", "bad input, or a name that was not found");
    print_entry(out, "2", "bad usage");
}
