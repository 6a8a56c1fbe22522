#include "array/vector_unit.hpp"

// GCC for Windows does not align the stack for the 256-bit registers that it spills.
#if defined(__x86_64__) && (defined(__clang__) || !defined(_WIN32))

#include <immintrin.h>

#include "array/small_floats.hpp"

#define BRINE_AVX2 [[gnu::target("avx2,f16c")]]

namespace brine::detail {
namespace {

bool has_avx2() noexcept { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("f16c"); }

BRINE_AVX2 __m128i load_128(const std::byte* from) { return _mm_loadu_si128(reinterpret_cast<const __m128i*>(from)); }
BRINE_AVX2 __m256i load_256(const std::byte* from) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from));
}
BRINE_AVX2 void store_128(std::byte* to, __m128i bits) { _mm_storeu_si128(reinterpret_cast<__m128i*>(to), bits); }
BRINE_AVX2 void store_256(std::byte* to, __m256i bits) { _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), bits); }

BRINE_AVX2 __m256i decode_vector(Float16, __m128i codes) { return _mm256_castps_si256(_mm256_cvtph_ps(codes)); }
BRINE_AVX2 __m256i decode_vector(BFloat16, __m128i codes) {
  return _mm256_slli_epi32(_mm256_cvtepu16_epi32(codes), 16);
}

BRINE_AVX2 __m256i encode_vectors(Float16, __m256i low, __m256i high) {
  return _mm256_set_m128i(_mm256_cvtps_ph(_mm256_castsi256_ps(high), _MM_FROUND_TO_NEAREST_INT),
                          _mm256_cvtps_ph(_mm256_castsi256_ps(low), _MM_FROUND_TO_NEAREST_INT));
}

BRINE_AVX2 __m256i round_to_bfloat16(__m256i bits) {
  const __m256i odd = _mm256_and_si256(_mm256_srli_epi32(bits, 16), _mm256_set1_epi32(1));
  const __m256i rounded = _mm256_add_epi32(_mm256_add_epi32(bits, _mm256_set1_epi32(0x7FFF)), odd);
  const __m256 numbers = _mm256_castsi256_ps(bits);
  const __m256i is_nan = _mm256_castps_si256(_mm256_cmp_ps(numbers, numbers, _CMP_UNORD_Q));
  return _mm256_blendv_epi8(_mm256_srli_epi32(rounded, 16), _mm256_set1_epi32(BFloat16::nan), is_nan);
}

BRINE_AVX2 __m256i encode_vectors(BFloat16, __m256i low, __m256i high) {
  const __m256i interleaved = _mm256_packus_epi32(round_to_bfloat16(low), round_to_bfloat16(high));
  return _mm256_permute4x64_epi64(interleaved, _MM_SHUFFLE(3, 1, 2, 0));
}

template <class Format>
BRINE_AVX2 void decode_by_vectors(const std::byte* input, std::byte* output, std::size_t count) {
  for (; count >= 16; count -= 16, input += 32, output += 64) {
    store_256(output, decode_vector(Format{}, load_128(input)));
    store_256(output + 32, decode_vector(Format{}, load_128(input + 16)));
  }
  map_items<std::uint16_t, Format::decode>(input, output, count);
}

template <class Format>
BRINE_AVX2 void encode_by_vectors(const std::byte* input, std::byte* output, std::size_t count) {
  for (; count >= 16; count -= 16, input += 64, output += 32) {
    store_256(output, encode_vectors(Format{}, load_256(input), load_256(input + 32)));
  }
  map_items<float, Format::encode>(input, output, count);
}

/// Transposes four rows and eight columns of 4-byte elements. Columns `i` and `i + 4` share a register.
BRINE_AVX2 inline void transpose_half_block(const std::byte* input, std::size_t stride, std::byte* output,
                                            std::size_t pitch) {
  __m256i columns[4];
  for (std::size_t i = 0; i < 4; ++i) {
    columns[i] = _mm256_set_m128i(load_128(input + (i + 4) * stride), load_128(input + i * stride));
  }
  const __m256i upper_left = _mm256_unpacklo_epi32(columns[0], columns[1]);
  const __m256i upper_right = _mm256_unpacklo_epi32(columns[2], columns[3]);
  const __m256i lower_left = _mm256_unpackhi_epi32(columns[0], columns[1]);
  const __m256i lower_right = _mm256_unpackhi_epi32(columns[2], columns[3]);
  store_256(output, _mm256_unpacklo_epi64(upper_left, upper_right));
  store_256(output + pitch, _mm256_unpackhi_epi64(upper_left, upper_right));
  store_256(output + 2 * pitch, _mm256_unpacklo_epi64(lower_left, lower_right));
  store_256(output + 3 * pitch, _mm256_unpackhi_epi64(lower_left, lower_right));
}

/// Transposes 8 x 8 elements of two bytes. Three perfect shuffles move each from row and column to column and row.
BRINE_AVX2 inline void transpose_short_block(const std::byte* input, std::size_t stride, std::byte* output,
                                             std::size_t pitch) {
  __m128i lines[2][block_width];
  for (std::size_t i = 0; i < block_width; ++i) lines[0][i] = load_128(input + i * stride);
  for (std::size_t round = 0; round < 3; ++round) {
    const __m128i* from = lines[round % 2];
    __m128i* to = lines[1 - round % 2];
    for (std::size_t i = 0; i < 4; ++i) {
      to[2 * i] = _mm_unpacklo_epi16(from[i], from[i + 4]);
      to[2 * i + 1] = _mm_unpackhi_epi16(from[i], from[i + 4]);
    }
  }
  for (std::size_t i = 0; i < block_width; ++i) store_128(output + i * pitch, lines[1][i]);
}

/// Transposes the whole blocks of a tile, and leaves its edges, and any other kind of tile, to the portable gather.
template <class Bits, std::size_t block_height, auto transpose_block>
BRINE_AVX2 void gather_by_blocks(const Tile& tile, std::byte* output, std::size_t pitch) {
  constexpr std::size_t size = sizeof(Bits);
  const Gather portable = gather_for(dtype_of<Bits>);
  const std::size_t rows = tile.rows - tile.rows % block_height;
  const std::size_t columns = tile.columns - tile.columns % block_width;
  const std::size_t stride = tile.column_stride;
  if (tile.row_stride != size || rows == 0 || columns == 0) return portable(tile, output, pitch);

  const std::byte* input = tile.storage + tile.start;
  for (std::size_t column = 0; column < columns; column += block_width) {
    for (std::size_t row = 0; row < rows; row += block_height) {
      transpose_block(input + column * stride + row * size, stride, output + row * pitch + column * size, pitch);
    }
  }
  if (columns < tile.columns) {
    portable({input, columns * stride, rows, size, tile.columns - columns, stride}, output + columns * size, pitch);
  }
  if (rows < tile.rows) {
    portable({input, rows * size, tile.rows - rows, size, tile.columns, stride}, output + rows * pitch, pitch);
  }
}

}  // namespace

Step vector_widen_step(DType real) noexcept {
  if (real == DType::float16 && has_avx2()) return decode_by_vectors<Float16>;
  if (real == DType::bfloat16 && has_avx2()) return decode_by_vectors<BFloat16>;
  return nullptr;
}

Step vector_encode_step(DType target) noexcept {
  if (target == DType::float16 && has_avx2()) return encode_by_vectors<Float16>;
  if (target == DType::bfloat16 && has_avx2()) return encode_by_vectors<BFloat16>;
  return nullptr;
}

Gather vector_gather_for(DType dtype) noexcept {
  if (item_size(dtype) == 2 && has_avx2()) return gather_by_blocks<std::uint16_t, 8, transpose_short_block>;
  if (item_size(dtype) == 4 && has_avx2()) return gather_by_blocks<std::uint32_t, 4, transpose_half_block>;
  return nullptr;
}

}  // namespace brine::detail

#undef BRINE_AVX2

#else

namespace brine::detail {

Step vector_widen_step(DType) noexcept { return nullptr; }
Step vector_encode_step(DType) noexcept { return nullptr; }
Gather vector_gather_for(DType) noexcept { return nullptr; }

}  // namespace brine::detail

#endif
