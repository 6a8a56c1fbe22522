#pragma once

#include <brine/buffer.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>

namespace brine {

namespace detail {
struct Sources;
}

/// How the bytes of a file are reached.
enum class FileAccess {
  map,   ///< Mapped, so that nothing is copied. If another process truncates the file, this one may be killed.
  read,  ///< Plain reads, for files that may change underneath: a truncation is then an `Error`.
};

/// Bytes that can be read at any offset, from any thread. Copies share what they read from.
class Source {
 public:
  /// Fills the whole span with the bytes at `offset`, or throws. Threads that share a source call it concurrently.
  using ReadAt = std::function<void(std::uint64_t offset, std::span<std::byte> destination)>;

  /// No bytes.
  Source() = default;
  Source(Buffer bytes);
  /// For ranges that the application serves, say from object storage. It is never asked for more than `size`.
  Source(std::uint64_t size, ReadAt read_at);

  /// A mapped file holds no descriptor. A pipe or device, which cannot seek, is read to its end at once.
  [[nodiscard]] static Source file(const std::filesystem::path& path, FileAccess access = FileAccess::map);
  /// All that is left of standard input, read as binary.
  [[nodiscard]] static Source standard_input();

  [[nodiscard]] std::uint64_t size() const noexcept { return size_; }

  /// The bytes of a range, with no copy if they are in memory. A range past the end is `ErrorCode::truncated`.
  [[nodiscard]] Buffer read(std::uint64_t offset, std::uint64_t length) const;
  [[nodiscard]] Buffer read_all() const { return read(0, size_); }
  void read_into(std::uint64_t offset, std::span<std::byte> destination) const;
  /// Whether `read` makes no copy, which is true of buffers and mapped files.
  [[nodiscard]] bool is_in_memory() const noexcept;

  /// A range as a source of its own. Nothing is read.
  [[nodiscard]] Source slice(std::uint64_t offset, std::uint64_t length) const;

  /// The file that this source, or the one it is a slice of, was opened from. Otherwise it is empty.
  [[nodiscard]] const std::filesystem::path& path() const noexcept;
  /// Where this source starts in the one that the application made, which is 0 unless it is a slice. It is empty for
  /// bytes that brine decompressed.
  [[nodiscard]] std::optional<std::uint64_t> offset() const noexcept;

 private:
  struct Origin;
  friend detail::Sources;

  explicit Source(Origin origin, std::uint64_t size);
  void check_range(std::uint64_t offset, std::uint64_t length) const;

  std::shared_ptr<const Origin> origin_;
  std::uint64_t start_ = 0;
  std::uint64_t size_ = 0;
};

}  // namespace brine
