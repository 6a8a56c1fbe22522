#include "array/vector_unit.hpp"

#include <brine/detail/compiler.hpp>

#if defined(BRINE_HAS_X86_VECTORS)

#include <immintrin.h>

#include <algorithm>

#include <brine/detail/small_floats.hpp>

namespace brine::detail {
namespace {

/// The processor's own guesses stop at the end of each page.
BRINE_ALWAYS_INLINE inline void prefetch_well_after(const std::byte* place) noexcept {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the end, where no pointer can be formed
  prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(place) + 1536));
}

BRINE_AVX2 __m128i load_128(const std::byte* from) { return _mm_loadu_si128(reinterpret_cast<const __m128i*>(from)); }
BRINE_AVX2 __m256i load_256(const std::byte* from) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from));
}
BRINE_AVX2 void store_128(std::byte* to, __m128i bits) { _mm_storeu_si128(reinterpret_cast<__m128i*>(to), bits); }
BRINE_AVX2 void store_256(std::byte* to, __m256i bits) { _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), bits); }

BRINE_AVX2 __m256i decode_vector(Float16Codec, __m128i codes) { return _mm256_castps_si256(_mm256_cvtph_ps(codes)); }
BRINE_AVX2 __m256i decode_vector(BFloat16Codec, __m128i codes) {
  return _mm256_slli_epi32(_mm256_cvtepu16_epi32(codes), 16);
}

BRINE_AVX2 __m256i encode_vectors(Float16Codec, __m256i low, __m256i high) {
  return _mm256_set_m128i(_mm256_cvtps_ph(_mm256_castsi256_ps(high), _MM_FROUND_TO_NEAREST_INT),
                          _mm256_cvtps_ph(_mm256_castsi256_ps(low), _MM_FROUND_TO_NEAREST_INT));
}

BRINE_AVX2 __m256i round_to_bfloat16(__m256i bits) {
  const __m256i odd = _mm256_and_si256(_mm256_srli_epi32(bits, 16), _mm256_set1_epi32(1));
  const __m256i rounded = _mm256_add_epi32(_mm256_add_epi32(bits, _mm256_set1_epi32(0x7FFF)), odd);
  const __m256 numbers = _mm256_castsi256_ps(bits);
  const __m256i is_nan = _mm256_castps_si256(_mm256_cmp_ps(numbers, numbers, _CMP_UNORD_Q));
  return _mm256_blendv_epi8(_mm256_srli_epi32(rounded, 16), _mm256_set1_epi32(BFloat16Codec::nan), is_nan);
}

BRINE_AVX2 __m256i encode_vectors(BFloat16Codec, __m256i low, __m256i high) {
  const __m256i interleaved = _mm256_packus_epi32(round_to_bfloat16(low), round_to_bfloat16(high));
  return _mm256_permute4x64_epi64(interleaved, _MM_SHUFFLE(3, 1, 2, 0));
}

template <class Format>
BRINE_AVX2 void decode_by_vectors(const std::byte* input, std::byte* output, std::size_t count) {
  for (; count >= 16; count -= 16, input += 32, output += 64) {
    prefetch_well_after(input);
    store_256(output, decode_vector(Format{}, load_128(input)));
    store_256(output + 32, decode_vector(Format{}, load_128(input + 16)));
  }
  map_items<std::uint16_t, Format::decode>(input, output, count);
}

template <class Format>
BRINE_AVX2 void encode_by_vectors(const std::byte* input, std::byte* output, std::size_t count) {
  for (; count >= 16; count -= 16, input += 64, output += 32) {
    prefetch_well_after(input);
    store_256(output, encode_vectors(Format{}, load_256(input), load_256(input + 32)));
  }
  map_items<float, Format::encode>(input, output, count);
}

BRINE_AVX2 void stream_bytes(const std::byte* input, std::byte* output, std::size_t count) {
  // Only whole cache lines gain by it.
  std::size_t done = std::min(count, (0 - reinterpret_cast<std::uintptr_t>(output)) % cache_line);
  if (done > 0) std::memcpy(output, input, done);
  for (; count - done >= cache_line; done += cache_line) {
    _mm256_stream_si256(reinterpret_cast<__m256i*>(output + done), load_256(input + done));
    _mm256_stream_si256(reinterpret_cast<__m256i*>(output + done + 32), load_256(input + done + 32));
  }
  if (done < count) std::memcpy(output + done, input + done, count - done);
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

/// Splits eight pixels of three 4-byte channels. A channel has a different lane in each of the three registers.
BRINE_AVX2 inline void split_three_channels(const std::byte* input, std::size_t /*stride*/, std::byte* output,
                                            std::size_t pitch) {
  prefetch_well_after(input);
  prefetch_well_after(input + cache_line);
  for (std::size_t channel = 0; channel < 3; ++channel) prefetch_well_after(output + channel * pitch);
  const __m256i a = load_256(input);
  const __m256i b = load_256(input + 32);
  const __m256i c = load_256(input + 64);
  const __m256i first = _mm256_blend_epi32(_mm256_blend_epi32(a, b, 0b10010010), c, 0b00100100);
  const __m256i second = _mm256_blend_epi32(_mm256_blend_epi32(a, b, 0b00100100), c, 0b01001001);
  const __m256i third = _mm256_blend_epi32(_mm256_blend_epi32(a, b, 0b01001001), c, 0b10010010);
  store_256(output, _mm256_permutevar8x32_epi32(first, _mm256_setr_epi32(0, 3, 6, 1, 4, 7, 2, 5)));
  store_256(output + pitch, _mm256_permutevar8x32_epi32(second, _mm256_setr_epi32(1, 4, 7, 2, 5, 0, 3, 6)));
  store_256(output + 2 * pitch, _mm256_permutevar8x32_epi32(third, _mm256_setr_epi32(2, 5, 0, 3, 6, 1, 4, 7)));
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
    // The processor does not foresee a jump from one short column to the next.
    const std::size_t horizon = stride < cache_line ? 0 : std::min(column + 2 * block_width, columns);
    for (std::size_t ahead = column + block_width; ahead < horizon; ++ahead) {
      for (std::size_t at = 0; at < rows * size; at += cache_line)
        prefetch<Prefetch::to_read_later>(input + ahead * stride + at);
    }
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

void gather_four_bytes(const Tile& tile, std::byte* output, std::size_t pitch) {
  if (tile.rows == 3 && tile.column_stride == 3 * sizeof(std::uint32_t)) {
    return gather_by_blocks<std::uint32_t, 3, split_three_channels>(tile, output, pitch);
  }
  gather_by_blocks<std::uint32_t, 4, transpose_half_block>(tile, output, pitch);
}

}  // namespace

Step vector_widen_step(DType real) noexcept {
  if (real == DType::float16 && has_avx2()) return decode_by_vectors<Float16Codec>;
  if (real == DType::bfloat16 && has_avx2()) return decode_by_vectors<BFloat16Codec>;
  return nullptr;
}

Step vector_encode_step(DType target) noexcept {
  if (target == DType::float16 && has_avx2()) return encode_by_vectors<Float16Codec>;
  if (target == DType::bfloat16 && has_avx2()) return encode_by_vectors<BFloat16Codec>;
  return nullptr;
}

Gather vector_gather_for(DType dtype) noexcept {
  if (item_size(dtype) == 2 && has_avx2()) return gather_by_blocks<std::uint16_t, 8, transpose_short_block>;
  if (item_size(dtype) == 4 && has_avx2()) return gather_four_bytes;
  return nullptr;
}

Step vector_stream_step() noexcept { return has_avx2() ? stream_bytes : nullptr; }
void finish_streaming() noexcept { _mm_sfence(); }

}  // namespace brine::detail

#else

namespace brine::detail {

Step vector_widen_step(DType) noexcept { return nullptr; }
Step vector_encode_step(DType) noexcept { return nullptr; }
Gather vector_gather_for(DType) noexcept { return nullptr; }
Step vector_stream_step() noexcept { return nullptr; }
void finish_streaming() noexcept {}

}  // namespace brine::detail

#endif
