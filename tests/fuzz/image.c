/* Table images, with size and checksum made right so that the damage lies deeper. */
#include "../image/image_bytes.h"
#include "walk_image.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct image_bytes image = image_copy(data, size);
    image_seal(image);
    walk_image(image.at, image.size);
    free(image.at);
    return 0;
}
