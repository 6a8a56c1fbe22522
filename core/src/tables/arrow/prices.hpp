#pragma once

#include <cstdint>

namespace brine::detail::price {

// Work: tables.

/// One cell or byte in a tight loop, as when finding nulls or checking codes.
inline constexpr std::uint64_t table_scan = 2;
/// One cell or run that is moved by itself.
inline constexpr std::uint64_t table_run = 8;
/// One cell as CSV or JSON, or as a member of a row.
inline constexpr std::uint64_t table_cell_text = 32;
/// One cell that is an object of Python's, read or made through a view.
inline constexpr std::uint64_t table_object = 192;

// Memory, and as much work.

/// An array, a type or a column, besides its buffers.
inline constexpr std::uint64_t table_part = 512;
/// A category in a map of them.
inline constexpr std::uint64_t table_category = 128;

}  // namespace brine::detail::price
