#pragma once

// What a container implements to serve the bytes of a storage.

#include <brine/pytorch/storage.hpp>
#include <brine/value.hpp>

#include <atomic>

namespace brine::detail {

struct StorageInfo {
  std::string key{};
  std::string device = "cpu";
  DType dtype = DType::uint8;
  std::uint64_t size_bytes = 0;
  bool is_big_endian = false;
};

/// Many threads may call it at once. Ranges are checked against `size_bytes` before they reach it, and an error that
/// it throws is given the member's name. The rebuild functions read no data, so a container may learn where the bytes
/// lie after the pickle is loaded.
class StorageData {
 public:
  explicit StorageData(StorageInfo&& description) : info(std::move(description)) {}
  StorageData(const StorageData&) = delete;
  StorageData& operator=(const StorageData&) = delete;
  virtual ~StorageData() = default;

  /// Exactly `length` bytes. A tensor is streamed in many consecutive ranges.
  [[nodiscard]] virtual Buffer read(std::uint64_t offset, std::size_t length) const = 0;
  /// Worth overriding where it saves the copy that `read` would make.
  virtual void read_into(std::uint64_t offset, std::span<std::byte> out) const;
  /// Whether `read` hands out parts of memory that stays where it is for as long as this object lives.
  [[nodiscard]] virtual bool is_resident() const = 0;
  /// Makes that so, if unpacking is all that it takes, and says whether it is so.
  [[nodiscard]] virtual bool hold() const { return is_resident(); }

  [[nodiscard]] virtual std::string member() const { return {}; }
  [[nodiscard]] virtual std::optional<pytorch::Position> position() const { return {}; }
  [[nodiscard]] virtual std::optional<std::uint32_t> recorded_crc32() const { return {}; }
  /// For bytes that are taken from another storage: verifies that.
  virtual void verify_source() const {}

  const StorageInfo info;
  mutable std::atomic<bool> is_verified = false;
};

[[nodiscard]] pytorch::Storage make_storage(std::shared_ptr<const StorageData> data) noexcept;

/// A storage over bytes that are at hand. Its size is theirs, whatever `info` says.
[[nodiscard]] pytorch::Storage memory_storage(StorageInfo info, Buffer bytes);

/// A storage view, as old files have them: `count` elements of `whole` from element `first` on. The range is checked.
[[nodiscard]] pytorch::Storage storage_view(const pytorch::Storage& whole, std::string key, std::int64_t first,
                                            std::int64_t count);

}  // namespace brine::detail
