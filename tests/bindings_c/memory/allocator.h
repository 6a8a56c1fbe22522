#ifndef BRINE_TESTS_ALLOCATOR_H
#define BRINE_TESTS_ALLOCATOR_H

// Controls the operator new of this program, and so that of the library.

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/// After this many more allocations, the next fails; if `for_good`, so do all later ones. A negative count: none.
void fail_allocation_after(long count, bool for_good);
bool has_allocation_failed(void);
long live_allocations(void);

#ifdef __cplusplus
}
#endif

#endif
