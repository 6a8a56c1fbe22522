#include "io/open_content.hpp"

#include <brine/internal/fail.hpp>

#include <algorithm>

#include "io/growing_buffer.hpp"

namespace brine::detail {
namespace {

// A zip has its pickle at the start and its directory at the end, so opening one needs no second pass.
constexpr std::size_t kept_start = 4 * OpenContent::block_size;
constexpr std::size_t kept_blocks = 12;
constexpr std::size_t most_marks = 256;  // of 40 KB each

}  // namespace

OpenContent::OpenContent(Packed packed, const Observe& observe) : packed_(std::move(packed)) {
  const std::unique_ptr<Decoder> decoder = Decoder::of(packed_);
  GrowingBuffer kept;
  // The pieces double, so that small content takes small blocks, and then end on multiples of the block size.
  for (bool keeps = true; keeps && !decoder->has_ended();) {
    const std::size_t wanted = std::clamp<std::uint64_t>(decoder->position(), block_size / 64, block_size);
    kept.keep(decoder->read(kept.spare(wanted).first(wanted)));
    keeps = observe(*decoder, kept.content());
    mark(*decoder);
  }
  if (decoder->has_ended()) {
    start_ = std::move(kept).finish();
    marks_.clear();
  } else {
    start_ = Buffer::copy(kept.content().first(std::min(kept_start, kept.content().size())));
    kept = {};
  }
  while (!decoder->has_ended()) {
    decode_block(*decoder);
    observe(*decoder, {});
    mark(*decoder);
  }
  size_ = decoder->position();
  rest_ = decoder->rest();
}

void OpenContent::mark(const Decoder& decoder) {
  if (decoder.has_ended() || decoder.position() % mark_spacing_ != 0) return;
  if (std::unique_ptr<Decoder> copy = decoder.clone()) marks_.push_back(std::move(copy));
  if (marks_.size() < most_marks) return;
  mark_spacing_ *= 2;
  std::erase_if(marks_, [&](const std::unique_ptr<Decoder>& each) { return each->position() % mark_spacing_ != 0; });
}

void OpenContent::decode_block(Decoder& decoder) {
  const std::uint64_t offset = decoder.position();
  if (blocks_.size() == kept_blocks) blocks_.pop_back();
  GrowingBuffer bytes;
  bytes.keep(decoder.read(bytes.spare(block_size).first(block_size)));
  blocks_.push_front({offset, std::move(bytes).finish()});
}

std::unique_ptr<Decoder> OpenContent::take_decoder_for(std::uint64_t offset) {
  const auto after = std::ranges::upper_bound(marks_, offset, {}, &Decoder::position);
  const Decoder* const mark = after == marks_.begin() ? nullptr : std::prev(after)->get();
  std::unique_ptr<Decoder> running = std::move(running_);
  if (running && running->position() <= offset && (mark == nullptr || mark->position() <= running->position())) {
    return running;
  }
  running.reset();
  return mark != nullptr ? mark->clone() : Decoder::of(packed_);
}

Buffer OpenContent::piece_at(std::uint64_t offset, std::uint64_t& decoded) {
  if (offset < start_.size()) return start_.slice(offset);
  const auto holds_offset = [&](const Block& block) { return offset - block.offset < block.bytes.size(); };
  if (const auto found = std::ranges::find_if(blocks_, holds_offset); found != blocks_.end()) {
    std::rotate(blocks_.begin(), found, std::next(found));
  } else {
    std::unique_ptr<Decoder> decoder = take_decoder_for(offset);  // a failure leaves no decoder half way
    while (decoder->position() <= offset) {
      if (decoder->has_ended()) fail(ErrorCode::io, "the compressed data changed after it was opened");
      decode_block(*decoder);
      decoded += block_size;
      // A reader may step back a little, as from a zip's end to its directory. The rest of the way is of no use.
      if (decoder->position() + block_size <= offset) blocks_.pop_front();
    }
    if (!decoder->has_ended()) running_ = std::move(decoder);
  }
  return blocks_.front().bytes.slice(offset - blocks_.front().offset);
}

}  // namespace brine::detail
