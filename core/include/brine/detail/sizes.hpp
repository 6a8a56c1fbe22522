#pragma once

// Files count in 64 bits, and memory in `size_t`. On a 64-bit machine these do nothing.

#include <cstddef>
#include <cstdint>

namespace brine::detail {

inline constexpr bool is_32_bit = sizeof(std::size_t) < sizeof(std::uint64_t);

/// Throws `ErrorCode::unsupported`.
[[noreturn]] void fail_beyond_address_space(std::uint64_t count, std::uint64_t each);

/// `count * each` as the size of something in memory. One that no object can have is an error, and never cut.
[[nodiscard]] inline std::size_t to_size(std::uint64_t count, std::uint64_t each = 1) {
  if constexpr (is_32_bit) {
    if (each != 0 && count > PTRDIFF_MAX / each) fail_beyond_address_space(count, each);
  }
  return static_cast<std::size_t>(count * each);
}

}  // namespace brine::detail
