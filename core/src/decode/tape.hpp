#pragma once

#include <brine/buffer.hpp>

#include <cstdint>
#include <string>

namespace brine::detail {

/// A stream that keeps what has been read from it, so that it can be read again from an earlier offset.
class Tape {
 public:
  explicit Tape(const Reader& stream)
      : stream_(stream), reader_([this](std::span<std::byte> room) { return read(room); }) {}
  Tape(const Tape&) = delete;
  Tape& operator=(const Tape&) = delete;

  /// How much has arrived so far.
  [[nodiscard]] std::uint64_t size() const noexcept { return first_ + held_.size(); }
  /// Waits for a byte at `offset` or for the end.
  [[nodiscard]] bool ends_at(std::uint64_t offset) { return offset == size() && !receive(); }
  /// Rewinds, and gives the one reader of this tape.
  [[nodiscard]] const Reader& from(std::uint64_t offset) noexcept {
    position_ = offset;
    return reader_;
  }
  /// Valid until more is read or forgotten.
  [[nodiscard]] ByteSpan between(std::uint64_t begin, std::uint64_t end) const noexcept {
    return bytes_of(held_).subspan(begin - first_, end - begin);
  }
  void forget_before(std::uint64_t offset);

 private:
  std::size_t read(std::span<std::byte> room);
  bool receive();

  const Reader& stream_;
  Reader reader_;
  std::string held_;
  std::string block_ = std::string(std::size_t{64} << 10U, '\0');
  std::uint64_t first_ = 0;  // the offset of `held_`
  std::uint64_t position_ = 0;
  bool has_ended_ = false;
};

}  // namespace brine::detail
