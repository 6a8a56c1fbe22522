#pragma once

// Bytes that change owners, and outputs.

#include "types.hpp"

#include <brine/buffer.hpp>

namespace brine::c {

/// A buffer that C has handed over. Make it before anything can fail: it is released unless it is taken.
class GivenBuffer {
 public:
  explicit GivenBuffer(brine_buffer buffer) noexcept : buffer_(buffer) {}
  GivenBuffer(const GivenBuffer&) = delete;
  GivenBuffer& operator=(const GivenBuffer&) = delete;
  ~GivenBuffer() { brine_buffer_free(&buffer_); }

  Buffer take();

 private:
  brine_buffer buffer_;
};

/// Hands C the `bytes` that `owner` keeps alive.
template <class Owner>
brine_buffer buffer_to_c(ByteSpan bytes, std::unique_ptr<Owner> owner) noexcept {
  const auto release = [](void* held) {
    std::default_delete<Owner>()(static_cast<std::remove_extent_t<Owner>*>(held));
  };
  return {to_c(bytes).data, bytes.size(), owner.release(), release};
}
brine_buffer buffer_to_c(std::string text);

/// Empties a buffer that is about to be filled, if there is one, so that a failure leaves nothing to free.
inline void clear(brine_buffer* buffer) noexcept {
  if (buffer != nullptr) *buffer = {};
}

/// A caller's `brine_output`. Make it before anything else can fail.
class Output {
 public:
  explicit Output(const brine_output& output);

  /// Runs `produce(const Writer&)`. A path is refused.
  void stream(const std::function<void(const Writer&)>& produce) const;

  /// Runs `produce` with a path or else with a `Writer`.
  template <class Produce>
  void save(Produce&& produce) const {
    output_.path != nullptr ? produce(path_from_c(output_.path)) : stream(produce);
  }

 private:
  brine_output output_;
};

}  // namespace brine::c
