#include "pack/heads.h"

#include "core/text.h"
#include "pack/number.h"

struct encoding {
    struct bytes template;
    struct bytes values;
    uint32_t value_count;
};

/* Whether the reader would print this very text for some number. */
static bool is_canonical(const char *text, size_t length, uint64_t *value)
{
    if (length == 1 && pmt_is_digit(*text)) {
        *value = (uint64_t)(*text - '0');
        return true;
    }
    if (length < 3 || length > 18 || memcmp(text, "0x", 2) != 0 || text[2] == '0')
        return false;
    *value = 0;
    for (size_t at = 2; at < length; at++) {
        if (pmt_hex_value(text[at]) < 0 || pmt_lower(text[at]) != text[at])
            return false;
        *value = *value << 4 | (uint64_t)pmt_hex_value(text[at]);
    }
    return *value >= 10;
}

static void add_piece(struct bytes *template, const char *text, size_t length, bool has_value)
{
    while (length || has_value) {
        size_t size = length < PMT_TEMPLATE_PIECE_MAX ? length : PMT_TEMPLATE_PIECE_MAX;
        bool ends = size == length;
        bytes_add(template, (unsigned)(1 + 2 * size + (ends && has_value)));
        bytes_append(template, text, size);
        if (ends)
            return;
        text += size;
        length -= size;
    }
}

static void split_encoding(struct encoding *encoding, const char *text)
{
    encoding->template.count = encoding->values.count = encoding->value_count = 0;
    for (const char *at = strchr(text, '='); at; at = strchr(at, '=')) {
        const char *number = ++at;
        uint64_t value = 0;
        while (*at && *at != ',')
            at++;
        if (is_canonical(number, (size_t)(at - number), &value)) {
            add_piece(&encoding->template, text, (size_t)(number - text), true);
            number_write(&encoding->values, value, PMT_VALUE_ONE_BYTE_CODES);
            encoding->value_count++;
            text = at;
        }
    }
    add_piece(&encoding->template, text, strlen(text), false);
}

/* A variant may leave out its values if they are the last ones written for its name. */
static bool repeats_values(const struct heads *heads, size_t last_start, const struct bytes *values)
{
    return values->count == heads->values.count - last_start &&
           (!values->count ||
            memcmp(heads->values.at + last_start, values->at, values->count) == 0);
}

static void write_classes(struct heads *heads, const struct pool *classes, struct section *section)
{
    uint32_t *numbers = must_calloc(classes->count + 1, sizeof *numbers);
    for (size_t at = 0; at < classes->count; at++)
        numbers[at] = classes->items[at]->uses;
    struct ranking ranking = number_rank(numbers, classes->count);
    for (size_t at = 0; at < ranking.count; at++) {
        numbers[ranking.order[at]] = (uint32_t)at;
        memcpy(section_add_row(section), classes->items[ranking.order[at]]->bytes,
               sizeof(section_row));
    }
    for (size_t at = 0; at < heads->classes.count; at++)
        heads->classes.at[at] = numbers[heads->classes.at[at]];
    section->parameter = heads->one_byte_codes = ranking.one_byte_codes;
    free(ranking.order);
    free(numbers);
}

struct heads heads_build(const struct shelves *shelves, struct plain *plain,
                         struct section sections[PMT_SECTION_COUNT])
{
    struct heads heads = {0};
    struct encoding encoding = {0};
    struct pool sets = {0};
    struct pool classes = {0};
    size_t last_start = 0;
    for (size_t at = 0; at < shelves->variant_count; at++) {
        const struct variant *variant = &shelves->variants[at];
        section_row class = {0};
        class[PMT_CLASS_SET] = pool_add(&sets, &variant->tables, sizeof variant->tables);
        if (class[PMT_CLASS_SET] == sections[PMT_SECTION_SETS].row_count)
            section_add_row(&sections[PMT_SECTION_SETS])[PMT_SET_TABLES] = variant->tables;

        split_encoding(&encoding, field_text(variant->record, PMUTAB_FIELD_ENCODING));
        if (encoding.value_count && !repeats_values(&heads, last_start, &encoding.values)) {
            last_start = heads.values.count;
            bytes_append(&heads.values, encoding.values.at, encoding.values.count);
            class[PMT_CLASS_VALUES] = encoding.value_count;
        }
        if (variant->last)
            last_start = heads.values.count;
        class[PMT_CLASS_LAST] = variant->last;
        class[PMT_CLASS_NEW_TEXT] = variant->new_text;
        class[PMT_CLASS_TEMPLATE] = plain_add(plain, encoding.template.at, encoding.template.count);
        class[PMT_CLASS_PROFILE] = plain_add_profile(plain, variant->record);
        numbers_add(&heads.classes, pool_add(&classes, class, sizeof class));
        numbers_add(&heads.value_ends, heads.values.count);
    }
    write_classes(&heads, &classes, &sections[PMT_SECTION_CLASSES]);
    free(encoding.template.at);
    free(encoding.values.at);
    pool_free(&sets);
    pool_free(&classes);
    return heads;
}

void heads_write(const struct heads *heads, size_t variant, struct bytes *out)
{
    size_t start = variant ? heads->value_ends.at[variant - 1] : 0;
    size_t end = heads->value_ends.at[variant];
    number_write(out, heads->classes.at[variant], heads->one_byte_codes);
    if (start < end)
        bytes_append(out, heads->values.at + start, end - start);
}

void heads_free(struct heads *heads)
{
    free(heads->classes.at);
    free(heads->values.at);
    free(heads->value_ends.at);
}
