// Deflate: bare as in a zip, or framed as zlib or gzip.

#include <zlib.h>

#include <new>

#include "io/decoder.hpp"

namespace brine::detail {
namespace {

class DeflateDecoder final : public Decoder {
 public:
  explicit DeflateDecoder(const Packed& packed) : Decoder(packed) {
    int window = MAX_WBITS;  // zlib takes the framing from this number's sign and range
    if (packed.codec == Codec::deflate) window = -MAX_WBITS;
    if (packed.codec == Codec::gzip) window = MAX_WBITS + 16;
    if (inflateInit2(&stream_, window) != Z_OK) throw std::bad_alloc();
  }
  DeflateDecoder(const DeflateDecoder& other) : Decoder(other) {
    if (inflateCopy(&stream_, const_cast<z_stream*>(&other.stream_)) != Z_OK) throw std::bad_alloc();
  }
  DeflateDecoder& operator=(const DeflateDecoder&) = delete;
  ~DeflateDecoder() override { inflateEnd(&stream_); }

  std::unique_ptr<Decoder> clone() const override { return std::make_unique<DeflateDecoder>(*this); }

 private:
  Step decode(ByteSpan input, std::span<std::byte> output) override {
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<std::byte*>(input.data()));
    stream_.avail_in = static_cast<uInt>(input.size());
    stream_.next_out = reinterpret_cast<Bytef*>(output.data());
    stream_.avail_out = static_cast<uInt>(output.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      const std::string_view reason = stream_.msg != nullptr ? stream_.msg : "it needs a preset dictionary";
      fail_damaged(reason, reason.ends_with(" check"));
    }
    return {input.size() - stream_.avail_in, output.size() - stream_.avail_out, status == Z_STREAM_END};
  }

  /// As in Python's gzip module, zeros may pad each member, and whatever else follows must be another member.
  bool start_next_stream() override {
    if (packed().codec != Codec::gzip) return false;
    skip_zeros();
    inflateReset(&stream_);
    return has_input();
  }

  z_stream stream_{};
};

}  // namespace

std::unique_ptr<Decoder> deflate_decoder(const Packed& packed) { return std::make_unique<DeflateDecoder>(packed); }

}  // namespace brine::detail
