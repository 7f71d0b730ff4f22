#include "output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    CONTEXT_BYTES = 60, /* of a long subject, on each side of the word at fault */
};

static void print_diagnostic(enum cli_style style, const char *severity, const char *format,
                             va_list arguments)
{
    char *text = cli_vformat(format, arguments);
    fflush(stdout); /* keeps the order when both streams go to one place */
    fputs("pmutab: ", stderr);
    cli_style(stderr, style);
    fprintf(stderr, "%s:", severity);
    cli_style(stderr, CLI_PLAIN);
    cli_print(stderr, " %s\n", text);
    free(text);
}

int cli_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_diagnostic(CLI_RED, "error", format, arguments);
    va_end(arguments);
    return CLI_FAILED;
}

void cli_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_diagnostic(CLI_YELLOW, "warning", format, arguments);
    va_end(arguments);
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static void print_caret(const char *subject, size_t position, size_t length)
{
    size_t before = smaller(position, CONTEXT_BYTES);
    const char *word = subject + position;
    size_t rest = strlen(word);
    length = smaller(smaller(length, rest), CONTEXT_BYTES);
    size_t shown = smaller(rest, length + CONTEXT_BYTES);

    int column =
        cli_print(stderr, "  %s%.*s", before < position ? "..." : "", (int)before, word - before);
    cli_print(stderr, "%.*s%s\n", (int)shown, word, shown < rest ? "..." : "");
    fprintf(stderr, "%*s", column, "");
    cli_style(stderr, CLI_GREEN);
    fputc('^', stderr);
    for (int left = cli_columns(word, length); left > 1; left--)
        fputc('~', stderr);
    cli_style(stderr, CLI_PLAIN);
    fputc('\n', stderr);
}

int cli_report(const pmutab_error *error, const char *subject)
{
    cli_fail("%s", error->message);
    if (subject && error->length && error->position <= strlen(subject))
        print_caret(subject, error->position, error->length);
    return CLI_FAILED;
}

int cli_report_file(const pmutab_error *error, const char *path)
{
    if (!path || strstr(error->message, path))
        return cli_report(error, NULL);
    return cli_fail("%s: %s", path, error->message);
}

int cli_close_output(FILE *out, const char *name)
{
    bool failed_before = ferror(out);
    /* stdout and stderr stay open for later diagnostics. */
    if ((out == stdout || out == stderr ? fflush(out) : fclose(out)) != 0)
        return cli_fail("cannot write to %s: %s", name, strerror(errno));
    return failed_before ? cli_fail("cannot write to %s", name) : CLI_OK;
}
