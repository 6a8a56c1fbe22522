// Sources that are files.

#include <brine/internal/fail.hpp>
#include <brine/internal/sources.hpp>

#include "io/growing_buffer.hpp"
#include "os/files.hpp"

namespace brine {
namespace {

namespace fs = std::filesystem;
using detail::Sources;
using detail::os::InputFile;

Buffer read_to_end(const InputFile& file) {
  detail::GrowingBuffer bytes;
  while (const std::size_t count = file.read(bytes.spare(64U << 10U))) bytes.keep(count);
  return std::move(bytes).finish();
}

void read_exactly(const InputFile& file, std::uint64_t offset, std::span<std::byte> destination) {
  while (!destination.empty()) {
    const std::size_t count = file.read_at(offset, destination);
    if (count == 0) detail::fail(ErrorCode::truncated, "the file was truncated after it was opened");
    offset += count;
    destination = destination.subspan(count);
  }
}

/// The whole of a file, if it is to be held in memory: because it can be mapped, or because it cannot seek.
std::optional<Buffer> hold_in_memory(const InputFile& file, const std::optional<detail::os::FileVersion>& version,
                                     FileAccess access) {
  if (!version) return read_to_end(file);
  return access == FileAccess::map ? file.map(version->size) : std::nullopt;
}

Source source_of(InputFile file, const fs::path& path, FileAccess access) {
  const auto version = file.version();
  if (auto bytes = hold_in_memory(file, version, access))
    return Sources::from_file(path, std::move(*bytes), version.has_value());
  return Sources::from_file(path, version->size,
                            [held = std::make_shared<const InputFile>(std::move(file))](
                                std::uint64_t offset, std::span<std::byte> out) { read_exactly(*held, offset, out); });
}

}  // namespace

Source Source::file(const fs::path& path, FileAccess access) {
  if (path.empty()) detail::fail(ErrorCode::io, "cannot open a file whose name is empty");
  return source_of(InputFile(path), path, access);
}

Source Source::standard_input() { return source_of(InputFile::standard_input(), {}, FileAccess::map); }

Source Sources::one_of_many(const fs::path& path, FileAccess access) {
  std::error_code failure;
  const fs::path absolute = fs::absolute(path, failure);  // the working directory may change before the next read
  const bool is_regular = !failure && fs::is_regular_file(absolute, failure);
  if (failure) os::fail_to("open", path, failure);
  if (!is_regular) fail(ErrorCode::io, "cannot open '{}': it is not a regular file", utf8_of(path));

  const InputFile file(path);
  const auto version = file.version();
  if (auto bytes = hold_in_memory(file, version, access))
    return from_file(path, std::move(*bytes), version.has_value());
  return from_file(path, version->size, [absolute, version](std::uint64_t offset, std::span<std::byte> out) {
    const InputFile again(absolute);
    if (again.version() != version) fail(ErrorCode::io, "'{}' changed after it was opened", utf8_of(absolute));
    read_exactly(again, offset, out);
  });
}

}  // namespace brine
