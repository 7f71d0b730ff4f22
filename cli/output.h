/* Writing for people and for programs. Text from a file or from the user goes through these, so
 * that it cannot drive a terminal or a spreadsheet. Running out of memory ends the program. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include <pmutab.h>

#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>

#define CLI_PRINTF(format_index, first_index)                                                      \
    __attribute__((format(printf, format_index, first_index)))

enum {
    CLI_OK = 0,
    CLI_FAILED = 1, /* bad input, or not found */
    CLI_USAGE = 2,
};

/* Memory */

/* Returns its argument, the result of an allocation, or ends the program if that is NULL. */
void *cli_need(void *allocated) __attribute__((returns_nonnull));

/* The caller frees each of these. An absent field is "". */
char *cli_format(const char *format, ...) CLI_PRINTF(1, 2);
char *cli_vformat(const char *format, va_list arguments) CLI_PRINTF(1, 0);
char *cli_record_text(const pmutab_record *record, pmutab_field field);

/* Terminals */

enum cli_style {
    CLI_PLAIN,
    CLI_BOLD,
    CLI_DIM,
    CLI_RED,
    CLI_GREEN,
    CLI_YELLOW,
};

/* fprintf that shows control characters and malformed UTF-8 as \xNN. Only a newline that ends the
 * format is written as it is. Returns the columns used. */
int cli_print(FILE *out, const char *format, ...) CLI_PRINTF(2, 3);

/* The columns that cli_print would use for the text. */
int cli_columns(const char *text, size_t length);

/* Does nothing unless `out` is a terminal that shows colour and NO_COLOR is unset or empty. */
void cli_style(FILE *out, enum cli_style style);

/* COLUMNS, else the terminal's width, else 80. */
int cli_width(FILE *out);

/* Prints words from `column`, where the cursor is, folding at cli_width to lines that start at
 * `indent`, and ends the line. */
void cli_wrap(FILE *out, int column, int indent, const char *text);

/* Diagnostics, on stderr. Those that return a status return CLI_FAILED. */

int cli_fail(const char *format, ...) CLI_PRINTF(1, 2);
void cli_warn(const char *format, ...) CLI_PRINTF(1, 2);

/* `subject` is the string that the failed call was given, shown with a caret under the word at
 * fault; or NULL. */
int cli_report(const pmutab_error *error, const char *subject);

/* Puts the path, which may be NULL, before a message that does not name it. */
int cli_report_file(const pmutab_error *error, const char *path);

/* Programs */

/* Prints one object on a line, and releases it. */
void cli_json_line(FILE *out, json_t *object);

/* A string with malformed UTF-8 replaced; null for NULL. */
json_t *cli_json_text(const char *text);

/* Null unless it is finite. */
json_t *cli_json_number(double number);

/* Takes over the value. */
void cli_json_set(json_t *object, const char *key, json_t *value);
void cli_json_append(json_t *array, json_t *value);

/* Leaves the key out if the text is NULL or empty. */
void cli_json_set_text(json_t *object, const char *key, const char *text);

/* Prints text as one CSV field, quoted if need be, and after a ' if a spreadsheet would take it
 * for a formula. Print numbers directly. */
void cli_csv_field(FILE *out, const char *text, const char *separator);

/* Closes a file, and reports any write to it that failed. main does this for stdout. */
int cli_close_output(FILE *out, const char *name);

#endif
