#pragma once

#include <brine/buffer.hpp>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace brine::detail {

/// Writes a zip without seeking: members stored and aligned, with CRCs, and zip64 where it is needed.
/// Equal members give equal bytes. The caller keeps the names distinct.
class ZipWriter {
 public:
  static constexpr std::uint64_t alignment = 64;

  explicit ZipWriter(Writer output) noexcept : output_(std::move(output)) {}

  void add(std::string_view name, ByteSpan content);
  /// `produce` writes the content, in pieces of any length that add up to `size`.
  void add(std::string_view name, std::uint64_t size, const std::function<void(const Writer&)>& produce);
  /// Writes the central directory, without which the output is no zip.
  void finish();

 private:
  void emit(ByteSpan bytes);
  void emit_record();

  Writer output_;
  std::uint64_t position_ = 0;
  std::uint64_t count_ = 0;
  std::string record_;  // kept, to spare each member its allocations
  std::string directory_;
};

}  // namespace brine::detail
