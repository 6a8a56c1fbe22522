#pragma once

// Tells AddressSanitizer which bytes of an arena's blocks are handed out. In other builds this is nothing.

#include <brine/detail/compiler.hpp>

#include <cstddef>

#ifdef BRINE_HAS_ASAN
#include <sanitizer/asan_interface.h>
#endif

namespace brine::detail {

#ifdef BRINE_HAS_ASAN
inline constexpr std::size_t red_zone = 8;  ///< Bytes that stay poisoned after each allocation.
inline void poison(const void* start, std::size_t size) noexcept { __asan_poison_memory_region(start, size); }
inline void unpoison(const void* start, std::size_t size) noexcept { __asan_unpoison_memory_region(start, size); }
#else
inline constexpr std::size_t red_zone = 0;
inline void poison(const void*, std::size_t) noexcept {}
inline void unpoison(const void*, std::size_t) noexcept {}
#endif

}  // namespace brine::detail
