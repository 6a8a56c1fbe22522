#pragma once

#include <brine/buffer.hpp>
#include <brine/internal/endian.hpp>
#include <brine/value.hpp>

#include <cstdint>
#include <span>
#include <vector>

#include "tables/arrow/context.hpp"
#include "tables/arrow/types.hpp"

namespace brine::tables::detail {

struct Array;
using ArrayPtr = std::shared_ptr<const Array>;

[[nodiscard]] inline bool bit_at(const std::byte* bits, std::size_t index) noexcept {
  return (std::to_integer<unsigned>(bits[index / 8]) >> (index % 8) & 1U) != 0;
}
inline void set_bit(std::byte* bits, std::size_t index) noexcept { bits[index / 8] |= std::byte{1} << (index % 8); }
[[nodiscard]] constexpr std::size_t bytes_for_bits(std::size_t count) noexcept { return count / 8 + (count % 8 != 0); }

template <class T>
[[nodiscard]] T load_at(const Buffer& buffer, std::size_t index) noexcept {
  return brine::detail::load_little<T>(buffer.data() + index * sizeof(T));
}
template <class T>
void store_at(std::vector<std::byte>& buffer, std::size_t index, T value) noexcept {
  brine::detail::store_little(buffer.data() + index * sizeof(T), value);
}
/// An integer of any dtype. One of uint64 keeps its bits.
[[nodiscard]] inline std::int64_t integer_at(const Buffer& buffer, DType dtype, std::size_t index) noexcept {
  switch (dtype) {
    case DType::int8: return load_at<std::int8_t>(buffer, index);
    case DType::int16: return load_at<std::int16_t>(buffer, index);
    case DType::int32: return load_at<std::int32_t>(buffer, index);
    case DType::uint8: return load_at<std::uint8_t>(buffer, index);
    case DType::uint16: return load_at<std::uint16_t>(buffer, index);
    case DType::uint32: return load_at<std::uint32_t>(buffer, index);
    default: return load_at<std::int64_t>(buffer, index);
  }
}

/// Cells in Arrow's layout, already checked. Offsets start at 0, and buffers and children hold no more than is used.
/// Buffers lie at any alignment, and may be borrowed from the document.
struct Array {
  TypePtr type;
  std::size_t length = 0;
  std::size_t null_count = 0;
  Buffer validity{};  ///< Empty if no cell is null, or if the type is null.
  Buffer offsets{};
  Buffer values{};
  std::vector<ArrayPtr> children{};  ///< One for each of the type's fields.
  /// Where brine wrote the cells as JSON text: the objects that they stand for. Text from a file has none.
  std::vector<Value> objects{};
  /// Of timestamps in a zone: its offsets, if its name or this machine tells them.
  std::shared_ptr<const ZoneRules> zone_rules{};

  [[nodiscard]] bool is_null(std::size_t row) const noexcept {
    return null_count != 0 && (validity.empty() || !bit_at(validity.data(), row));
  }
  [[nodiscard]] std::int64_t integer(std::size_t row) const noexcept {
    return type->stored == DType::int64 ? load_at<std::int64_t>(values, row) : integer_at(values, type->stored, row);
  }
  [[nodiscard]] double floating(std::size_t row) const;
  /// Where a row's bytes or items start. The row after the last gives their end.
  [[nodiscard]] std::size_t start(std::size_t row) const noexcept {
    if (offsets.empty()) return row * static_cast<std::size_t>(type->width);
    if (!type->is_large) return load_at<std::uint32_t>(offsets, row);
    const auto offset = load_at<std::uint64_t>(offsets, row);
    return offset < SIZE_MAX ? static_cast<std::size_t>(offset) : SIZE_MAX;  // with 32 bits, still beyond any end
  }
  [[nodiscard]] std::string_view chars(std::size_t row) const noexcept {
    const std::size_t first = start(row);
    return {reinterpret_cast<const char*>(values.data()) + first, start(row + 1) - first};
  }
};

[[nodiscard]] ArrayPtr make_array(Array array);
/// The buffers that Arrow counts for an array of this type, in its order.
[[nodiscard]] std::vector<const Buffer*> buffers_of(const Array& array);
/// Fields by these names. They all have `length` rows.
[[nodiscard]] Array make_record(std::size_t length, std::span<const std::string> names, std::vector<ArrayPtr> children);
/// Gives an array its children, and its type their types.
void adopt(Array& array, std::vector<ArrayPtr> children);
[[nodiscard]] ArrayPtr with_extension(Array array, std::string_view name, std::string metadata = {});

/// One cell, behind any dictionaries.
struct Place {
  const Array* array;
  std::size_t row;
};
/// Nothing if the cell, or its category, is null.
[[nodiscard]] inline std::optional<Place> find_cell(const Array& array, std::size_t row) noexcept {
  Place place{&array, row};
  while (!place.array->is_null(place.row)) {
    if (place.array->type->id != TypeId::dictionary) return place;
    place = {place.array->children[0].get(), static_cast<std::size_t>(place.array->integer(place.row))};
  }
  return std::nullopt;
}

/// Sets the null count from a bitmap in which valid cells are 1, and keeps that if it is needed.
void set_validity(Array& array, Buffer bits);

/// A bitmap of the rows for which `test` holds.
template <class Test>
[[nodiscard]] Buffer pack_bits(std::size_t length, const Context& context, Test test) {
  context.work().spend(length, price::table_scan);
  std::vector<std::byte> bits = context.allocate(bytes_for_bits(length));
  const auto byte_at = [&](std::size_t first, std::size_t count) {
    unsigned byte = 0;
    for (std::size_t bit = 0; bit < count; ++bit) byte |= (test(first + bit) ? 1U : 0U) << bit;
    return static_cast<std::byte>(byte);
  };
  for (std::size_t i = 0; i < length / 8; ++i) bits[i] = byte_at(8 * i, 8);
  if (length % 8 != 0) bits.back() = byte_at(length - length % 8, length % 8);
  return bits;
}

/// Makes the rows for which `is_missing` holds null too. It is not asked about those that are null already.
template <class Test>
void mark_nulls(Array& array, const Context& context, Test is_missing) {
  const auto is_there = [&](std::size_t row) { return !is_missing(row); };
  const auto is_still_there = [&](std::size_t row) { return !array.is_null(row) && !is_missing(row); };
  set_validity(array, array.null_count == 0 ? pack_bits(array.length, context, is_there)
                                            : pack_bits(array.length, context, is_still_there));
}

/// The offsets of an array that is being made, as narrow as its total allows.
class Offsets {
 public:
  Offsets(std::size_t length, std::uint64_t total, const Context& context, bool prefers_large = false)
      : is_large_(prefers_large || total > INT32_MAX), bytes_(context.allocate(length + 1, is_large_ ? 8 : 4)) {}

  /// Ends the next row, which has this many bytes or items.
  void add(std::size_t size) noexcept {
    end_ += size;
    if (is_large_) {
      store_at<std::uint64_t>(bytes_, ++rows_, end_);
    } else {
      store_at(bytes_, ++rows_, static_cast<std::uint32_t>(end_));
    }
  }
  [[nodiscard]] std::size_t end() const noexcept { return end_; }
  /// An array of this type that lacks only its values and nulls.
  [[nodiscard]] Array finish(Type type) &&;

 private:
  bool is_large_;
  std::vector<std::byte> bytes_;
  std::size_t rows_ = 0;
  std::size_t end_ = 0;
};

/// Strings or binaries. `cell(row)` gives a `std::optional<std::string_view>`, and is asked twice.
template <class Cell>
[[nodiscard]] Array make_strings(TypeId id, std::size_t length, const Context& context, Cell cell,
                                 bool prefers_large = false) {
  context.work().spend_nodes(length);
  std::uint64_t total = 0;
  std::vector<std::byte> validity = context.allocate(bytes_for_bits(length));
  for (std::size_t row = 0; row < length; ++row) {
    if (const auto text = cell(row)) total = brine::detail::add_saturating(total, text->size());
  }
  Offsets offsets(length, total, context, prefers_large);
  std::vector<std::byte> values = context.allocate(total);
  for (std::size_t row = 0; row < length; ++row) {
    const auto text = cell(row);
    if (text) set_bit(validity.data(), row);
    if (text && !text->empty()) std::memcpy(values.data() + offsets.end(), text->data(), text->size());
    offsets.add(text ? text->size() : 0);
  }
  Array array = std::move(offsets).finish({.id = id});
  array.values = std::move(values);
  set_validity(array, std::move(validity));
  return array;
}

/// Some rows, which must be there. It shares all but offsets and bitmaps that have to be shifted, so the caller need
/// pay only if it keeps many slices of the same rows. It does not rely on the first offset being 0.
[[nodiscard]] ArrayPtr slice(const Array& array, std::size_t first, std::size_t count);

}  // namespace brine::tables::detail
