#include "encode/output.hpp"

#include "base/guard.hpp"

namespace brine::detail {

PickleOutput::PickleOutput(const Writer& writer, int protocol, Account& account)
    : writer_(writer), account_(account), has_frames_(protocol >= 4) {
  if (protocol >= 2) op(Op::proto, static_cast<std::uint8_t>(protocol));
  if (has_frames_) flush_unframed();
}

void PickleOutput::flush() {
  constexpr std::size_t smallest_frame = 4;
  const std::uint64_t size = next_ - start_;
  if (!has_frames_ || size < smallest_frame) return flush_unframed();
  std::byte* header = start_ - frame_header;
  *header = static_cast<std::byte>(Op::frame);
  store_little(header + 1, size);
  send({header, std::exchange(next_, start_)});
}

void PickleOutput::flush_unframed() { send({start_, std::exchange(next_, start_)}); }

void PickleOutput::send(ByteSpan bytes) {
  if (bytes.empty()) return;
  account_.spend(bytes.size());
  guarded(ErrorCode::io, "the writer", [&] { writer_(bytes); });
}

}  // namespace brine::detail
