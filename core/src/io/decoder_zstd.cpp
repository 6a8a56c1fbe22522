#if BRINE_WITH_LIBARCHIVE

#include <brine/internal/fail.hpp>

#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <bit>
#include <new>

#include "io/decoder.hpp"

namespace brine::detail {
namespace {

class ZstdDecoder final : public Decoder {
 public:
  explicit ZstdDecoder(const Packed& packed) : Decoder(packed) {
    if (!context_) throw std::bad_alloc();
    constexpr int usual_window_log = 27;  // what zstd itself allows unasked, and `zstd --long` writes
    const int allowed = static_cast<int>(std::bit_width(packed.most_memory)) - 1;
    const int largest = ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound;
    check(ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, std::clamp(allowed, usual_window_log, largest)));
  }

 private:
  void check(std::size_t status) const {
    switch (const ZSTD_ErrorCode code = ZSTD_getErrorCode(status)) {
      case ZSTD_error_no_error: return;
      case ZSTD_error_memory_allocation: throw std::bad_alloc();
      case ZSTD_error_frameParameter_windowTooLarge:
        fail(ErrorCode::unsupported,
             "the zstd data needs a larger window than the 'memory' limit allows; raise that, or decompress it first");
      case ZSTD_error_dictionary_wrong:
        fail(ErrorCode::unsupported, "the zstd data needs the dictionary that it was made with; decompress it first");
      default: fail_damaged(ZSTD_getErrorString(code), code == ZSTD_error_checksum_wrong);
    }
  }

  Step decode(ByteSpan input, std::span<std::byte> output) override {
    ZSTD_inBuffer in{input.data(), input.size(), 0};
    ZSTD_outBuffer out{output.data(), output.size(), 0};
    const std::size_t status = ZSTD_decompressStream(context_.get(), &out, &in);
    note_window(ZSTD_sizeof_DCtx(context_.get()));
    check(status);
    return {in.pos, out.pos, status == 0};
  }

  bool start_next_stream() override { return has_input(); }

  std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

}  // namespace

std::unique_ptr<Decoder> zstd_decoder(const Packed& packed) { return std::make_unique<ZstdDecoder>(packed); }

}  // namespace brine::detail

#endif
