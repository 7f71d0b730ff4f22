#include "pack/entries.h"

enum {
    BLOCK_NAMES = 32,
    BUCKET_NAMES = 4,
    FINGERPRINT_BITS = 6
};

struct slot {
    uint64_t hash;
    uint32_t offset;
};

struct writer {
    const struct entries *entries;
    struct section *sections;
    size_t variant;
    size_t name;
    size_t text;
    struct slot *slots; /* of the current range */
    size_t slot_count;
};

static void write_name(struct writer *writer)
{
    const struct entries *entries = writer->entries;
    struct section *blocks = &writer->sections[PMT_SECTION_BLOCKS];
    struct bytes *string = &writer->sections[PMT_SECTION_STRING].bytes;
    const struct variant *variant = &entries->shelves->variants[writer->variant];
    const char *name = field_text(variant->record, PMUTAB_FIELD_NAME);
    if (writer->slot_count % BLOCK_NAMES == 0)
        section_add_row(blocks)[PMT_BLOCK_OFFSET] = string->count;
    writer->slots[writer->slot_count++] =
        (struct slot){pmt_name_hash(name, strlen(name)), (uint32_t)string->count};

    size_t texts = 0;
    dictionary_write_entry(&entries->names, writer->name++, string);
    do {
        heads_write(&entries->heads, writer->variant++, string);
        blocks->rows[blocks->row_count - 1][PMT_BLOCK_TABLES] |= variant->tables;
        texts += variant->new_text;
    } while (!variant++->last);
    while (texts--)
        dictionary_write_entry(&entries->texts, writer->text++, string);
}

static int compare_index_rows(const void *left, const void *right)
{
    const uint64_t *a = left;
    const uint64_t *b = right;
    int column = a[PMT_INDEX_FINGERPRINT] == b[PMT_INDEX_FINGERPRINT] ? PMT_INDEX_OFFSET
                                                                      : PMT_INDEX_FINGERPRINT;
    return (a[column] > b[column]) - (a[column] < b[column]);
}

static void write_index(struct writer *writer)
{
    struct section *index = &writer->sections[PMT_SECTION_INDEX];
    uint32_t buckets = (uint32_t)((writer->slot_count + BUCKET_NAMES - 1) / BUCKET_NAMES);
    size_t *ends = must_calloc((size_t)buckets + 1, sizeof *ends);
    size_t start = ends[0] = index->row_count;
    for (size_t at = 0; at < writer->slot_count; at++) {
        ends[pmt_hash_bucket(writer->slots[at].hash, buckets) + 1]++;
        section_add_row(index);
    }
    for (uint32_t bucket = 1; bucket < buckets; bucket++)
        ends[bucket] += ends[bucket - 1];
    for (size_t at = 0; at < writer->slot_count; at++) {
        struct slot slot = writer->slots[at];
        uint64_t *row = index->rows[ends[pmt_hash_bucket(slot.hash, buckets)]++];
        row[PMT_INDEX_FINGERPRINT] = pmt_hash_fingerprint(slot.hash, FINGERPRINT_BITS);
        row[PMT_INDEX_OFFSET] = slot.offset;
    }
    for (uint32_t bucket = 0; bucket < buckets; start = ends[bucket++]) {
        section_add_row(&writer->sections[PMT_SECTION_BUCKETS])[PMT_BUCKET_START] = start;
        qsort(index->rows + start, ends[bucket] - start, sizeof *index->rows, compare_index_rows);
    }
    free(ends);
}

static void start_range(struct section *sections)
{
    uint64_t *range = section_add_row(&sections[PMT_SECTION_RANGES]);
    range[PMT_RANGE_BLOCK] = sections[PMT_SECTION_BLOCKS].row_count;
    range[PMT_RANGE_BUCKET] = sections[PMT_SECTION_BUCKETS].row_count;
}

void entries_write(const struct entries *entries, struct section sections[PMT_SECTION_COUNT])
{
    const struct shelves *shelves = entries->shelves;
    struct writer writer = {.entries = entries, .sections = sections};
    writer.slots = must_calloc(shelves->variant_count + 1, sizeof *writer.slots);
    for (size_t range = 0; range < shelves->range_ends.count; range++) {
        start_range(sections);
        writer.slot_count = 0;
        while (writer.variant < shelves->range_ends.at[range])
            write_name(&writer);
        write_index(&writer);
    }
    free(writer.slots);

    /* One more row in each tells where the last one ends. */
    start_range(sections);
    section_add_row(&sections[PMT_SECTION_BLOCKS])[PMT_BLOCK_OFFSET] =
        sections[PMT_SECTION_STRING].bytes.count;
    section_add_row(&sections[PMT_SECTION_BUCKETS])[PMT_BUCKET_START] =
        sections[PMT_SECTION_INDEX].row_count;
    sections[PMT_SECTION_RANGES].parameter = PMT_NAMED_KINDS;
    sections[PMT_SECTION_INDEX].parameter = FINGERPRINT_BITS;
}
