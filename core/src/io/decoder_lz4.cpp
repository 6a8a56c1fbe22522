// lz4's frames, and the legacy frames of `lz4 -l`, which liblz4 leaves to its caller.

#if BRINE_WITH_LIBARCHIVE

#include <brine/internal/endian.hpp>

#include <lz4.h>
#include <lz4frame.h>

#include <algorithm>
#include <new>

#include "io/decoder.hpp"

namespace brine::detail {
namespace {

class Lz4Decoder final : public Decoder {
 public:
  explicit Lz4Decoder(const Packed& packed) : Decoder(packed) {
    LZ4F_dctx* context = nullptr;
    if (LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION)) != 0) throw std::bad_alloc();
    context_.reset(context);
    start_frame();
  }

 private:
  static constexpr std::uint32_t frame_magic = 0x184D2204;
  static constexpr std::uint32_t legacy_magic = 0x184C2102;
  static constexpr std::uint32_t skippable_magic = 0x184D2A50;  // with any last digit
  static constexpr int legacy_block_size = 8 << 20;

  std::optional<std::uint32_t> next_word() {
    const Buffer word = peek(sizeof(std::uint32_t));
    if (word.size() < sizeof(std::uint32_t)) return {};
    return load_little<std::uint32_t>(word.data());
  }

  bool start_frame() {
    const std::uint32_t magic = next_word().value_or(0);
    is_legacy_ = magic == legacy_magic;
    if (is_legacy_) static_cast<void>(take(sizeof magic));
    return is_legacy_ || magic == frame_magic || (magic & ~0xFU) == skippable_magic;
  }

  /// Each block of a legacy frame is treated as a stream. No block is so long that its length spells a magic number.
  bool start_next_stream() override {
    const std::optional<std::uint32_t> length = is_legacy_ ? next_word() : std::nullopt;
    if (!length || *length > LZ4_COMPRESSBOUND(legacy_block_size)) return start_frame();
    const Buffer block = take(sizeof *length + *length).slice(sizeof *length);
    if (!block_) block_ = std::make_unique_for_overwrite<std::byte[]>(legacy_block_size);
    const int size =
        LZ4_decompress_safe(reinterpret_cast<const char*>(block.bytes().data()), reinterpret_cast<char*>(block_.get()),
                            static_cast<int>(block.size()), legacy_block_size);
    if (size < 0) fail_damaged("a block cannot be decoded");
    unread_ = {block_.get(), static_cast<std::size_t>(size)};
    return true;
  }

  Step decode(ByteSpan input, std::span<std::byte> output) override {
    if (is_legacy_) {
      const std::size_t count = std::min(unread_.size(), output.size());
      std::copy_n(unread_.begin(), count, output.begin());
      unread_ = unread_.subspan(count);
      return {0, count, unread_.empty()};
    }
    std::size_t consumed = input.size();
    std::size_t produced = output.size();
    const std::size_t status =
        LZ4F_decompress(context_.get(), output.data(), &produced, input.data(), &consumed, nullptr);
    if (LZ4F_isError(status) != 0) {
      const std::string_view reason = LZ4F_getErrorName(status);
      if (reason == "ERROR_allocation_failed") throw std::bad_alloc();
      fail_damaged(reason, reason.ends_with("Checksum_invalid"));
    }
    return {consumed, produced, status == 0};
  }

  std::unique_ptr<LZ4F_dctx, LZ4F_errorCode_t (*)(LZ4F_dctx*)> context_{nullptr, LZ4F_freeDecompressionContext};
  bool is_legacy_ = false;
  std::unique_ptr<std::byte[]> block_;
  ByteSpan unread_;  // of `block_`
};

}  // namespace

std::unique_ptr<Decoder> lz4_decoder(const Packed& packed) { return std::make_unique<Lz4Decoder>(packed); }

}  // namespace brine::detail

#endif
