// xz, and its forerunner lzma.

#if BRINE_WITH_LIBARCHIVE

#include <brine/detail/budget.hpp>

#include <lzma.h>

#include <new>

#include "io/decoder.hpp"

namespace brine::detail {
namespace {

class XzDecoder final : public Decoder {
 public:
  explicit XzDecoder(const Packed& packed) : Decoder(packed) { start(); }
  XzDecoder(const XzDecoder&) = delete;
  XzDecoder& operator=(const XzDecoder&) = delete;
  ~XzDecoder() override { lzma_end(&stream_); }

 private:
  void start() {
    check(packed().codec == Codec::xz ? lzma_stream_decoder(&stream_, packed().most_memory, 0)
                                      : lzma_alone_decoder(&stream_, packed().most_memory));
  }

  void check(lzma_ret status) const {
    switch (status) {
      case LZMA_OK:
      case LZMA_STREAM_END:
      case LZMA_BUF_ERROR: return;
      case LZMA_MEM_ERROR: throw std::bad_alloc();
      case LZMA_MEMLIMIT_ERROR: fail_over_limit(&Limits::memory, packed().most_memory);
      case LZMA_FORMAT_ERROR: fail_damaged("a stream has no valid header");
      case LZMA_OPTIONS_ERROR: fail_damaged("it asks for a filter or option that liblzma lacks");
      default: fail_damaged("a block cannot be decoded, or fails its check");
    }
  }

  Step decode(ByteSpan input, std::span<std::byte> output) override {
    stream_.next_in = reinterpret_cast<const std::uint8_t*>(input.data());
    stream_.avail_in = input.size();
    stream_.next_out = reinterpret_cast<std::uint8_t*>(output.data());
    stream_.avail_out = output.size();
    const lzma_ret status = lzma_code(&stream_, LZMA_RUN);
    if (status != LZMA_MEMLIMIT_ERROR) note_window(lzma_memusage(&stream_));
    check(status);
    return {input.size() - stream_.avail_in, output.size() - stream_.avail_out, status == LZMA_STREAM_END};
  }

  bool start_next_stream() override {
    const bool is_xz = packed().codec == Codec::xz;
    if (is_xz) skip_zeros();
    if (is_xz ? !has_input() : chars_of(peek(2).bytes()) != std::string_view("\x5D\0", 2)) return false;
    start();
    return true;
  }

  lzma_stream stream_{};
};

}  // namespace

std::unique_ptr<Decoder> xz_decoder(const Packed& packed) { return std::make_unique<XzDecoder>(packed); }

}  // namespace brine::detail

#endif
