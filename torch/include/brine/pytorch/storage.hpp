#pragma once

#include <brine/buffer.hpp>
#include <brine/dtype.hpp>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace brine::detail {
class StorageData;
struct TensorAccess;
}  // namespace brine::detail

namespace brine::pytorch {

/// Where bytes lie, uncompressed, in a checkpoint.
struct Position {
  std::filesystem::path file;  ///< Empty if the checkpoint came from memory or from a caller's `read_at`.
  std::uint64_t offset;        ///< From the start of that file or input.
};

/// The bytes that tensors are views of. They are fetched when asked for, not when the checkpoint is opened.
/// Copies share one storage and keep its input alive. It is safe to read from many threads.
class Storage {
 public:
  /// A storage over a caller's bytes, which must be a whole number of little-endian elements.
  explicit Storage(Buffer bytes, DType dtype = DType::uint8);

  /// The name that the checkpoint's pickle has for it, such as "0". Empty if it has none.
  [[nodiscard]] std::string_view key() const noexcept;
  /// The archive member that holds it, such as "model/data/0". Empty if there is none.
  [[nodiscard]] std::string member() const;
  /// Where it was when it was saved, such as "cpu" or "cuda:1".
  [[nodiscard]] std::string_view device() const noexcept;
  /// The type that it was saved with; uint8 if it is untyped. A tensor may view it as another.
  [[nodiscard]] DType dtype() const noexcept;
  [[nodiscard]] std::uint64_t size_bytes() const noexcept;
  /// Whether the stored elements are big-endian. Reading a tensor swaps them; reading the storage does not.
  [[nodiscard]] bool is_big_endian() const noexcept;
  /// Empty if the bytes are compressed, or in no file. Over a `read_at` source this may cost a read.
  [[nodiscard]] std::optional<Position> position() const;
  /// A key for maps: equal exactly for copies of one storage.
  [[nodiscard]] const void* identity() const noexcept { return data_.get(); }

  /// The bytes as they are stored, by default up to the end; with no copy if the input is mapped or in memory.
  /// A range outside the storage is `ErrorCode::invalid_argument`.
  [[nodiscard]] Buffer bytes(std::uint64_t offset = 0, std::optional<std::uint64_t> length = {}) const;

  /// The CRC-32 that the container records for the bytes, if it records one.
  [[nodiscard]] std::optional<std::uint32_t> recorded_crc32() const;
  /// Reads all the bytes, and throws `ErrorCode::checksum` if they differ from `recorded_crc32`.
  void verify() const;

  using IsSmallHandle = Storage;  // For brine's own use: `Native` holds it in place.

 private:
  explicit Storage(std::shared_ptr<const detail::StorageData> data) noexcept : data_(std::move(data)) {}
  friend detail::TensorAccess;

  std::shared_ptr<const detail::StorageData> data_;
};

}  // namespace brine::pytorch
