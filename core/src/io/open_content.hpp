#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "io/decoder.hpp"

namespace brine::detail {

/// Compressed content that was run through once, which checked it. Small content is kept whole. Of large content, only
/// the start and the blocks read last are kept, with places from which to decode the others.
class OpenContent {
 public:
  static constexpr std::size_t block_size = 1U << 20U;
  /// Sees the first pass after each piece, with all content so far while that is kept, and says whether to keep it.
  using Observe = std::function<bool(const Decoder& decoder, ByteSpan kept)>;

  OpenContent(Packed packed, const Observe& observe);

  [[nodiscard]] std::uint64_t size() const noexcept { return size_; }
  [[nodiscard]] const Source& rest() const noexcept { return rest_; }
  [[nodiscard]] bool is_whole() const noexcept { return start_.size() == size_; }
  /// The content from `offset` on, as far as it lies in one piece. It adds what it had to decode to `decoded`.
  [[nodiscard]] Buffer piece_at(std::uint64_t offset, std::uint64_t& decoded);

 private:
  struct Block {
    std::uint64_t offset;
    Buffer bytes;
  };

  void mark(const Decoder& decoder);
  /// The decoder that is nearest before `offset`.
  [[nodiscard]] std::unique_ptr<Decoder> take_decoder_for(std::uint64_t offset);
  void decode_block(Decoder& decoder);

  Packed packed_;
  std::uint64_t size_ = 0;
  Source rest_;
  Buffer start_;
  std::deque<Block> blocks_;  // the latest first
  std::unique_ptr<Decoder> running_;
  std::vector<std::unique_ptr<Decoder>> marks_;
  std::uint64_t mark_spacing_ = block_size;
};

}  // namespace brine::detail
