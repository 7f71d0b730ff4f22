/* Reading and forging the bytes of an image. */
#ifndef TESTS_IMAGE_BYTES_H
#define TESTS_IMAGE_BYTES_H

#include "check.h"
#include "core/image_format.h"

struct image_bytes {
    unsigned char *at;
    size_t size;
};

/* Allocates no byte more, so that a sanitizer sees any read past the end. */
static inline struct image_bytes image_copy(const void *bytes, size_t size)
{
    struct image_bytes copy = {malloc(size ? size : 1), size};
    CHECK(copy.at);
    memcpy(copy.at, bytes, size);
    return copy;
}

static inline struct image_bytes image_read(const char *path)
{
    static unsigned char bytes[1 << 16];
    FILE *file = fopen(path, "rb");
    CHECK(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    CHECK(feof(file) && fclose(file) == 0);
    return image_copy(bytes, size);
}

static inline void image_store(unsigned char *at, size_t value, int size)
{
    for (int byte = 0; byte < size; byte++)
        at[byte] = (unsigned char)(value >> 8 * byte);
}

/* Makes the stated size and checksum right. */
static inline void image_seal(struct image_bytes image)
{
    if (image.size < PMT_HEADER_SIZE)
        return;
    image_store(image.at + PMT_HEADER_IMAGE_SIZE, image.size, 4);
    image_store(image.at + PMT_HEADER_CHECKSUM, pmt_image_checksum(image.at, image.size), 4);
}

#endif
