/* Encodes one event with libpfm4 and ends. */
#include <perfmon/pfmlib_perf_event.h>

int main(void)
{
    struct perf_event_attr attr = {0};
    pfm_perf_encode_arg_t argument = {.attr = &attr, .size = sizeof argument};
    return pfm_initialize() != PFM_SUCCESS ||
           pfm_get_os_event_encoding("l2_rqsts.all_rfo", PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT_EXT,
                                     &argument) != PFM_SUCCESS ||
           attr.config != 0xe224;
}
