/* Decompressing names, encodings and text. */
#include "core/image.h"
#include "core/text.h"

/* A symbol stands for a piece: literal bytes, or a phrase of further symbols. */
struct piece {
    const unsigned char *start;
    size_t length; /* 0 if the symbol is damaged */
    bool literal;
};

struct span {
    const unsigned char *at;
    const unsigned char *end;
};

/* Sound text spends at most two symbols on a byte, and a field may repeat another. */
enum {
    TEXT_STEPS_MAX = 2 * (PMT_TEXT_FIELDS + 1) * (PMT_TEXT_MAX + 1),
    WIDE_COPY = 32
};

static inline struct piece read_piece(const pmutab_db *db, enum pmt_section_id symbols,
                                      const unsigned char **at)
{
    const struct pmt_section *pieces = &db->sections[PMT_SECTION_PIECES];
    uint32_t singles = db->sections[symbols].parameter;
    bool present = **at;
    uint32_t symbol = (uint32_t)pmt_read_number(at, singles);
    uint32_t grouped = symbol < singles ? 0 : symbol - singles;
    uint32_t row = symbol - grouped + grouped / PMT_SYMBOL_GROUP;
    uint64_t length = pmt_cell(db, symbols, row, PMT_SYMBOL_LENGTH);
    uint64_t offset = pmt_cell(db, symbols, row, PMT_SYMBOL_OFFSET);
    offset += grouped % PMT_SYMBOL_GROUP * length;
    if (__builtin_expect(!present || offset + length > pieces->size, 0))
        return (struct piece){pieces->bytes, 0, true};
    return (struct piece){pieces->bytes + offset, (size_t)length,
                          pmt_cell(db, symbols, row, PMT_SYMBOL_LITERAL) != 0};
}

/* Both sides must have WIDE_COPY bytes to spare. A fixed size spares short pieces a branch. */
static inline void copy_wide(char *to, const unsigned char *from, size_t length)
{
    memcpy(to, from, WIDE_COPY);
    if (__builtin_expect(length > WIDE_COPY, 0))
        memcpy(to, from, length);
}

size_t pmt_expand_name(const pmutab_db *db, uint32_t *offset, char name[PMT_NAME_BUFFER])
{
    struct span stack[PMT_PHRASE_DEPTH_MAX];
    struct span span = {pmt_string_bytes(db, *offset), NULL};
    size_t depth = 0;
    size_t length = 0;
    name[0] = '\0';
    while (depth || *span.at) {
        struct piece piece = read_piece(db, PMT_SECTION_NAME_SYMBOLS, &span.at);
        if (!piece.literal && piece.length && depth < PMT_PHRASE_DEPTH_MAX) {
            stack[depth++] = span;
            span = (struct span){piece.start, piece.start + piece.length};
            continue;
        }
        if (!piece.literal || !piece.length || piece.length > PMT_NAME_MAX - length) {
            name[0] = '\0';
            return 0;
        }
        copy_wide(name + length, piece.start, piece.length);
        length += piece.length;
        while (depth && span.at >= span.end)
            span = stack[--depth];
    }
    name[length] = '\0';
    *offset = pmt_string_offset(db, span.at) + 1;
    return length;
}

/* Writes a number as perf does: below 10 in decimal, else in hex. Uses up to 18 bytes. */
static inline size_t write_value(char *out, uint64_t value)
{
    static const char digits[] = "0123456789abcdef";
    out[0] = '0';
    out[1] = 'x';
    size_t start = value < 10 ? 0 : 2;
    if (value <= 0xff) {
        size_t two = value > 0xf;
        out[start] = digits[value >> 4];
        out[start + two] = digits[value & 0xf];
        return start + two + 1;
    }
    size_t length = start + (size_t)(67 - __builtin_clzll(value)) / 4;
    for (size_t at = length; at-- > start; value >>= 4)
        out[at] = digits[value & 0xf];
    return length;
}

/* Fills in the record's template. Gives SIZE_MAX if that takes more than `room` bytes; WIDE_COPY
 * bytes more must be writable. */
static inline size_t fill_template(const pmutab_record *record, char *out, size_t room)
{
    const pmutab_db *db = record->db;
    const unsigned char *end = pmt_string_bytes(db, UINT64_MAX);
    const unsigned char *piece = pmt_string_bytes(db, pmt_class_cell(record, PMT_CLASS_TEMPLATE));
    const unsigned char *values = pmt_string_bytes(db, record->opaque[PMT_AT_VALUES]);
    size_t length = 0;
    while (*piece) {
        size_t header = *piece++ - 1U;
        size_t size = header / 2;
        if (!header || size > room - length || (ptrdiff_t)size > end - piece)
            return SIZE_MAX;
        copy_wide(out + length, piece, size);
        piece += size;
        length += size;
        if (header % 2)
            length += write_value(out + length, pmt_read_number(&values, PMT_VALUE_ONE_BYTE_CODES));
        if (length > room)
            return SIZE_MAX;
    }
    out[length] = '\0';
    return length;
}

size_t pmt_expand_encoding(const pmutab_record *record, char *buffer, size_t size)
{
    if (size > WIDE_COPY) {
        size_t room = size - WIDE_COPY;
        size_t length =
            fill_template(record, buffer, room < PMT_ENCODING_MAX ? room : PMT_ENCODING_MAX);
        if (length != SIZE_MAX)
            return length;
    }
    char whole[PMT_ENCODING_MAX + WIDE_COPY];
    size_t length = fill_template(record, whole, PMT_ENCODING_MAX);
    return length == SIZE_MAX ? length : pmt_copy_text(buffer, size, whole, length);
}

struct text_reader {
    const pmutab_record *record;
    const unsigned char *entry;
    char *buffer;
    size_t size;
    size_t length;
    size_t steps;
};

static void append_text(struct text_reader *reader, const void *text, size_t length)
{
    if (reader->length < reader->size) {
        size_t room = reader->size - reader->length;
        memcpy(reader->buffer + reader->length, text, length < room ? length : room);
    }
    reader->length += length;
}

static void append_name(struct text_reader *reader, bool upper)
{
    char name[PMT_NAME_BUFFER];
    uint32_t offset = reader->record->opaque[PMT_AT_NAME];
    size_t length = pmt_expand_name(reader->record->db, &offset, name);
    for (size_t at = 0; upper && at < length; at++)
        if (name[at] >= 'a' && name[at] <= 'z')
            name[at] = (char)(name[at] - 'a' + 'A');
    append_text(reader, name, length);
}

static bool read_text_field(struct text_reader *reader, pmutab_field field);

static bool append_literal(struct text_reader *reader, pmutab_field field, struct piece piece,
                           bool after_word)
{
    unsigned char first = piece.start[0];
    if (first == PMT_MARK_DESC)
        return field == PMUTAB_FIELD_LONG_DESC && read_text_field(reader, PMUTAB_FIELD_DESC);
    if (first == PMT_MARK_NAME || first == PMT_MARK_UPPER_NAME) {
        append_name(reader, first == PMT_MARK_UPPER_NAME);
    } else {
        if (after_word && pmt_is_word_byte(first))
            append_text(reader, " ", 1);
        append_text(reader, piece.start, piece.length);
    }
    return reader->length <= PMT_TEXT_MAX;
}

static bool read_text_field(struct text_reader *reader, pmutab_field field)
{
    int ahead = pmt_text_place(field) - pmt_first_text_place(pmutab_record_kind(reader->record));
    struct span stack[PMT_PHRASE_DEPTH_MAX];
    struct span span = {reader->entry, NULL};
    size_t depth = 0;
    bool after_word = false;
    while (ahead >= 0 && (depth || *span.at)) {
        struct piece piece = read_piece(reader->record->db, PMT_SECTION_TEXT_SYMBOLS, &span.at);
        if (!piece.length || ++reader->steps > TEXT_STEPS_MAX)
            return false;
        if (!piece.literal) {
            if (depth == PMT_PHRASE_DEPTH_MAX)
                return false;
            stack[depth++] = span;
            span = (struct span){piece.start, piece.start + piece.length};
            continue;
        }
        if (piece.start[0] == PMT_MARK_NEXT_FIELD) {
            ahead--;
        } else if (ahead == 0) {
            if (!append_literal(reader, field, piece, after_word))
                return false;
            after_word = pmt_is_word_byte(piece.start[piece.length - 1]);
        }
        while (depth && span.at >= span.end)
            span = stack[--depth];
    }
    return true;
}

/* Walks a name's heads. Gives the offset of its first text, how many it has, and how many of
 * them belong to the variants up to the one whose head ends at `until`. */
static uint32_t find_texts(const pmutab_db *db, uint32_t name, uint32_t until, uint32_t *all,
                           uint32_t *so_far)
{
    pmutab_record variant = {db, {0}};
    variant.opaque[PMT_AT_NEXT] = pmt_after_entry(db, name);
    *all = *so_far = 0;
    do {
        pmt_read_variant(&variant);
        *all += pmt_class_cell(&variant, PMT_CLASS_NEW_TEXT) != 0;
        if (variant.opaque[PMT_AT_NEXT] <= until)
            *so_far = *all;
    } while (!pmt_is_last_variant(&variant));
    return variant.opaque[PMT_AT_NEXT];
}

uint32_t pmt_after_name(const pmutab_db *db, uint32_t name)
{
    uint32_t texts = 0;
    uint32_t unused = 0;
    uint32_t offset = find_texts(db, name, 0, &texts, &unused);
    while (texts--)
        offset = pmt_after_entry(db, offset);
    return offset;
}

size_t pmt_expand_text(const pmutab_record *record, pmutab_field field, char *buffer, size_t size)
{
    uint32_t all = 0;
    uint32_t place = 0;
    uint32_t offset = find_texts(record->db, record->opaque[PMT_AT_NAME],
                                 record->opaque[PMT_AT_NEXT], &all, &place);
    if (!place)
        return SIZE_MAX;
    while (--place)
        offset = pmt_after_entry(record->db, offset);
    struct text_reader reader = {record, pmt_string_bytes(record->db, offset), buffer, size, 0, 0};
    if (!read_text_field(&reader, field))
        return SIZE_MAX;
    if (size)
        buffer[reader.length < size ? reader.length : size - 1] = '\0';
    return reader.length;
}
