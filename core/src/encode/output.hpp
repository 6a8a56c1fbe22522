#pragma once

#include "decode/opcodes.hpp"
#include "graph/block.hpp"

#include <brine/buffer.hpp>
#include <brine/detail/budget.hpp>
#include <brine/internal/endian.hpp>

namespace brine::detail {

/// Collects opcodes and passes them on in pieces of about 64 KiB, which from protocol 4 on are frames.
class PickleOutput {
 public:
  /// Starts with PROTO where the protocol has it.
  PickleOutput(const Writer& writer, int protocol, Account& account);

  void op(Op code) {
    if (next_ >= full_) [[unlikely]] {
      flush();
    }
    *next_++ = static_cast<std::byte>(code);
  }

  template <class T>
  void op(Op code, T argument) {
    op(code);
    store_little(next_, argument);
    next_ += sizeof argument;
  }

  /// An opcode, a length and that many bytes.
  template <class Length>
  void counted(Op code, std::string_view payload) {
    if (payload.size() > spare_room) [[unlikely]] {
      flush();  // a large payload goes out from where it lies, between frames
      op(code, static_cast<Length>(payload.size()));
      flush_unframed();
      return send(bytes_of(payload));
    }
    op(code, static_cast<Length>(payload.size()));
    next_ += payload.copy(reinterpret_cast<char*>(next_), payload.size());
  }

  /// Part of a text argument. Protocols that have those have no frames, so it may be cut anywhere.
  void text(std::string_view part) {
    if (next_ >= full_ || part.size() > spare_room) [[unlikely]] {
      flush();
      return send(bytes_of(part));
    }
    next_ += part.copy(reinterpret_cast<char*>(next_), part.size());
  }

  void line(Op code, std::string_view argument) {
    op(code);
    text(argument);
    text("\n");
  }

  void flush();

 private:
  static constexpr std::size_t frame_header = 9;
  static constexpr std::size_t frame_target = std::size_t{64} << 10U;
  static constexpr std::size_t spare_room = std::size_t{32} << 10U;

  void flush_unframed();
  void send(ByteSpan bytes);

  const Writer& writer_;
  Account& account_;
  bool has_frames_;
  Block buffer_{frame_header + frame_target + frame_header + spare_room};
  std::byte* start_ = buffer_.data() + frame_header;
  std::byte* next_ = start_;
  std::byte* full_ = start_ + frame_target;
};

}  // namespace brine::detail
