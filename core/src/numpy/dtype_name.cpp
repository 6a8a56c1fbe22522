#include "numpy/access.hpp"

#include <fmt/core.h>

#include <brine/internal/number_text.hpp>

namespace brine::detail {
namespace {

std::string quoted_name(std::string_view name) {
  const char quote = name.find('\'') != std::string_view::npos && name.find('"') == std::string_view::npos ? '"' : '\'';
  std::string text(1, quote);
  for (const char c : name) {
    if (c == quote || c == '\\') text += '\\';
    text += c;
  }
  return text += quote;
}

// NOLINTBEGIN(misc-no-recursion): dtypes nest no deeper than max_dtype_depth
template <class Range, class Spell>
std::string joined(const Range& range, Spell spell) {
  std::string text;
  for (const auto& item : range) text.append(text.empty() ? "" : ", ").append(spell(item));
  return text;
}

/// "<f4", "u1", "<M8[ns]", "S".
std::string short_name(const numpy::Dtype& dtype) {
  if (const ExtensionType* const type = NumpyAccess::node(dtype).extension) {
    return fmt::format("{}{}", dtype.is_big_endian() ? ">" : "", type->name);
  }
  if (dtype.kind() == numpy::Kind::boolean) return "?";
  if (dtype.kind() == numpy::Kind::object) return "O";
  std::string name = type_code_text(dtype) + time_unit_suffix(dtype);
  if (dtype.item_size() == 0) name.pop_back();
  const char order = byte_order_of(dtype);
  return order == '|' ? name : order + name;
}

bool is_packed_record(const numpy::Dtype& record) {
  std::size_t end = 0;
  for (const numpy::Field& field : record.fields()) {
    if (field.offset != end) return false;
    end += field.dtype.item_size();
  }
  return end == record.item_size();
}

/// The Python expression from which NumPy would make this dtype.
std::string dtype_expression(const numpy::Dtype& dtype);

std::string subarray_parts(const numpy::Dtype& dtype) {
  if (dtype.kind() != numpy::Kind::subarray) return dtype_expression(dtype);
  return fmt::format("{}, {}", dtype_expression(dtype.base()), shape_text(dtype.shape()));
}

std::string record_as_list(const numpy::Dtype& record) {
  return fmt::format("[{}]", joined(record.fields(), [](const numpy::Field& field) {
                       std::string name = quoted_name(field.name);
                       if (field.title) name = fmt::format("({}, {})", quoted_name(*field.title), name);
                       return fmt::format("({}, {})", name, subarray_parts(field.dtype));
                     }));
}

std::string record_as_dict(const numpy::Dtype& record) {
  using numpy::Field;
  const auto fields = record.fields();
  bool has_titles = false;
  const std::string titles = joined(fields, [&](const Field& field) {
    has_titles |= field.title.has_value();
    return field.title ? quoted_name(*field.title) : "None";
  });
  return fmt::format("{{'names': [{}], 'formats': [{}], 'offsets': [{}], {}'itemsize': {}}}",
                     joined(fields, [](const Field& field) { return quoted_name(field.name); }),
                     joined(fields, [](const Field& field) { return dtype_expression(field.dtype); }),
                     joined(fields, [](const Field& field) { return std::to_string(field.offset); }),
                     has_titles ? fmt::format("'titles': [{}], ", titles) : "", record.item_size());
}

std::string dtype_expression(const numpy::Dtype& dtype) {
  if (dtype.kind() == numpy::Kind::subarray) return fmt::format("({})", subarray_parts(dtype));
  if (dtype.kind() != numpy::Kind::record) return quoted_name(short_name(dtype));
  return is_packed_record(dtype) ? record_as_list(dtype) : record_as_dict(dtype);
}
// NOLINTEND(misc-no-recursion)

}  // namespace

std::string type_code_text(const numpy::Dtype& dtype) {
  const std::size_t size = dtype.item_size();
  return fmt::format("{}{}", NumpyAccess::node(dtype).letter, dtype.kind() == numpy::Kind::unicode ? size / 4 : size);
}

std::string time_unit_suffix(const numpy::Dtype& dtype) {
  const auto [name, multiple] = dtype.time_unit();
  if (name == "generic") return {};
  return multiple == 1 ? fmt::format("[{}]", name) : fmt::format("[{}{}]", multiple, name);
}

char byte_order_of(const numpy::Dtype& dtype) noexcept {
  if (dtype.is_big_endian()) return '>';
  const bool has_order = std::string_view("SVOT").find(NumpyAccess::node(dtype).letter) == std::string_view::npos;
  return has_order && dtype.item_size() != 1 ? '<' : '|';
}

}  // namespace brine::detail

namespace brine::numpy {

std::string Dtype::name() const {
  if (is_big_endian() || node_->extension != nullptr) return detail::short_name(*this);
  if (const auto dtype = numeric()) return std::string(name_of(*dtype));
  switch (kind()) {
    case Kind::floating: return fmt::format("float{}", 8 * item_size());
    case Kind::complex: return fmt::format("complex{}", 8 * item_size());
    case Kind::string: return "StringDType()";
    case Kind::datetime: return "datetime64" + detail::time_unit_suffix(*this);
    case Kind::timedelta: return "timedelta64" + detail::time_unit_suffix(*this);
    case Kind::object: return "object";
    case Kind::record:
    case Kind::subarray: return detail::dtype_expression(*this);
    default: return detail::byte_order_of(*this) + detail::type_code_text(*this);
  }
}

}  // namespace brine::numpy
