#include "io/decoder.hpp"

#include <brine/internal/crc32.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/sources.hpp>

#include <algorithm>
#include <array>

namespace brine::detail {
namespace {

constexpr std::size_t first_input_piece = 16U << 10U;  // many a reader wants only a header
constexpr std::size_t largest_input_piece = 1U << 20U;
constexpr std::size_t largest_step = 1U << 30U;

std::string_view name_of_codec(Codec codec) noexcept {
  constexpr std::array<std::string_view, 8> names{"deflated", "zlib", "gzip", "bzip2", "xz", "lzma", "zstd", "lz4"};
  return names[static_cast<std::size_t>(codec)];
}

}  // namespace

Codec codec_of(Format format) {
  switch (format) {
    case Format::gzip: return Codec::gzip;
    case Format::zlib: return Codec::zlib;
    case Format::bzip2: return Codec::bzip2;
    case Format::xz: return Codec::xz;
    case Format::lzma: return Codec::lzma;
    case Format::zstd: return Codec::zstd;
    case Format::lz4: return Codec::lz4;
    default: fail(ErrorCode::invalid_argument, "{} is no compression", name_of(format));
  }
}

std::unique_ptr<Decoder> Decoder::of(const Packed& packed) {
  switch (packed.codec) {
    case Codec::deflate:
    case Codec::zlib:
    case Codec::gzip: return deflate_decoder(packed);
#if BRINE_WITH_LIBARCHIVE
    case Codec::bzip2: return bzip2_decoder(packed);
    case Codec::xz:
    case Codec::lzma: return xz_decoder(packed);
    case Codec::zstd: return zstd_decoder(packed);
    case Codec::lz4: return lz4_decoder(packed);
#endif
    default: fail_without_libarchive(name_of_codec(packed.codec));
  }
}

// A copy may be kept for long, so it does not share the piece of input.
Decoder::Decoder(const Decoder& other)
    : packed_(other.packed_),
      piece_start_(other.consumed_),
      consumed_(other.consumed_),
      position_(other.position_),
      crc_(other.crc_),
      has_ended_(other.has_ended_) {}

std::size_t Decoder::read(std::span<std::byte> output) {
  if (has_ended_) return 0;
  if (packed_.size) output = output.first(std::min<std::uint64_t>(output.size(), *packed_.size - position_));
  const std::size_t count = fill(output);
  position_ += count;
  check_content(output.first(count));
  return count;
}

std::size_t Decoder::fill(std::span<std::byte> output) {
  std::size_t filled = 0;
  while (filled < output.size() && !has_ended_) {
    const Step step = decode(next_input(), output.subspan(filled, std::min(output.size() - filled, largest_step)));
    consumed_ += step.consumed;
    filled += step.produced;
    if (step.ends_stream) {
      has_ended_ = !start_next_stream();
    } else if (step.consumed == 0 && step.produced == 0) {
      fail_truncated();
    }
  }
  return filled;
}

void Decoder::check_content(ByteSpan newest) {
  if (!packed_.size) return;
  if (packed_.crc != 0) crc_ = crc32(newest, crc_);
  if (!has_ended_ && position_ < *packed_.size) return;
  std::array<std::byte, 1> more{};
  if (position_ < *packed_.size || fill(more) != 0) {
    fail_damaged(fmt::format("it does not unpack to its {} bytes", *packed_.size));
  }
  if (packed_.crc != 0) check_crc32(crc_, packed_.crc);
}

ByteSpan Decoder::next_input() {
  if (consumed_ - piece_start_ >= piece_.size()) {
    if (piece_.size() == largest_input_piece) Sources::forget(packed_.bytes, piece_.bytes());
    const std::size_t wanted = std::clamp(8 * piece_.size(), first_input_piece, largest_input_piece);
    piece_ = packed_.bytes.read(consumed_, std::min<std::uint64_t>(wanted, packed_.bytes.size() - consumed_));
    piece_start_ = consumed_;
  }
  return piece_.bytes().subspan(consumed_ - piece_start_);
}

Buffer Decoder::peek(std::size_t most) {
  const std::size_t size = std::min<std::uint64_t>(most, packed_.bytes.size() - consumed_);
  if (next_input().size() < size) return packed_.bytes.read(consumed_, size);
  return piece_.slice(consumed_ - piece_start_, size);
}

Buffer Decoder::take(std::size_t size) {
  Buffer bytes = peek(size);
  if (bytes.size() < size) fail_truncated();
  consumed_ += size;
  return bytes;
}

void Decoder::skip_zeros() {
  while (has_input()) {
    const std::string_view input = chars_of(next_input());
    const std::size_t zeros = std::min(input.find_first_not_of('\0'), input.size());
    consumed_ += zeros;
    if (zeros < input.size()) return;
  }
}

void Decoder::fail_damaged(std::string_view reason, bool is_checksum) const {
  fail(is_checksum ? ErrorCode::checksum : ErrorCode::malformed, "the {} data is damaged: {}",
       name_of_codec(packed_.codec), reason);
}

void Decoder::fail_truncated() const {
  fail(ErrorCode::truncated, "the {} data is truncated", name_of_codec(packed_.codec));
}

void fail_without_libarchive(std::string_view format) {
  fail(ErrorCode::unsupported,
       "reading {} needs libarchive and the libraries of its codecs, and this brine was built without them", format);
}

}  // namespace brine::detail
