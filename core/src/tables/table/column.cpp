#include <brine/tables/column.hpp>

#include "tables/table/contents.hpp"
#include "tables/write/scalar_text.hpp"

namespace brine::tables {
namespace {

[[noreturn]] void fail_column_type(const Column& column, std::string_view expected) {
  detail::fail(ErrorCode::wrong_type, "expected {}, but column '{}' is {}", expected, column.name(),
               to_string(column.type()));
}

std::optional<detail::Place> checked_cell(const detail::Array& array, std::size_t row) {
  if (row >= array.length) detail::fail(ErrorCode::not_found, "no row {} in a column of {}", row, array.length);
  return detail::find_cell(array, row);
}

/// `get` has seen that the cell is not null.
detail::Place present_cell(const detail::Array& array, std::size_t row) {
  return detail::find_cell(array, row).value_or(detail::Place{&array, row});
}

}  // namespace

const Type& Column::type() const noexcept { return *array_->type; }

std::size_t Column::size() const noexcept { return array_->length; }

std::size_t Column::null_count() const noexcept {
  if (type().id != TypeId::dictionary || array_->children[0]->null_count == 0) return array_->null_count;
  std::size_t count = 0;
  for (std::size_t row = 0; row < size(); ++row) count += detail::find_cell(*array_, row) ? 0 : 1;
  return count;
}

bool Column::is_null(std::size_t row) const { return !checked_cell(*array_, row); }

Value Column::number(std::size_t row) const {
  const auto [array, at] = present_cell(*array_, row);
  const Type& stored = *array->type;
  if (stored.id == TypeId::boolean) return detail::bit_at(array->values.data(), at);
  if (stored.stored == DType::unknown) fail_column_type(*this, "numbers");
  if (detail::is_float(stored)) return array->floating(at);
  const std::int64_t integer = array->integer(at);
  if (stored.stored == DType::uint64 && integer < 0) {
    detail::fail(ErrorCode::out_of_range, "{} in column '{}' fits only uint64", static_cast<std::uint64_t>(integer),
                 name_);
  }
  return integer;
}

std::uint64_t Column::unsigned_number(std::size_t row) const {
  const auto [array, at] = present_cell(*array_, row);
  return array->type->stored == DType::uint64 ? static_cast<std::uint64_t>(array->integer(at))
                                              : number(row).as<std::uint64_t>();
}

ByteSpan Column::bytes(std::size_t row, TypeId wanted) const {
  const auto [array, at] = present_cell(*array_, row);
  const TypeId id = array->type->id == TypeId::fixed_binary ? TypeId::binary : array->type->id;
  if (id != wanted) fail_column_type(*this, wanted == TypeId::string ? "strings" : "bytes");
  return bytes_of(array->chars(at));
}

std::string Column::text(std::size_t row) const {
  const auto [array, at] = present_cell(*array_, row);
  const Type& stored = *array->type;
  const bool has_text =
      detail::scalar_writer(stored) != nullptr && stored.id != TypeId::number && stored.id != TypeId::boolean;
  return has_text ? detail::scalar_text(*array, at) : std::string(chars_of(bytes(row, TypeId::string)));
}

Column Column::part(std::string name, detail::ArrayPtr array) const {
  return detail::Access::column(std::move(name), std::move(array), owner_, false);
}

Column Column::items(std::size_t row) const {
  const detail::Storage storage = detail::storage_of(type());
  if (storage != detail::Storage::items && storage != detail::Storage::fixed_items) fail_column_type(*this, "lists");
  const std::size_t count = is_null(row) ? 0 : array_->start(row + 1) - array_->start(row);
  return part(name_, detail::slice(*array_->children[0], array_->start(row), count));
}

Column Column::field(std::string_view name) const {
  if (type().id != TypeId::record) fail_column_type(*this, "records");
  for (std::size_t i = 0; i < type().fields.size(); ++i) {
    if (type().fields[i].name == name) return part(std::string(name), array_->children[i]);
  }
  detail::fail(ErrorCode::not_found, "no field '{}' in {}", name, to_string(type()));
}

Column Column::categories() const {
  if (type().id != TypeId::dictionary) fail_column_type(*this, "a dictionary");
  return part(name_, array_->children[0]);
}

Column Column::codes() const {
  if (type().id != TypeId::dictionary) fail_column_type(*this, "a dictionary");
  detail::Array codes = *array_;
  codes.type = detail::number_type(type().stored);
  codes.children.clear();
  return part(name_, detail::make_array(std::move(codes)));
}

}  // namespace brine::tables
