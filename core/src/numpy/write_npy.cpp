#include "numpy/access.hpp"

#include <brine/internal/endian.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/number_text.hpp>
#include <brine/internal/utf8.hpp>
#include <brine/npy.hpp>

#include <cstring>

namespace brine::detail {
namespace {

std::string header_string(std::string_view text) {
  if (!is_utf8(text, Surrogates::refuse)) fail(ErrorCode::unsupported, "the name of a field is not UTF-8");
  std::string literal = "'";
  for (const char c : text) {
    const bool is_plain = static_cast<unsigned char>(c) >= ' ' && c != '\'' && c != '\\';
    literal += is_plain ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<int>(c));
  }
  return literal + '\'';
}

// NOLINTBEGIN(misc-no-recursion): dtypes nest no deeper than max_dtype_depth
std::string descr_of(const numpy::Dtype& dtype);

/// Gaps are fields with no name.
std::string descr_of_record(const numpy::Dtype& record) {
  std::string fields;
  std::size_t end = 0;
  const auto pad_to = [&](std::size_t offset) {
    if (offset < end) fail(ErrorCode::unsupported, "a .npy file cannot hold fields that overlap or are out of order");
    if (offset > end) fields += fmt::format("('', '|V{}'), ", offset - end);
  };
  for (const numpy::Field& field : record.fields()) {
    pad_to(field.offset);
    std::string name = header_string(field.name);
    if (field.title) name = fmt::format("({}, {})", header_string(*field.title), name);
    const std::string shape = field.dtype.shape().empty() ? "" : ", " + shape_text(field.dtype.shape());
    fields += fmt::format("({}, {}{}), ", name, descr_of(field.dtype.base()), shape);
    end = field.offset + field.dtype.item_size();
  }
  pad_to(record.item_size());
  return fmt::format("[{}]", std::string_view(fields).substr(0, fields.size() - 2));
}

std::string descr_of(const numpy::Dtype& dtype) {
  if (dtype.kind() == numpy::Kind::record) return descr_of_record(dtype);
  if (dtype.kind() == numpy::Kind::subarray) {
    return fmt::format("({}, {})", descr_of(dtype.base()), shape_text(dtype.shape()));
  }
  if (dtype.has_objects() || is_extension_dtype(dtype)) {
    fail(ErrorCode::unsupported, "a .npy file cannot hold the dtype {} as plain data", dtype.name());
  }
  return fmt::format("'{}{}{}'", byte_order_of(dtype), type_code_text(dtype), time_unit_suffix(dtype));
}
// NOLINTEND(misc-no-recursion)

}  // namespace
}  // namespace brine::detail

namespace brine::numpy {

std::string npy_header(const Dtype& dtype, std::span<const std::int64_t> shape, Order order) {
  using namespace detail;
  constexpr std::size_t most_dimensions = 64;
  constexpr std::size_t alignment = 64;
  if (shape.size() > most_dimensions) fail(ErrorCode::unsupported, "NumPy cannot hold so many dimensions");
  if (dtype.kind() == Kind::subarray) fail(ErrorCode::invalid_argument, "only a field can be a subarray");
  static_cast<void>(numpy_byte_size(shape, dtype.item_size()));  // refuses a negative size
  const std::string text = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}", descr_of(dtype),
                                       order == Order::fortran ? "True" : "False", shape_text(shape));

  // Version 2 has a longer length, and version 3 is that in UTF-8.
  char version = text.size() + alignment > UINT16_MAX ? 2 : 1;
  if (!is_ascii(text)) version = 3;
  std::string header = std::string(npy_magic) + version + '\0';
  const std::size_t length_at = header.size();
  const std::size_t length_size = version == 1 ? 2 : 4;
  header.append(length_size, '\0').append(text);
  header.resize((header.size() / alignment + 1) * alignment, ' ');
  header.back() = '\n';
  const auto length = static_cast<std::uint32_t>(header.size() - length_at - length_size);
  std::memcpy(&header[length_at], &length, length_size);
  return header;
}

void write_npy(const Array& array, const Writer& output) {
  const std::string header = npy_header(array.dtype(), array.shape());
  detail::require_nothing_masked(array);
  output(bytes_of(header));
  detail::stream_stored_elements(array, output);
}

}  // namespace brine::numpy
