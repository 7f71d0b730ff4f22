/* damage IMAGE: any cut or changed byte is noticed, and none makes the reader misbehave. */
#include "image_bytes.h"
#include "random.h"
#include "walk_image.h"

static void test_truncation(struct image_bytes sound)
{
    for (size_t size = 0; size < sound.size; size++) {
        struct image_bytes cut = image_copy(sound.at, size);
        CHECK_NUMBER(walk_image(cut.at, cut.size), PMUTAB_ERROR_DAMAGED);
        image_seal(cut);
        CHECK_NUMBER(walk_image(cut.at, cut.size), PMUTAB_ERROR_DAMAGED);
        free(cut.at);
    }
}

static void test_each_byte(struct image_bytes image)
{
    uint64_t random = 1;
    for (size_t at = 0; at < image.size; at++) {
        unsigned char flip = (unsigned char)(1 + random_below(&random, 255));
        image.at[at] ^= flip;
        CHECK(walk_image(image.at, image.size) != PMUTAB_OK);
        image.at[at] ^= flip;
    }
}

static void test_forged_checksums(struct image_bytes sound)
{
    enum {
        ROUNDS = 1000
    };
    uint64_t random = 2;
    int noticed = 0;
    for (int round = 0; round < ROUNDS; round++) {
        struct image_bytes image = image_copy(sound.at, sound.size);
        for (int change = 0; change < 8; change++)
            image.at[random_below(&random, image.size)] = (unsigned char)random_next(&random);
        image_seal(image);
        noticed += walk_image(image.at, image.size) != PMUTAB_OK;
        free(image.at);
    }
    /* A changed letter of a description is beyond all but the checksum. */
    CHECK(noticed > ROUNDS / 2);
}

static void test_messages(struct image_bytes image)
{
    pmutab_error error;
    CHECK(!pmutab_db_open_memory(image.at, image.size - 1, &error));
    CHECK(strstr(error.message, "truncated"));
    CHECK(!pmutab_db_open_memory("[{\"EventName\": \"NOT_AN_IMAGE\"}]", 31, &error));
    CHECK(strstr(error.message, "not a table image"));
    CHECK(!pmutab_db_open_memory(NULL, 100, &error));
    CHECK(!pmutab_db_open_file("/", &error));
    CHECK(!pmutab_db_open_file("no-such-image", &error));
    CHECK(strstr(error.message, "no-such-image"));
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    struct image_bytes image = image_read(argv[1]);
    CHECK_NUMBER(walk_image(image.at, image.size), PMUTAB_OK);
    test_truncation(image);
    test_each_byte(image);
    test_forged_checksums(image);
    test_messages(image);
    free(image.at);
    return 0;
}
