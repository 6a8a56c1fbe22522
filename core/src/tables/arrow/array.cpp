#include "tables/arrow/array.hpp"

#include <brine/internal/strided.hpp>

#include <bit>

namespace brine::tables::detail {
namespace {

Buffer slice_bits(const Buffer& bits, std::size_t first, std::size_t count) {
  if (first % 8 == 0) return bits.slice(first / 8, bytes_for_bits(count));
  const ByteSpan source = bits.bytes().subspan(first / 8);
  std::vector<std::byte> shifted(bytes_for_bits(count));
  for (std::size_t i = 0; i < shifted.size(); ++i) {
    shifted[i] = source[i] >> (first % 8);
    if (i + 1 < source.size()) shifted[i] |= source[i + 1] << (8 - first % 8);
  }
  return shifted;
}

template <class Offset>
Buffer slice_offsets(const Buffer& offsets, std::size_t first, std::size_t count) {
  const auto base = load_at<Offset>(offsets, first);
  if (base == 0) return offsets.slice(first * sizeof(Offset), (count + 1) * sizeof(Offset));
  std::vector<std::byte> shifted((count + 1) * sizeof(Offset));
  for (std::size_t i = 0; i <= count; ++i) store_at<Offset>(shifted, i, load_at<Offset>(offsets, first + i) - base);
  return shifted;
}

}  // namespace

double Array::floating(std::size_t row) const {
  if (type->stored == DType::float64) return load_at<double>(values, row);
  if (type->stored == DType::float32) return load_at<float>(values, row);
  double number = 0;
  brine::detail::convert_elements(values.bytes().subspan(row * 2, 2), DType::float16,
                                  std::as_writable_bytes(std::span(&number, 1)), DType::float64);
  return number;
}

ArrayPtr make_array(Array array) { return std::make_shared<const Array>(std::move(array)); }

std::vector<const Buffer*> buffers_of(const Array& array) {
  switch (storage_of(*array.type)) {
    case Storage::nothing: return {};
    case Storage::bits:
    case Storage::fixed: return {&array.validity, &array.values};
    case Storage::bytes: return {&array.validity, &array.offsets, &array.values};
    case Storage::items: return {&array.validity, &array.offsets};
    default: return {&array.validity};
  }
}

Array make_record(std::size_t length, std::span<const std::string> names, std::vector<ArrayPtr> children) {
  Type type{.id = TypeId::record};
  for (std::size_t i = 0; i < names.size(); ++i) type.fields.push_back({names[i], children[i]->type});
  return {.type = make_type(std::move(type)), .length = length, .children = std::move(children)};
}

void adopt(Array& array, std::vector<ArrayPtr> children) {
  Type type = *array.type;
  if (type.fields.empty() && children.size() == 1) type.fields.push_back({"item", nullptr});
  for (std::size_t i = 0; i < children.size(); ++i) {
    type.fields[i].type = children[i]->type;
    type.fields[i].is_nullable = type.fields[i].is_nullable || children[i]->null_count > 0;
  }
  array.type = make_type(std::move(type));
  array.children = std::move(children);
}

ArrayPtr with_extension(Array array, std::string_view name, std::string metadata) {
  Type type = *array.type;
  type.extension = name;
  type.extension_metadata = std::move(metadata);
  array.type = make_type(std::move(type));
  return make_array(std::move(array));
}

void set_validity(Array& array, Buffer bits) {
  const std::size_t words = array.length / 64;
  std::size_t valid = 0;
  for (std::size_t i = 0; i < words; ++i) valid += std::popcount(load_at<std::uint64_t>(bits, i));
  for (std::size_t row = words * 64; row < array.length; ++row) valid += bit_at(bits.data(), row) ? 1 : 0;
  array.null_count = array.length - valid;
  array.validity = array.null_count == 0 || array.type->id == TypeId::null ? Buffer() : std::move(bits);
}

Array Offsets::finish(Type type) && {
  if (is_large_ && type.id == TypeId::map) fail(ErrorCode::unsupported, "its maps have more entries than Arrow allows");
  type.is_large = is_large_;
  return {.type = make_type(std::move(type)), .length = rows_, .offsets = std::move(bytes_)};
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by max_depth
ArrayPtr slice(const Array& array, std::size_t first, std::size_t count) {
  const Type& type = *array.type;
  Array part{.type = array.type, .length = count, .zone_rules = array.zone_rules};
  if (!array.validity.empty()) set_validity(part, slice_bits(array.validity, first, count));
  if (!array.offsets.empty()) {
    part.offsets = type.is_large ? slice_offsets<std::uint64_t>(array.offsets, first, count)
                                 : slice_offsets<std::uint32_t>(array.offsets, first, count);
  }
  if (!array.objects.empty()) {
    const std::span<const Value> objects = std::span(array.objects).subspan(first, count);
    part.objects.assign(objects.begin(), objects.end());
  }
  const std::size_t start = array.start(first);
  const std::size_t size = array.start(first + count) - start;
  switch (storage_of(type)) {
    case Storage::nothing: part.null_count = count; break;
    case Storage::bits: part.values = slice_bits(array.values, first, count); break;
    case Storage::fixed:
      part.values = array.values.slice(first * value_size(type), count * value_size(type));
      part.children = array.children;
      break;
    case Storage::bytes: part.values = array.values.slice(start, size); break;
    case Storage::items:
    case Storage::fixed_items: part.children = {slice(*array.children[0], start, size)}; break;
    case Storage::fields:
      for (const ArrayPtr& child : array.children) part.children.push_back(slice(*child, first, count));
  }
  return make_array(std::move(part));
}

}  // namespace brine::tables::detail
