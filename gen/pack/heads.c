#include "pack/heads.h"

#include "pack/dictionary.h"
#include "pack/encodings.h"
#include "pack/number.h"

static void write_classes(struct heads *heads, const struct pool *classes, struct section *section)
{
    uint32_t *numbers = must_calloc(classes->count + 1, sizeof *numbers);
    for (size_t at = 0; at < classes->count; at++)
        numbers[at] = classes->items[at].uses;
    struct ranking ranking = number_rank(numbers, classes->count);
    for (size_t at = 0; at < classes->count; at++) {
        numbers[ranking.order[at]] = (uint32_t)at;
        memcpy(section_add_row(section), classes->items[ranking.order[at]].bytes,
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
    struct grammar encodings = encodings_compress(shelves);
    struct dictionary terms = dictionary_build(&encodings, &sections[PMT_SECTION_TERM_SYMBOLS],
                                               &sections[PMT_SECTION_PIECES].bytes);
    struct pool sets = {0};
    struct pool classes = {0};
    for (size_t at = 0, encoding = 0; at < shelves->variant_count; at++) {
        const struct variant *variant = &shelves->variants[at];
        section_row class = {0};
        class[PMT_CLASS_SET] = pool_add(&sets, &variant->tables, sizeof variant->tables);
        if (class[PMT_CLASS_SET] == sections[PMT_SECTION_SETS].row_count)
            section_add_row(&sections[PMT_SECTION_SETS])[PMT_SET_TABLES] = variant->tables;

        size_t start = heads.terms.count;
        if (variant->new_encoding)
            dictionary_write_entry(&terms, encoding++, &heads.terms);
        class[PMT_CLASS_TERM_BYTES] = heads.terms.count - start;
        class[PMT_CLASS_FLAGS] = (variant->last ? 0 : PMT_FLAG_MORE) |
                                 (variant->new_encoding ? PMT_FLAG_NEW_TERMS : 0) |
                                 (variant->new_text ? PMT_FLAG_NEW_TEXT : 0);
        class[PMT_CLASS_PROFILE] = plain_add_profile(plain, variant->record);
        numbers_add(&heads.classes, pool_add(&classes, class, sizeof class));
        numbers_add(&heads.term_ends, heads.terms.count);
    }
    write_classes(&heads, &classes, &sections[PMT_SECTION_CLASSES]);
    free(terms.codes);
    grammar_free(&encodings);
    pool_free(&sets);
    pool_free(&classes);
    return heads;
}

void heads_write(const struct heads *heads, size_t variant, struct bytes *out)
{
    size_t start = variant ? heads->term_ends.at[variant - 1] : 0;
    size_t end = heads->term_ends.at[variant];
    number_write(out, heads->classes.at[variant], heads->one_byte_codes);
    if (start < end)
        bytes_append(out, heads->terms.at + start, end - start);
}

void heads_free(struct heads *heads)
{
    free(heads->classes.at);
    free(heads->terms.at);
    free(heads->term_ends.at);
}
