#pragma once

#include <cstddef>

namespace brine::detail {

/// The size of a huge page. Page faults are most of the cost of decoding, and one huge page saves 511 of them.
inline constexpr std::size_t huge_page_size = std::size_t{2} << 20U;

// Sizes are multiples of `huge_page_size`. Failure throws std::bad_alloc.
[[nodiscard]] void* allocate_pages(std::size_t size);
/// Keeps the content, and may move it.
[[nodiscard]] void* grow_pages(void* pages, std::size_t size, std::size_t new_size);
void free_pages(void* pages, std::size_t size) noexcept;

}  // namespace brine::detail
