#include <brine/detail/sizes.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/sources.hpp>

#include <algorithm>

#include "base/guard.hpp"
#include "io/growing_buffer.hpp"
#include "os/files.hpp"

namespace brine {

struct Source::Origin {
  Buffer memory{};
  ReadAt read_at{};  // if this or `lazy` is set, `memory` is unused
  std::shared_ptr<detail::LazyBytes> lazy{};
  std::filesystem::path path{};
  bool is_unpacked = false;
  bool is_mapped = false;
};

Source::Source(Origin origin, std::uint64_t size)
    : origin_(std::make_shared<const Origin>(std::move(origin))), size_(size) {}

Source::Source(Buffer bytes) : size_(bytes.size()) {
  origin_ = std::make_shared<const Origin>(Origin{.memory = std::move(bytes)});
}

Source::Source(std::uint64_t size, ReadAt read_at) : Source(Origin{.read_at = std::move(read_at)}, size) {
  if (!origin_->read_at) detail::fail(ErrorCode::invalid_argument, "a source needs a function to read with");
}

bool Source::is_in_memory() const noexcept { return !origin_ || (!origin_->read_at && !origin_->lazy); }

const std::filesystem::path& Source::path() const noexcept {
  static const std::filesystem::path none;
  return origin_ ? origin_->path : none;
}

std::optional<std::uint64_t> Source::offset() const noexcept {
  return origin_ && origin_->is_unpacked ? std::nullopt : std::optional(start_);
}

void Source::check_range(std::uint64_t offset, std::uint64_t length) const {
  if (offset > size_ || length > size_ - offset) {
    detail::fail(ErrorCode::truncated, "the input is truncated: it has {} bytes, too few for {} from byte {}", size_,
                 length, offset);
  }
}

Source Source::slice(std::uint64_t offset, std::uint64_t length) const {
  check_range(offset, length);
  Source part = *this;
  part.start_ += offset;
  part.size_ = length;
  return part;
}

Buffer Source::read(std::uint64_t offset, std::uint64_t length) const {
  check_range(offset, length);
  if (length == 0) return {};
  if (is_in_memory()) return origin_->memory.slice(start_ + offset, length);
  if (origin_->lazy) return origin_->lazy->read(start_ + offset, length);
  detail::GrowingBuffer bytes;
  read_into(offset, bytes.spare(detail::to_size(length)));
  bytes.keep(length);
  return std::move(bytes).finish();
}

void Source::read_into(std::uint64_t offset, std::span<std::byte> destination) const {
  check_range(offset, destination.size());
  if (destination.empty()) return;
  if (is_in_memory()) {
    std::copy_n(origin_->memory.data() + start_ + offset, destination.size(), destination.data());
    return;
  }
  if (origin_->lazy) return origin_->lazy->read_into(start_ + offset, destination);
  const std::string read = fmt::format("the read of {} bytes from byte {}", destination.size(), start_ + offset);
  detail::guarded(ErrorCode::io, read.c_str(), [&] { origin_->read_at(start_ + offset, destination); });
}

namespace detail {

Source Sources::unpacked(Buffer bytes) {
  const std::uint64_t size = bytes.size();
  return Source({.memory = std::move(bytes), .is_unpacked = true}, size);
}

Source Sources::lazy(std::uint64_t size, std::shared_ptr<LazyBytes> bytes) {
  return Source({.lazy = std::move(bytes), .is_unpacked = true}, size);
}

std::optional<Buffer> Sources::held(const Source& source) {
  if (source.is_in_memory()) return source.read_all();
  if (!source.origin_->lazy) return {};
  return source.origin_->lazy->held().slice(source.start_, source.size_);
}

void Sources::forget(const Source& source, ByteSpan bytes) noexcept {
  if (source.origin_ && source.origin_->is_mapped) os::drop_mapped_pages(bytes);
}

Source Sources::from_file(std::filesystem::path path, std::uint64_t size, Source::ReadAt read_at) {
  return Source({.read_at = std::move(read_at), .path = std::move(path)}, size);
}

Source Sources::from_file(std::filesystem::path path, Buffer bytes, bool is_mapped) {
  const std::uint64_t size = bytes.size();
  return Source({.memory = std::move(bytes), .path = std::move(path), .is_mapped = is_mapped}, size);
}

void for_each_piece(const Source& source, const Writer& output) {
  constexpr std::uint64_t piece = 4U << 20U;
  for (std::uint64_t done = 0; done < source.size();) {
    const Buffer bytes = source.read(done, std::min(piece, source.size() - done));
    output(bytes.bytes());
    done += bytes.size();
  }
}

std::string utf8_of(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

}  // namespace detail
}  // namespace brine
