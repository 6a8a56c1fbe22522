#pragma once

// What each step costs. `work` is counted in bytes copied, so a price says how many bytes could have been copied in
// the time that the step takes. `memory` is counted in bytes.

#include <cstdint>

namespace brine::detail::price {

// Work.

/// Looking at one value.
inline constexpr std::uint64_t node = 32;
/// Throwing an exception and catching it nearby, as a variant does for each alternative that does not fit.
inline constexpr std::uint64_t exception = 128 * node;

// Memory.

/// One byte of an `.npy` header, once it is values and then a dtype.
inline constexpr std::uint64_t npy_header_byte = 64;

}  // namespace brine::detail::price
