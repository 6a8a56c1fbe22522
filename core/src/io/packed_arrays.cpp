#include <brine/detail/sizes.hpp>
#include <brine/internal/packed_arrays.hpp>

#include <algorithm>

namespace brine::detail {

Buffer PackedArrays::add(Source elements) {
  // Small blocks would come from parts of the heap that are in use already.
  constexpr std::size_t least_block = 48U << 20U;
  constexpr std::size_t alignment = 64;
  const std::size_t length = to_size(elements.size());
  const std::size_t size = (length / alignment + 1) * alignment;
  if (size > spare_.size()) {
    block_ = std::make_unique_for_overwrite<std::byte[]>(std::max(size, least_block));
    spare_ = {block_.get(), std::max(size, least_block)};
  }
  const std::shared_ptr<std::byte[]> room(block_, spare_.data());
  spare_ = spare_.subspan(size);
  Array& array = arrays_[room.get()];
  array.elements = std::move(elements);
  array.room = room;
  return {{room.get(), length}, room};
}

std::optional<Source> PackedArrays::find(ByteSpan room) const {
  const auto found = arrays_.find(room.data());
  if (found == arrays_.end()) return {};
  const Array& array = found->second;
  const std::scoped_lock lock(array.mutex);
  return array.is_filled ? std::nullopt : std::optional(array.elements.slice(0, room.size()));
}

void PackedArrays::unpack() const {
  for (const auto& [start, array] : arrays_) {
    const std::scoped_lock lock(array.mutex);
    if (!array.is_filled) array.elements.read_into(0, {array.room.get(), to_size(array.elements.size())});
    array.is_filled = true;
  }
}

}  // namespace brine::detail
