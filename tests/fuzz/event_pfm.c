/* Event strings in libpfm4's syntax. */
#include "event_string.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_event_string(data, size, PMUTAB_ENCODE_PFM_SYNTAX);
}
