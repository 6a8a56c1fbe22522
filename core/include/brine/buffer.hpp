#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace brine {

using ByteSpan = std::span<const std::byte>;

[[nodiscard]] inline ByteSpan bytes_of(std::string_view text) noexcept {
  return {reinterpret_cast<const std::byte*>(text.data()), text.size()};
}
[[nodiscard]] inline std::string_view chars_of(ByteSpan bytes) noexcept {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Immutable bytes with a shared owner. Copying a buffer copies no bytes.
class Buffer {
 public:
  Buffer() = default;
  /// Takes over a string or vector; pass it with `std::move` to avoid a copy.
  Buffer(std::string bytes);
  Buffer(std::vector<std::byte> bytes);
  /// Bytes that stay valid and unchanged for as long as `owner` lives.
  Buffer(ByteSpan bytes, std::shared_ptr<const void> owner) noexcept : bytes_(bytes), owner_(std::move(owner)) {}

  [[nodiscard]] static Buffer copy(ByteSpan bytes);
  /// No copy and no owner: the caller keeps `bytes` alive and unchanged for as long as anything made from them lives.
  [[nodiscard]] static Buffer borrow(ByteSpan bytes) noexcept { return {bytes, nullptr}; }

  [[nodiscard]] ByteSpan bytes() const noexcept { return bytes_; }
  [[nodiscard]] const std::byte* data() const noexcept { return bytes_.data(); }
  [[nodiscard]] std::size_t size() const noexcept { return bytes_.size(); }
  [[nodiscard]] bool empty() const noexcept { return bytes_.empty(); }

  /// A part with the same owner, by default up to the end. A range outside the buffer is `ErrorCode::truncated`.
  [[nodiscard]] Buffer slice(std::size_t offset, std::size_t length = std::dynamic_extent) const;

 private:
  ByteSpan bytes_;
  std::shared_ptr<const void> owner_;
};

/// Supplies input. It puts some bytes at the start of the span and returns how many, which may be 0 only at the end of
/// the input. It throws to report a failure.
using Reader = std::function<std::size_t(std::span<std::byte>)>;

/// Receives output. It must take all the bytes that it is given, or throw.
using Writer = std::function<void(ByteSpan)>;

}  // namespace brine
