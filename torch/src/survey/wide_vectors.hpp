#pragma once

// Lets the compiler build a loop a second time, for the wider vector unit that most x86-64 processors have. The
// results are the same, since it may neither reorder nor fuse arithmetic.

namespace brine::detail {

#if defined(__x86_64__) && !defined(_WIN32)  // GCC misaligns such vectors on the stack of Windows
#define BRINE_WIDE_VECTORS [[gnu::target("avx2")]]
[[nodiscard]] inline bool has_wide_vectors() noexcept { return __builtin_cpu_supports("avx2"); }
#else
#define BRINE_WIDE_VECTORS
[[nodiscard]] inline bool has_wide_vectors() noexcept { return false; }
#endif

}  // namespace brine::detail
