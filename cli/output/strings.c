#include "output.h"

#include <stdlib.h>

void *cli_need(void *allocated)
{
    if (!allocated) {
        fputs("pmutab: error: out of memory\n", stderr);
        exit(CLI_FAILED);
    }
    return allocated;
}

char *cli_vformat(const char *format, va_list arguments)
{
    char *text = NULL;
    return cli_need(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *cli_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = cli_vformat(format, arguments);
    va_end(arguments);
    return text;
}

char *cli_record_text(const pmutab_record *record, pmutab_field field)
{
    size_t size = pmutab_record_text(record, field, NULL, 0) + 1;
    char *text = cli_need(malloc(size));
    pmutab_record_text(record, field, text, size);
    return text;
}
