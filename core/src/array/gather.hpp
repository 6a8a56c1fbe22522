#pragma once

#include <brine/dtype.hpp>

namespace brine::detail {

/// A rectangle of stored elements. Positions count bytes, or elements where those share a byte.
struct Tile {
  const std::byte* storage;
  std::size_t start;
  std::size_t rows;
  std::size_t row_stride;
  std::size_t columns;
  std::size_t column_stride;
};

/// Copies a tile so that the elements of each row lie side by side, and the rows `pitch` bytes apart.
using Gather = void (*)(const Tile& tile, std::byte* output, std::size_t pitch);

/// Transposing goes by blocks of this many columns, each of which is read in the order it is stored.
inline constexpr std::size_t block_width = 8;
inline constexpr std::size_t cache_line = 64;

/// The portable gather. It unpacks elements that share a byte.
[[nodiscard]] Gather gather_for(DType dtype) noexcept;

}  // namespace brine::detail
