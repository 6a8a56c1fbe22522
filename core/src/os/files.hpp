#pragma once

// What brine::io needs of the operating system. Failures are `ErrorCode::io`, and name the file.

#include <brine/buffer.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <system_error>
#include <utility>

namespace brine::detail::os {

/// Throws "cannot open 'model.pt': permission denied". An empty path stands for standard input.
[[noreturn]] void fail_to(std::string_view action, const std::filesystem::path& path, std::error_code cause);

/// A name beside `target` that no other writer is likely to choose.
[[nodiscard]] std::filesystem::path temporary_name_for(const std::filesystem::path& target);

/// Whether a mapping of this size leaves enough addresses for the heap.
[[nodiscard]] bool has_room_to_map(std::uint64_t size) noexcept;
/// Whether so many addresses are free in one range.
[[nodiscard]] bool can_reserve(std::size_t size) noexcept;

/// Owns a descriptor or a Win32 handle.
class FileHandle {
 public:
  static constexpr std::intptr_t none = -1;

  explicit FileHandle(std::intptr_t raw = none) noexcept : raw_(raw) {}
  FileHandle(FileHandle&& other) noexcept : raw_(std::exchange(other.raw_, none)) {}
  FileHandle& operator=(FileHandle&& other) noexcept {
    std::swap(raw_, other.raw_);
    return *this;
  }
  ~FileHandle() { close(); }

  [[nodiscard]] std::intptr_t raw() const noexcept { return raw_; }
  explicit operator bool() const noexcept { return raw_ != none; }
  /// False if that failed, which is how some file systems report a lost write.
  bool close() noexcept;

 private:
  std::intptr_t raw_;
};

/// Tells one state of one file from any other.
struct FileVersion {
  std::uint64_t size;
  std::uint64_t device;
  std::uint64_t number;
  std::int64_t modified;

  bool operator==(const FileVersion&) const = default;
};

class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);
  [[nodiscard]] static InputFile standard_input();

  /// Empty for what must be read in order: a pipe, a device, or standard input of which a part is consumed.
  [[nodiscard]] std::optional<FileVersion> version() const;
  /// The mapping outlives this file. Empty if the system has none to give, or it would crowd a 32-bit address space.
  [[nodiscard]] std::optional<Buffer> map(std::uint64_t size) const;
  /// Both fill a prefix of `destination` and return its length, which is 0 only at the end of the file.
  [[nodiscard]] std::size_t read(std::span<std::byte> destination) const;
  [[nodiscard]] std::size_t read_at(std::uint64_t offset, std::span<std::byte> destination) const;

 private:
  explicit InputFile(FileHandle handle) noexcept : handle_(std::move(handle)) {}

  std::filesystem::path path_;
  FileHandle handle_;
};

/// Takes the pages of part of a mapped file out of this process's memory. A later read brings them back.
void drop_mapped_pages(ByteSpan bytes) noexcept;

/// The unbuffered part of `OutputFile`.
class PendingFile {
 public:
  /// `target` is no symbolic link, unless to a pipe or device.
  explicit PendingFile(std::filesystem::path target);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  void write(ByteSpan bytes);
  [[nodiscard]] bool would_replace() const;
  /// Waits until what was written is on the disk.
  void sync();
  void commit();

 private:
  void discard() noexcept;

  std::filesystem::path target_;
  std::filesystem::path temporary_;  // empty while no name of ours is in the folder
  FileHandle handle_;
  bool is_direct_ = false;  // writing to the target itself
};

}  // namespace brine::detail::os
