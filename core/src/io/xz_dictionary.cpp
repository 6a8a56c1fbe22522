// Walks the headers of an xz file (https://tukaani.org/xz/xz-file-format.txt) without decoding it. Checking is left to
// the decoder, which stops at the first fault and so never reaches a block that this walk has not seen.

#include <brine/internal/endian.hpp>

#include <algorithm>

#include "io/compression.hpp"

namespace brine::detail {
namespace {

class XzWalk {
 public:
  explicit XzWalk(ByteSpan input) noexcept : input_(input) {}

  std::uint64_t largest_dictionary() {
    while (!has_ended()) {
      stream();
      while (!has_ended() && peek() == 0) ++position_;
    }
    return largest_;
  }

 private:
  static constexpr std::uint64_t lzma2_filter = 0x21;

  [[nodiscard]] bool has_ended() const noexcept { return position_ >= input_.size(); }
  /// Past the end all is zeros, and a zero ends each of the format's lists.
  [[nodiscard]] unsigned peek(std::uint64_t ahead = 0) const noexcept {
    return position_ + ahead < input_.size() ? std::to_integer<unsigned>(input_[position_ + ahead]) : 0;
  }
  unsigned byte() noexcept {
    const unsigned value = peek();
    ++position_;
    return value;
  }
  std::uint64_t number() noexcept {
    std::uint64_t value = 0;
    for (unsigned shift = 0, next = 0x80; (next & 0x80U) != 0 && shift < 63; shift += 7) {
      next = byte();
      value |= std::uint64_t{next & 0x7FU} << shift;
    }
    return value;
  }
  void skip(std::uint64_t count) noexcept { position_ += std::min<std::uint64_t>(count, input_.size()); }
  void align() noexcept { skip(-position_ % 4); }

  void stream() {
    const unsigned check_type = peek(7) & 0xFU;
    const unsigned check_size = check_type == 0 ? 0 : 4U << ((check_type - 1) / 3);
    skip(12);
    while (peek() != 0) {
      block_header();
      lzma2_chunks();
      align();
      skip(check_size);
    }
    skip(1);
    for (std::uint64_t fields = 2 * number(); fields > 0 && !has_ended(); --fields) number();  // the index
    align();
    skip(4 + 12);  // the index's CRC, and the footer
  }

  void block_header() {
    const std::uint64_t end = position_ + 4 * (peek() + 1);
    skip(1);
    const unsigned flags = byte();
    if ((flags & 0x40U) != 0) number();  // compressed size
    if ((flags & 0x80U) != 0) number();  // uncompressed size
    for (unsigned filter = 0; filter <= (flags & 3U); ++filter) {
      const std::uint64_t id = number();
      const std::uint64_t properties_size = number();
      const unsigned code = std::min(peek(), 40U);
      if (id == lzma2_filter) largest_ = std::max(largest_, std::uint64_t{2 + code % 2} << (code / 2 + 11));
      skip(properties_size);
    }
    position_ = end;
  }

  void lzma2_chunks() {
    while (const unsigned control = byte()) {
      if (control >= 0x80) skip(2);  // uncompressed size
      const unsigned size = (peek() << 8U | peek(1)) + 1;
      skip(2 + (control >= 0xC0 ? 1 : 0) + size);
    }
  }

  ByteSpan input_;
  std::uint64_t position_ = 0;
  std::uint64_t largest_ = 0;
};

}  // namespace

std::uint64_t largest_dictionary(Format format, ByteSpan input) {
  if (format == Format::xz) return XzWalk(input).largest_dictionary();
  return input.size() < 5 ? 0 : load_little<std::uint32_t>(&input[1]);
}

}  // namespace brine::detail
