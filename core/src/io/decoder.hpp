#pragma once

// Decompression, a piece at a time. Each codec is one file over its own library.

#include <brine/detail/budget.hpp>
#include <brine/format.hpp>
#include <brine/source.hpp>

#include <memory>
#include <optional>
#include <string_view>
#include <utility>

namespace brine::detail {

enum class Codec { deflate, zlib, gzip, bzip2, xz, lzma, zstd, lz4 };

/// For any `Format` from gzip to lz4.
[[nodiscard]] Codec codec_of(Format format);

/// Compressed bytes, and what is known of their content.
struct Packed {
  Codec codec;
  Source bytes;
  std::uint64_t most_memory;  ///< For a dictionary or window that the data asks for.
  std::optional<std::uint64_t> size{};
  std::uint32_t crc = 0;  ///< Checked if there is a size, unless it is 0.
};

/// Joins streams that follow each other, as each format's own tool does.
class Decoder {
 public:
  [[nodiscard]] static std::unique_ptr<Decoder> of(const Packed& packed);
  Decoder& operator=(const Decoder&) = delete;
  virtual ~Decoder() = default;

  /// Fills `output` unless the content ends first, and returns how much it filled. Checksums are tested at the end.
  std::size_t read(std::span<std::byte> output);
  /// How much content has been read.
  [[nodiscard]] std::uint64_t position() const noexcept { return position_; }
  [[nodiscard]] bool has_ended() const noexcept { return has_ended_; }
  /// What that has cost, in a codec that is so slow that the limit on `decompressed` does not bound its time.
  [[nodiscard]] virtual std::uint64_t work() const noexcept { return 0; }
  /// Once the content has ended: the bytes after the last stream, in a format that lets any follow.
  [[nodiscard]] Source rest() const { return packed_.bytes.slice(consumed_, packed_.bytes.size() - consumed_); }
  /// A decoder that goes on from here, or null if the codec's library cannot copy its state.
  [[nodiscard]] virtual std::unique_ptr<Decoder> clone() const { return nullptr; }

 protected:
  struct Step {
    std::size_t consumed;
    std::size_t produced;
    bool ends_stream;
  };

  explicit Decoder(Packed packed) noexcept : packed_(std::move(packed)) {}
  Decoder(const Decoder& other);

  [[nodiscard]] const Packed& packed() const noexcept { return packed_; }
  /// These four are for what lies between streams.
  [[nodiscard]] bool has_input() const noexcept { return consumed_ < packed_.bytes.size(); }
  [[nodiscard]] Buffer peek(std::size_t most);
  [[nodiscard]] Buffer take(std::size_t size);
  void skip_zeros();

  /// Tells the fuzzers' check on cost how much the codec's library has reserved by now.
  void note_window([[maybe_unused]] std::uint64_t size) noexcept {
#ifdef BRINE_COST_LEDGER
    if (size > window_) cost_ledger.windows += size - std::exchange(window_, size);
#endif
  }

  [[noreturn]] void fail_damaged(std::string_view reason, bool is_checksum = false) const;

 private:
  /// Both spans are below 4 GiB. Only `input` may be empty, at its end; a step that then does nothing means a cut.
  virtual Step decode(ByteSpan input, std::span<std::byte> output) = 0;
  /// After a stream: makes ready for the next, if there is one.
  virtual bool start_next_stream() = 0;

  std::size_t fill(std::span<std::byte> output);
  [[nodiscard]] ByteSpan next_input();
  void check_content(ByteSpan newest);
  [[noreturn]] void fail_truncated() const;

#ifdef BRINE_COST_LEDGER
  std::uint64_t window_ = 0;
#endif
  Packed packed_;
  Buffer piece_;  // of the input, from `piece_start_` on
  std::uint64_t piece_start_ = 0;
  std::uint64_t consumed_ = 0;
  std::uint64_t position_ = 0;
  std::uint32_t crc_ = 0;
  bool has_ended_ = false;
};

[[nodiscard]] std::unique_ptr<Decoder> deflate_decoder(const Packed& packed);
// A build without libarchive lacks these.
[[nodiscard]] std::unique_ptr<Decoder> bzip2_decoder(const Packed& packed);
[[nodiscard]] std::unique_ptr<Decoder> xz_decoder(const Packed& packed);
[[nodiscard]] std::unique_ptr<Decoder> zstd_decoder(const Packed& packed);
[[nodiscard]] std::unique_ptr<Decoder> lz4_decoder(const Packed& packed);

[[noreturn]] void fail_without_libarchive(std::string_view format);

}  // namespace brine::detail
