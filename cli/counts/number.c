#include "counts/reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    NUMBER_MAX = 64, /* bytes */
};

static const char digits[] = "0123456789";

/* The length of a mark that is followed by exactly three digits, or 0. */
static size_t thousands_mark(const char *text)
{
    static const char *const marks[] = {",", ".", "'", " ", "\u00a0", "\u202f", "\u2019"};
    for (size_t i = 0; *text && i < sizeof marks / sizeof *marks; i++) {
        size_t length = strlen(marks[i]);
        if (strncmp(text, marks[i], length) == 0 && strspn(text + length, digits) == 3)
            return length;
    }
    return 0;
}

enum counts_number counts_parse_number(const char *text, double *value)
{
    char plain[NUMBER_MAX + 1];
    char *end = plain;
    if (strnlen(text, sizeof plain) == sizeof plain)
        return COUNTS_NOT_A_NUMBER;
    if (*text == '-' || *text == '+')
        *end++ = *text++;
    size_t leading = strspn(text, digits);
    const char *rest = text + leading;
    end = mempcpy(end, text, leading);

    const char *mark = rest;
    size_t mark_length = leading >= 1 && leading <= 3 && *text != '0' ? thousands_mark(mark) : 0;
    bool may_be_decimal = mark_length && (*mark == ',' || *mark == '.');
    bool ambiguous = may_be_decimal && !mark[4];
    if (ambiguous || (may_be_decimal && (mark[4] == 'e' || mark[4] == 'E')))
        mark_length = 0;
    while (mark_length && thousands_mark(rest) && strncmp(rest, mark, mark_length) == 0) {
        end = mempcpy(end, rest + mark_length, 3);
        rest += mark_length + 3;
    }
    if ((*rest == ',' || *rest == '.') && !(mark_length && *rest == *mark)) {
        *end++ = '.';
        rest++;
    }
    stpcpy(end, rest);
    if (rest[strspn(rest, "0123456789eE+-")])
        return COUNTS_NOT_A_NUMBER;
    *value = strtod(plain, &end);
    if (end == plain || *end || !isfinite(*value))
        return COUNTS_NOT_A_NUMBER;
    return ambiguous ? COUNTS_AMBIGUOUS_NUMBER : COUNTS_NUMBER;
}

enum counts_number counts_parse_value(const char *text, bool dot_is_decimal, struct counts_row *row)
{
    row->status = strcasecmp(text, "<not counted>") == 0     ? COUNT_NOT_COUNTED
                  : strcasecmp(text, "<not supported>") == 0 ? COUNT_NOT_SUPPORTED
                                                             : COUNT_COUNTED;
    if (row->status != COUNT_COUNTED)
        return COUNTS_NUMBER;
    enum counts_number kind = counts_parse_number(text, &row->printed);
    return kind == COUNTS_AMBIGUOUS_NUMBER && dot_is_decimal && strchr(text, '.') ? COUNTS_NUMBER
                                                                                  : kind;
}

enum counts_verdict counts_refuse_value(const struct counts_reader *reader, enum counts_number kind,
                                        const char *text, const char *event)
{
    if (kind == COUNTS_NOT_A_NUMBER)
        return counts_refuse(reader, "the count '%.40s' of '%.200s' is not a number", text, event);
    return counts_refuse(reader,
                         "in the count '%s' of '%.200s', the mark may be a decimal %s or set off "
                         "thousands; save the numbers without marks for thousands",
                         text, event, strchr(text, ',') ? "comma" : "point");
}
