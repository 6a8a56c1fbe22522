#pragma once

// Ways to make and walk a Source that only brine's own libraries need.

#include <brine/source.hpp>

#include <string>
#include <string_view>

namespace brine::detail {

struct Sources {
  /// Bytes that lie nowhere in the input as they are.
  [[nodiscard]] static Source unpacked(Buffer bytes);
  /// As `Source::file`, for one of perhaps thousands: between reads it never holds a descriptor. A file that was
  /// changed or replaced meanwhile is an error, and so is a pipe or device.
  [[nodiscard]] static Source one_of_many(const std::filesystem::path& path, FileAccess access);
  /// A source of `size` bytes that were opened from `path`.
  [[nodiscard]] static Source from_file(std::filesystem::path path, std::uint64_t size, Source::ReadAt read_at);
  [[nodiscard]] static Source from_file(std::filesystem::path path, Buffer bytes);
};

/// Passes all of `source` to `output`, in bounded memory.
void for_each_piece(const Source& source, const Writer& output);

[[nodiscard]] std::string utf8_of(const std::filesystem::path& path);

}  // namespace brine::detail
