#include "compile.h"
#include "import/import.h"
#include "jevents/jevents.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"compile", compile_command, "pack event trees into a table image or C source"},
    {"check", check_command, "report the faults in event trees"},
    {"import", import_command, "turn Intel's or Arm's own files into an event tree"},
    {"jevents", jevents_command, "write C source that replaces perf's own event tables"},
};

enum {
    COMMAND_COUNT = sizeof commands / sizeof *commands,
    BAD_USAGE = 2
};

static void print_help(FILE *out)
{
    fputs("usage: pmutab-gen COMMAND [ARGUMENT...]\n\n"
          "Check CPU vendors' event files and pack them into a table image for pmutab.\n"
          "The exit status is 0 for success, 1 for bad input and 2 for bad usage.\n\n"
          "Commands:\n",
          out);
    for (size_t at = 0; at < COMMAND_COUNT; at++)
        fprintf(out, "  %-9s %s\n", commands[at].name, commands[at].summary);
    fputs("\nOptions:\n"
          "  -h, --help     show this help; after a command, show that command's\n"
          "      --version  show the release\n",
          out);
}

static int dispatch(int argc, char **argv)
{
    const char *word = argc > 1 ? argv[1] : "";
    for (size_t at = 0; at < COMMAND_COUNT; at++)
        if (strcmp(word, commands[at].name) == 0)
            return commands[at].run(argc - 1, argv + 1);
    if (strcmp(word, "--version") == 0) {
        puts("pmutab-gen " PMUTAB_VERSION);
        return EXIT_SUCCESS;
    }
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (argc > 1)
        fprintf(stderr, "pmutab-gen: error: unknown command '%s'\n", word);
    print_help(stderr);
    return BAD_USAGE;
}

int main(int argc, char **argv)
{
    int status = dispatch(argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    perror("pmutab-gen: error: cannot write to stdout");
    return EXIT_FAILURE;
}
