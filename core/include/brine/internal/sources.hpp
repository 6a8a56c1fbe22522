#pragma once

// Ways to make and walk a Source that only brine's own libraries need.

#include <brine/source.hpp>

#include <string>
#include <string_view>

namespace brine::detail {

/// Bytes that are made as they are read. Many threads may ask at once, for ranges that are checked and not empty.
class LazyBytes {
 public:
  LazyBytes() = default;
  LazyBytes(const LazyBytes&) = delete;
  LazyBytes& operator=(const LazyBytes&) = delete;
  virtual ~LazyBytes() = default;

  [[nodiscard]] virtual Buffer read(std::uint64_t offset, std::uint64_t length) = 0;
  virtual void read_into(std::uint64_t offset, std::span<std::byte> destination) = 0;
  /// All of them, kept from now on.
  [[nodiscard]] virtual Buffer held() = 0;
};

struct Sources {
  /// Bytes that lie nowhere in the input as they are.
  [[nodiscard]] static Source unpacked(Buffer bytes);
  [[nodiscard]] static Source lazy(std::uint64_t size, std::shared_ptr<LazyBytes> bytes);
  /// All of a source that is in memory or unpacks on demand, at an address that lasts as long as any copy of it.
  [[nodiscard]] static std::optional<Buffer> held(const Source& source);
  /// Tells the system that bytes read from `source` will not be needed soon. They stay readable.
  static void forget(const Source& source, ByteSpan bytes) noexcept;

  /// As `Source::file`, for one of perhaps thousands: between reads it never holds a descriptor. A file that was
  /// changed or replaced meanwhile is an error, and so is a pipe or device.
  [[nodiscard]] static Source one_of_many(const std::filesystem::path& path, FileAccess access);
  /// A source of `size` bytes that were opened from `path`.
  [[nodiscard]] static Source from_file(std::filesystem::path path, std::uint64_t size, Source::ReadAt read_at);
  [[nodiscard]] static Source from_file(std::filesystem::path path, Buffer bytes, bool is_mapped);
};

/// Passes all of `source` to `output`, in bounded memory.
void for_each_piece(const Source& source, const Writer& output);

[[nodiscard]] std::string utf8_of(const std::filesystem::path& path);

}  // namespace brine::detail
