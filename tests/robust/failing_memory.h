/* Stands between the library and the allocator, by the linker's --wrap. For one thread only. */
#ifndef TESTS_ROBUST_FAILING_MEMORY_H
#define TESTS_ROBUST_FAILING_MEMORY_H

#include <stdbool.h>

/* Fails the allocation of this number, counting from 1, and if `for_good` all later ones too. */
void fail_allocation(long number, bool for_good);

/* Lets allocations succeed again, and returns whether any failed. */
bool stop_failing(void);

/* Blocks that are allocated and not yet freed. */
long live_blocks(void);

#endif
