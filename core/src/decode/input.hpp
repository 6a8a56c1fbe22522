#pragma once

#include "decode/opcodes.hpp"
#include "graph/graph.hpp"

namespace brine::detail {

/// Where a pickle's bytes come from. It owns the framing and the offset, and what it holds lives as long as the
/// document. A `Cursor` reads from it.
///
/// Reads come from a window: the rest of the current frame or, outside frames, the rest of the input. From a stream the
/// window holds only what was asked for, so that nothing is ever read ahead.
class Input {
 public:
  Input(std::string_view bytes, Graph& graph) noexcept;
  Input(const Reader& stream, Graph& graph) noexcept;

  /// At the end of a pickle: skips what is left of its last frame.
  void close_frame() noexcept;

  [[nodiscard]] std::uint64_t offset() const noexcept { return offset_of(next_); }

  /// The opcode that is being run. Where the input ends before one, it is no opcode at all.
  struct Step {
    Op op{};
    std::uint64_t offset = 0;
  };
  [[nodiscard]] Step step() const noexcept {
    return opcode_ != nullptr ? Step{static_cast<Op>(*opcode_), offset_of(opcode_)} : step_;
  }
  void set_step(Step step) noexcept {
    step_ = step;
    opcode_ = nullptr;
  }

 private:
  friend class Cursor;

  [[nodiscard]] std::uint64_t offset_of(const char* place) const noexcept {
    return reinterpret_cast<std::uintptr_t>(place) - origin_;
  }
  [[nodiscard]] std::size_t available() const noexcept { return end_ - next_; }

  void open_frame(std::uint64_t size);
  /// Makes the window hold this many bytes.
  void refill(std::uint64_t size);
  void refill_for_opcode();
  /// Makes the window hold a whole line, and returns its size without the line feed.
  std::size_t refill_line();
  void leave_frame();
  void read_stream(std::uint64_t size);
  void make_room(std::size_t size);
  [[noreturn]] void fail_truncated(std::string_view what_is_missing) const;

  const char* next_ = nullptr;
  const char* end_ = nullptr;
  std::uint64_t origin_ = 0;         // the address that offset 0 would have
  const char* input_end_ = nullptr;  // for a stream, the end of the room that it is read into
  bool is_in_frame_ = false;
  const char* opcode_ = nullptr;  // the cheapest way to note a step, valid while the window stays where it is
  Step step_;
  const Reader* stream_ = nullptr;
  char* room_ = nullptr;
  Graph& graph_;
};

}  // namespace brine::detail
