#include <brine/internal/fail.hpp>

#include <zlib.h>

#include <algorithm>
#include <memory>
#include <new>

#include "io/compression.hpp"

namespace brine::detail {
namespace {

class Inflater {
 public:
  explicit Inflater(DeflateFraming framing) {
    int window = MAX_WBITS;  // zlib takes the framing from this number's sign and range
    if (framing == DeflateFraming::raw) {
      window = -MAX_WBITS;
      name_ = "deflated";
    } else if (framing == DeflateFraming::gzip) {
      window = MAX_WBITS + 16;
      name_ = "gzip";
    }
    if (inflateInit2(&stream_, window) != Z_OK) throw std::bad_alloc();
  }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream_); }

  /// Inflates one stream, and returns the input after it.
  ByteSpan run(ByteSpan input, const Writer& output) {
    inflateReset(&stream_);
    for (int status = Z_OK; status != Z_STREAM_END;) {
      const auto offered = static_cast<uInt>(std::min<std::size_t>(input.size(), 1U << 30U));
      stream_.next_in = reinterpret_cast<Bytef*>(const_cast<std::byte*>(input.data()));
      stream_.avail_in = offered;
      stream_.next_out = reinterpret_cast<Bytef*>(piece_.get());
      stream_.avail_out = piece_size;
      status = inflate(&stream_, Z_NO_FLUSH);
      if (status != Z_OK && status != Z_STREAM_END) fail_with_status(status);
      input = input.subspan(offered - stream_.avail_in);
      output({piece_.get(), piece_size - stream_.avail_out});
    }
    return input;
  }

 private:
  static constexpr uInt piece_size = 96U << 10U;

  [[noreturn]] void fail_with_status(int status) const {
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status == Z_BUF_ERROR) fail_truncated_stream(name_);
    const std::string_view reason = stream_.msg != nullptr ? stream_.msg : "it needs a preset dictionary";
    fail(reason.ends_with(" check") ? ErrorCode::checksum : ErrorCode::malformed, "the {} data is damaged: {}", name_,
         reason);
  }

  z_stream stream_{};
  std::string_view name_ = "zlib";
  std::unique_ptr<std::byte[]> piece_ = std::make_unique_for_overwrite<std::byte[]>(piece_size);
};

}  // namespace

void inflate_stream(DeflateFraming framing, ByteSpan input, const Writer& output) {
  Inflater inflater(framing);
  input = inflater.run(input, output);
  // As in Python's gzip module, zeros may pad each member, and whatever else follows must be another member.
  while (framing == DeflateFraming::gzip) {
    const std::size_t next = chars_of(input).find_first_not_of('\0');
    if (next == std::string_view::npos) return;
    input = inflater.run(input.subspan(next), output);
  }
}

}  // namespace brine::detail
