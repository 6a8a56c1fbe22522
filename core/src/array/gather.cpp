#include "array/gather.hpp"

#include <brine/detail/compiler.hpp>

#include <cstring>

namespace brine::detail {
namespace {

template <std::size_t size>
void copy_line(const std::byte* BRINE_RESTRICT input, std::size_t input_stride, std::byte* BRINE_RESTRICT output,
               std::size_t output_stride, std::size_t count) {
  BRINE_UNROLL(8)
  for (std::size_t i = 0; i < count; ++i) std::memcpy(output + i * output_stride, input + i * input_stride, size);
}

template <std::size_t size>
void gather_whole(const Tile& tile, std::byte* output, std::size_t pitch) {
  const auto [storage, start, rows, row_stride, columns, column_stride] = tile;
  const std::byte* input = storage + start;
  if (columns >= block_width && (rows < block_width || row_stride >= column_stride)) {
    for (std::size_t row = 0; row < rows; ++row) {
      copy_line<size>(input + row * row_stride, column_stride, output + row * pitch, size, columns);
    }
    return;
  }
  std::size_t column = 0;
  for (; column + block_width <= columns; column += block_width) {
    for (std::size_t row = 0; row < rows; ++row) {
      copy_line<size>(input + row * row_stride + column * column_stride, column_stride,
                      output + row * pitch + column * size, size, block_width);
    }
  }
  for (; column < columns; ++column) {
    copy_line<size>(input + column * column_stride, row_stride, output + column * size, pitch, rows);
  }
}

template <std::size_t bits>
void gather_packed(const Tile& tile, std::byte* output, std::size_t pitch) {
  constexpr std::size_t sharing = 8 / bits;
  constexpr std::byte low_bits{(1U << bits) - 1};
  for (std::size_t row = 0; row < tile.rows; ++row) {
    for (std::size_t column = 0; column < tile.columns; ++column) {
      const std::size_t index = tile.start + row * tile.row_stride + column * tile.column_stride;
      output[row * pitch + column] = (tile.storage[index / sharing] >> (index % sharing * bits)) & low_bits;
    }
  }
}

}  // namespace

Gather gather_for(DType dtype) noexcept {
  if (dtype == DType::quint4x2) return gather_packed<4>;
  if (dtype == DType::quint2x4) return gather_packed<2>;
  switch (item_size(dtype)) {
    case 1: return gather_whole<1>;
    case 2: return gather_whole<2>;
    case 4: return gather_whole<4>;
    case 8: return gather_whole<8>;
    default: return gather_whole<16>;
  }
}

}  // namespace brine::detail
