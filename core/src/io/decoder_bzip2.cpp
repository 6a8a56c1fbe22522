#if BRINE_WITH_LIBARCHIVE

#include <brine/detail/prices.hpp>

#include <bzlib.h>

#include <algorithm>
#include <new>

#include "io/decoder.hpp"

namespace brine::detail {
namespace {

class Bzip2Decoder final : public Decoder {
 public:
  explicit Bzip2Decoder(const Packed& packed) : Decoder(packed) { start(); }
  Bzip2Decoder(const Bzip2Decoder&) = delete;
  Bzip2Decoder& operator=(const Bzip2Decoder&) = delete;
  ~Bzip2Decoder() override { BZ2_bzDecompressEnd(&stream_); }

  [[nodiscard]] std::uint64_t work() const noexcept override { return block_bytes_ * price::bzip2_byte; }

 private:
  /// A step that reaches the next block is charged whole, so it is kept short.
  static constexpr std::size_t most_per_step = 64U << 10U;

  void start() {
    stream_ = {};
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }

  Step decode(ByteSpan input, std::span<std::byte> output) override {
    output = output.first(std::min(output.size(), most_per_step));
    stream_.next_in = reinterpret_cast<char*>(const_cast<std::byte*>(input.data()));
    stream_.avail_in = static_cast<unsigned>(input.size());
    stream_.next_out = reinterpret_cast<char*>(output.data());
    stream_.avail_out = static_cast<unsigned>(output.size());
    const int status = BZ2_bzDecompress(&stream_);
    if (status == BZ_MEM_ERROR) throw std::bad_alloc();
    if (status != BZ_OK && status != BZ_STREAM_END) fail_damaged("a block cannot be decoded, or fails its CRC");
    const Step step{input.size() - stream_.avail_in, output.size() - stream_.avail_out, status == BZ_STREAM_END};
    count_block_bytes(step);
    return step;
  }

  /// A block is slow for each of its own bytes, but the runs that those stand for are fast. The library does not tell
  /// them apart. It takes input only for a new block, though, and what passes a block's size after that must be runs.
  void count_block_bytes(const Step& step) noexcept {
    constexpr std::size_t largest_block = 900'000;
    if (step.consumed > 0) left_in_block_ = step.produced + largest_block;
    const std::size_t count = std::min(step.produced, left_in_block_);
    left_in_block_ -= count;
    block_bytes_ += count;
  }

  bool start_next_stream() override {
    if (chars_of(peek(3).bytes()) != "BZh") return false;
    BZ2_bzDecompressEnd(&stream_);
    start();
    return true;
  }

  bz_stream stream_{};
  std::uint64_t block_bytes_ = 0;
  std::size_t left_in_block_ = 0;
};

}  // namespace

std::unique_ptr<Decoder> bzip2_decoder(const Packed& packed) { return std::make_unique<Bzip2Decoder>(packed); }

}  // namespace brine::detail

#endif
