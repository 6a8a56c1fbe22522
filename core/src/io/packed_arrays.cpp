#include <brine/internal/packed_arrays.hpp>

namespace brine::detail {

Buffer PackedArrays::add(Source elements) {
  const std::shared_ptr<std::byte[]> room = std::make_unique_for_overwrite<std::byte[]>(elements.size());
  Array& array = arrays_[room.get()];
  array.elements = std::move(elements);
  array.room = room;
  return {{room.get(), array.elements.size()}, room};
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
    if (!array.is_filled) array.elements.read_into(0, {array.room.get(), array.elements.size()});
    array.is_filled = true;
  }
}

}  // namespace brine::detail
