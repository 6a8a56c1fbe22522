#if BRINE_WITH_LIBARCHIVE

#include <bzlib.h>

#include <new>

#include "io/decoder.hpp"

namespace brine::detail {
namespace {

class Bzip2Decoder final : public Decoder {
 public:
  explicit Bzip2Decoder(const Packed& packed) : Decoder(packed) { start(); }
  Bzip2Decoder(const Bzip2Decoder&) = delete;
  Bzip2Decoder& operator=(const Bzip2Decoder&) = delete;
  ~Bzip2Decoder() override { BZ2_bzDecompressEnd(&stream_); }

 private:
  void start() {
    stream_ = {};
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }

  Step decode(ByteSpan input, std::span<std::byte> output) override {
    stream_.next_in = reinterpret_cast<char*>(const_cast<std::byte*>(input.data()));
    stream_.avail_in = static_cast<unsigned>(input.size());
    stream_.next_out = reinterpret_cast<char*>(output.data());
    stream_.avail_out = static_cast<unsigned>(output.size());
    const int status = BZ2_bzDecompress(&stream_);
    if (status == BZ_MEM_ERROR) throw std::bad_alloc();
    if (status != BZ_OK && status != BZ_STREAM_END) fail_damaged("a block cannot be decoded, or fails its CRC");
    return {input.size() - stream_.avail_in, output.size() - stream_.avail_out, status == BZ_STREAM_END};
  }

  bool start_next_stream() override {
    if (chars_of(peek(3).bytes()) != "BZh") return false;
    BZ2_bzDecompressEnd(&stream_);
    start();
    return true;
  }

  bz_stream stream_{};
};

}  // namespace

std::unique_ptr<Decoder> bzip2_decoder(const Packed& packed) { return std::make_unique<Bzip2Decoder>(packed); }

}  // namespace brine::detail

#endif
