/* What goes into the packer comes out of the reader. */
#include "check.h"
#include "core/limits.h"
#include "pack/pack.h"
#include "random_catalog.h"

static size_t check_round_trip(const struct catalog *catalog)
{
    size_t size = 0;
    pmutab_error error = {0};
    unsigned char *image = pack_image(catalog, 0, &size, &error);
    CHECK(image);
    pmutab_db *db = pmutab_db_open_memory(image, size, &error);
    CHECK_TEXT(error.message, "");
    check_image_holds(db, catalog);
    pmutab_db_verify(db, &error);
    CHECK_TEXT(error.message, "");
    pmutab_db_close(db);
    free(image);
    return size;
}

static void check_order_does_not_matter(struct catalog *catalog)
{
    size_t sizes[2] = {0, 0};
    unsigned char *first = pack_image(catalog, 0, &sizes[0], NULL);
    for (size_t at = 0; at < catalog->table_count; at++) {
        struct catalog_table table = catalog->tables[at];
        for (size_t low = 0, high = table.record_count; low + 1 < high; low++) {
            const struct catalog_record *record = table.records[--high];
            table.records[high] = table.records[low];
            table.records[low] = record;
        }
        catalog->tables[at] = catalog->tables[0];
        catalog->tables[0] = table;
    }
    unsigned char *second = pack_image(catalog, 1, &sizes[1], NULL);
    CHECK_NUMBER(sizes[0], sizes[1]);
    CHECK(memcmp(first, second, sizes[0]) == 0);
    free(first);
    free(second);
}

static void test_random_catalogs(void)
{
    static const struct catalog_shape shapes[] = {
        {0, 0, 1},    {1, 0, 1},    {1, 1, 1},           {3, 40, 3},
        {7, 200, 50}, {130, 30, 9}, {1, 16000, 1 << 24},
    };
    for (unsigned at = 0; at < sizeof shapes / sizeof *shapes; at++) {
        for (unsigned seed = 0; seed < (shapes[at].names < 100 ? 4 : 1); seed++) {
            struct arena arena = {0};
            struct catalog catalog = random_catalog(&arena, seed, shapes[at]);
            check_round_trip(&catalog);
            check_order_does_not_matter(&catalog);
            arena_free(&arena);
        }
    }
}

static char *repeat(struct arena *arena, const char *unit, size_t length)
{
    char *text = arena_alloc(arena, length + 1);
    for (size_t at = 0; at < length; at++)
        text[at] = unit[at % strlen(unit)];
    text[length] = '\0';
    return text;
}

static void test_fields_at_their_limits(void)
{
    static const char *const units[] = {"a", "a ", "a_", "_", "a. ", "a=1,", "ab.cd.ab."};
    for (size_t at = 0; at < sizeof units / sizeof *units; at++) {
        struct arena arena = {0};
        struct catalog_record record = {.kind = PMUTAB_KIND_RULE};
        for (int field = 0; field < PMT_FIELD_COUNT; field++)
            record.text[field] = repeat(&arena, units[at], PMT_TEXT_MAX);
        record.text[PMUTAB_FIELD_NAME] = repeat(&arena, units[at], PMT_NAME_MAX);
        record.text[PMUTAB_FIELD_ENCODING] = repeat(&arena, units[at], PMT_ENCODING_MAX);
        struct catalog_table table = {"t", (const struct catalog_record *[]){&record}, 1};
        check_round_trip(&(struct catalog){.tables = &table, .table_count = 1});
        arena_free(&arena);
    }
}

/* Each name and text extends the one before, which nests phrases as deeply as possible. */
static void test_deep_phrases(void)
{
    enum {
        COUNT = 240
    };
    struct arena arena = {0};
    struct catalog_record records[COUNT] = {0};
    const struct catalog_record *pointers[COUNT];
    const char *name = "";
    const char *text = "";
    for (int at = 0; at < COUNT; at++) {
        if (at % 4 == 0) {
            name = arena_format(&arena, "%s.%d", name, at / 4);
            text = arena_format(&arena, "%s w%d x%d", text, at, at);
        }
        records[at].text[PMUTAB_FIELD_NAME] = arena_format(&arena, "%s-%x", name, at);
        records[at].text[PMUTAB_FIELD_PMU] = "cpu";
        records[at].text[PMUTAB_FIELD_DESC] = arena_format(&arena, "%s end%d", text, at);
        pointers[at] = &records[at];
    }
    struct catalog_table table = {"t", pointers, COUNT};
    check_round_trip(&(struct catalog){.tables = &table, .table_count = 1});
    arena_free(&arena);
}

static void test_equal_tables_are_stored_once(void)
{
    struct arena arena = {0};
    struct catalog one = random_catalog(&arena, 1, (struct catalog_shape){1, 500, 100});
    struct catalog_table tables[] = {one.tables[0], one.tables[0]};
    tables[1].name = "arch1/twin";
    size_t both = check_round_trip(&(struct catalog){.tables = tables, .table_count = 2});
    CHECK(both < check_round_trip(&one) * 102 / 100);
    arena_free(&arena);
}

int main(void)
{
    test_random_catalogs();
    test_fields_at_their_limits();
    test_deep_phrases();
    test_equal_tables_are_stored_once();
    return 0;
}
