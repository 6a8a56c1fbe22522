#pragma once

#include <brine/source.hpp>

#include <map>
#include <memory>
#include <mutex>
#include <optional>

namespace brine::detail {

/// The elements of large NumPy arrays that are left in their file. Each has its room in the document, which takes no
/// memory, and must not be read, until `unpack`.
class PackedArrays {
 public:
  /// The room for `elements`.
  [[nodiscard]] Buffer add(Source elements);
  void merge(PackedArrays&& other) { arrays_.merge(other.arrays_); }
  [[nodiscard]] bool empty() const noexcept { return arrays_.empty(); }

  /// The elements for which these bytes are the room, if they are.
  [[nodiscard]] std::optional<Source> find(ByteSpan room) const;
  /// Fills the rooms that are still empty. Many threads may call it at once.
  void unpack() const;

 private:
  struct Array {
    Source elements;
    std::shared_ptr<std::byte[]> room;
    mutable std::mutex mutex;
    mutable bool is_filled = false;
  };

  std::map<const std::byte*, Array> arrays_;
  std::shared_ptr<std::byte[]> block_;
  std::span<std::byte> spare_;  // of `block_`
};

}  // namespace brine::detail
