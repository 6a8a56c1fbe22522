// Exports the header's inline functions, for languages that cannot compile them. It has a folder of its own, so that no
// other file has included the header before it.

#define BRINE_INLINE BRINE_API
#include <brine.h>
