/* Event strings in perf's syntax. */
#include "event_string.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_event_string(data, size, 0);
}
