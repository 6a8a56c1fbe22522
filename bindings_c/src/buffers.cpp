#include "buffers.hpp"

#include <utility>

using namespace brine;
using namespace brine::c;

Buffer GivenBuffer::take() {
  const ByteSpan bytes = from_c(brine_bytes{buffer_.data, buffer_.size});
  if (buffer_.release == nullptr) return Buffer::copy(bytes);
  const brine_buffer taken = std::exchange(buffer_, {});
  return {bytes, std::shared_ptr<void>(taken.owner, taken.release)};  // which also releases if it fails
}

brine_buffer c::buffer_to_c(std::string text) {
  auto owner = std::make_unique<std::string>(std::move(text));
  const ByteSpan bytes = bytes_of(*owner);
  return buffer_to_c(bytes, std::move(owner));
}

Output::Output(const brine_output& output) : output_(output) {
  clear(output.buffer);
  if ((output.buffer != nullptr) + (output.path != nullptr) + (output.write != nullptr) != 1) {
    refuse("an output needs exactly one of a buffer, a path and a writer");
  }
}

void Output::stream(const std::function<void(const Writer&)>& produce) const {
  if (output_.path != nullptr) refuse("this function writes to a buffer or a writer, and not to a path");
  if (output_.write != nullptr) {
    return produce([this](ByteSpan bytes) {
      call_back("the writer", output_.write, output_.user, to_c(bytes).data, bytes.size());
    });
  }
  std::string collected;
  produce([&](ByteSpan bytes) { collected += chars_of(bytes); });
  *output_.buffer = buffer_to_c(std::move(collected));
}

brine_buffer brine_borrow(const void* data, size_t size) {
  return {data, size, nullptr, [](void*) {}};
}

void brine_buffer_free(brine_buffer* buffer) {
  if (buffer == nullptr) return;
  const brine_buffer taken = std::exchange(*buffer, {});
  if (taken.release != nullptr) taken.release(taken.owner);
}
