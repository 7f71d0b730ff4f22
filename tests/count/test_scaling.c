/* Scaling for multiplexing is exact and does not overflow. Python's integers gave the answers. */
#include "check.h"
#include "count/counters.h"

static void check_against_wide_integers(void)
{
#ifdef __SIZEOF_INT128__
    uint64_t state = 1;
    for (int round = 0; round < 200000; round++) {
        uint64_t numbers[3];
        for (int i = 0; i < 3; i++) {
            state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
            numbers[i] = state >> (state >> 20 & 63) | 1;
        }
        __uint128_t exact = (__uint128_t)numbers[0] * numbers[1] / numbers[2];
        CHECK(pmt_scale_count(numbers[0], numbers[1], numbers[2]) ==
              (exact > UINT64_MAX ? UINT64_MAX : exact));
    }
#endif
}

int main(void)
{
    CHECK(pmt_scale_count(0, 1000, 1) == 0);
    CHECK(pmt_scale_count(10, 1000, 300) == 33);
    CHECK(pmt_scale_count(UINT64_C(10800000000001), UINT64_C(3600000000007),
                          UINT64_C(1200000000011)) == UINT64_C(32399999999769));
    CHECK(pmt_scale_count(UINT64_MAX - 5, UINT64_MAX, UINT64_MAX - 1) ==
          UINT64_C(18446744073709551610));
    CHECK(pmt_scale_count(UINT64_MAX / 2, 3, 1) == UINT64_MAX);
    check_against_wide_integers();
    return 0;
}
