/* An image as C source. Compilers read a string literal many times faster than a list of numbers.
 */
#include "pack/pack.h"

#include "core/text.h"

enum {
    LINE_BYTES = 1024
};

/* '?' could start a trigraph. */
static bool stands_for_itself(unsigned char byte)
{
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '?';
}

void pack_write_c(FILE *out, const char *symbol, const unsigned char *image, size_t size)
{
    fprintf(out,
            "/* A table image, written by pmutab-gen. */\n"
            "#include <stddef.h>\n\n"
            "#pragma GCC diagnostic push\n"
            "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n"
            "extern const unsigned char %s[];\n"
            "extern const size_t %s_size;\n"
            "const size_t %s_size = %zu;\n"
            "const unsigned char %s[] =",
            symbol, symbol, symbol, size, symbol);
    for (size_t at = 0; at < size;) {
        char line[4 * LINE_BYTES];
        size_t length = 0;
        for (size_t end = size - at > LINE_BYTES ? at + LINE_BYTES : size; at < end; at++) {
            unsigned char byte = image[at];
            if (stands_for_itself(byte)) {
                line[length++] = (char)byte;
                continue;
            }
            bool all_digits = at + 1 < end && pmt_is_digit((char)image[at + 1]);
            line[length++] = '\\';
            for (int shift = 6; shift >= 0; shift -= 3)
                if (all_digits || byte >> shift || !shift)
                    line[length++] = (char)('0' + (byte >> shift & 7));
        }
        fprintf(out, "\n\"%.*s\"", (int)length, line);
    }
    fputs(";\n#pragma GCC diagnostic pop\n", out);
}
