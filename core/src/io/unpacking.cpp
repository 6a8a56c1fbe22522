#include "io/unpacking.hpp"

#include <brine/detail/sizes.hpp>
#include <brine/internal/sources.hpp>
#include <brine/internal/zip.hpp>

#include <algorithm>
#include <thread>
#include <utility>

#include "io/growing_buffer.hpp"
#include "io/open_content.hpp"

namespace brine::detail {
namespace {

/// Up to this size, content is kept from its first pass. Beyond it, memory is worth a second pass.
constexpr std::size_t largest_kept_content = 16 * OpenContent::block_size;

/// How often content is decoded in all before it is kept for good, so that no order of reads makes the cost grow.
std::uint64_t most_passes(Codec codec) noexcept {
  if (codec == Codec::zstd || codec == Codec::lz4) return 6;
  return codec == Codec::bzip2 || codec == Codec::xz || codec == Codec::lzma ? 3 : 4;
}

class ContentOnDemand final : public LazyBytes {
 public:
  ContentOnDemand(Packed packed, std::uint64_t size, std::string member, std::shared_ptr<RecentContents> recent)
      : packed_(std::move(packed)), size_(size), member_(std::move(member)), recent_(std::move(recent)) {
    packed_.size = size;
  }

  void adopt(const std::shared_ptr<OpenContent>& content) {
    open_ = content;
    decoded_ += size_;
    recent_->keep(content);
  }

  Buffer read(std::uint64_t offset, std::uint64_t length) override {
    return locked([&] {
      if (is_too_large_to_keep(length)) return unpack_all();
      const Buffer first = piece_at(offset);
      if (first.size() >= length) return first.slice(0, length);
      GrowingBuffer bytes;
      copy_to(offset, bytes.spare(to_size(length)).first(length));
      bytes.keep(length);
      return std::move(bytes).finish();
    });
  }

  void read_into(std::uint64_t offset, std::span<std::byte> destination) override {
    locked([&] {
      if (!is_too_large_to_keep(destination.size())) return copy_to(offset, destination);
      decoded_ += size_;
      Decoder::of(packed_)->read(destination);
    });
  }

  Buffer held() override {
    return locked([&] { return hold(); });
  }

 private:
  template <class Action>
  std::invoke_result_t<Action> locked(Action action) {
    const std::scoped_lock lock(mutex_);
    if (fault_) throw Error(*fault_);
    try {
      return in_member(member_, action);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::io) fault_ = error;  // finding it again would take another pass
      throw;
    }
  }

  [[nodiscard]] bool has_passes_left() const noexcept { return decoded_ / most_passes(packed_.codec) < size_; }

  /// Whether a read wants all of large content, which one pass can both check and deliver.
  [[nodiscard]] bool is_too_large_to_keep(std::uint64_t length) const noexcept {
    return length == size_ && size_ > largest_kept_content && !held_ && has_passes_left();
  }

  Buffer unpack_all() {
    decoded_ += size_;
    return unpack_whole(packed_);
  }

  Buffer hold() {
    if (held_) return *held_;
    const std::shared_ptr<OpenContent> content = open_.lock();
    return held_.emplace(content && content->is_whole() && size_ > 0 ? content->piece_at(0, decoded_) : unpack_all());
  }

  Buffer piece_at(std::uint64_t offset) {
    if (held_ || !has_passes_left()) return hold().slice(offset);
    std::shared_ptr<OpenContent> content = open_.lock();
    if (content) {
      recent_->keep(content);
    } else {
      content = std::make_shared<OpenContent>(packed_, [&](const Decoder& /*decoder*/, ByteSpan kept) {
        return size_ <= largest_kept_content || kept.size() < OpenContent::block_size;
      });
      adopt(content);
    }
    return content->piece_at(offset, decoded_);
  }

  void copy_to(std::uint64_t offset, std::span<std::byte> destination) {
    for (std::size_t done = 0; done < destination.size();) {
      const Buffer piece = piece_at(offset + done);
      const std::size_t count = std::min(piece.size(), destination.size() - done);
      std::copy_n(piece.data(), count, &destination[done]);
      done += count;
    }
  }

  Packed packed_;
  std::uint64_t size_;
  std::string member_;
  std::shared_ptr<RecentContents> recent_;

  std::mutex mutex_;
  std::weak_ptr<OpenContent> open_;
  std::optional<Buffer> held_;
  std::optional<Error> fault_;
  std::uint64_t decoded_ = 0;
};

/// The most to decode in one go, where the size is only a claim.
std::size_t next_piece_size(const Packed& packed, const Decoder& decoder) noexcept {
  return std::min<std::uint64_t>(OpenContent::block_size, packed.size.value_or(UINT64_MAX) - decoder.position());
}

}  // namespace

void check_packed(const Packed& packed) {
  GrowingBuffer scratch;
  for (const std::unique_ptr<Decoder> decoder = Decoder::of(packed); !decoder->has_ended();) {
    decoder->read(scratch.spare(next_piece_size(packed, *decoder)));
  }
}

Buffer unpack_whole(const Packed& packed) {
  GrowingBuffer content;
  for (const std::unique_ptr<Decoder> decoder = Decoder::of(packed); !decoder->has_ended();) {
    content.keep(decoder->read(content.spare(next_piece_size(packed, *decoder))));
  }
  return std::move(content).finish();
}

std::uint64_t most_work_to_unpack(Codec codec, std::uint64_t size) noexcept {
  return codec == Codec::bzip2 ? add_saturating(0, size, most_passes(codec) * price::bzip2_byte) : 0;
}

Unpacked unpack_stream(Packed packed, Budget& budget, const std::function<bool(std::string_view start)>& may_drop) {
  std::uint64_t size = 0;
  std::uint64_t work = 0;
  const auto content = std::make_shared<OpenContent>(packed, [&](const Decoder& decoder, ByteSpan kept) {
    budget.decompressed().spend(decoder.position() - std::exchange(size, decoder.position()));
    budget.work().spend(decoder.work() - std::exchange(work, decoder.work()));
    return kept.size() != largest_kept_content || !may_drop(chars_of(kept));
  });
  if (content->is_whole()) {
    std::uint64_t decoded = 0;
    return {Sources::unpacked(size == 0 ? Buffer() : content->piece_at(0, decoded)), content->rest()};
  }
  budget.work().spend(work, most_passes(packed.codec) - 1);
  auto bytes = std::make_shared<ContentOnDemand>(std::move(packed), size, "", std::make_shared<RecentContents>());
  bytes->adopt(content);
  return {Sources::lazy(size, std::move(bytes)), content->rest()};
}

void RecentContents::keep(const std::shared_ptr<OpenContent>& content) {
  static const std::size_t most = std::max(4U, std::thread::hardware_concurrency());  // each thread may read its own
  const std::scoped_lock lock(mutex_);
  std::erase(contents_, content);
  contents_.push_front(content);
  if (contents_.size() > most) contents_.pop_back();
}

Source unpack_on_demand(Packed packed, std::string member, std::shared_ptr<RecentContents> recent) {
  const std::uint64_t size = packed.size.value_or(0);
  return Sources::lazy(
      size, std::make_shared<ContentOnDemand>(std::move(packed), size, std::move(member), std::move(recent)));
}

}  // namespace brine::detail
