#include "tables/write/cell_text.hpp"

#include <brine/internal/json_text.hpp>
#include <brine/internal/utf8.hpp>

#include <algorithm>
#include <cmath>

#include "tables/arrow/extension_types.hpp"
#include "tables/write/scalar_text.hpp"

// NOLINTBEGIN(misc-no-recursion): bounded by max_depth
namespace brine::tables::detail {
namespace {

void write_json_string(Output& output, std::string_view text) {
  const auto is_plain = [](char letter) { return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\'; };
  if (!std::ranges::all_of(text, is_plain)) {
    std::string escaped;
    brine::detail::append_json_string(escaped, text);
    return output.put(escaped);
  }
  output.put('"');
  output.put(text);
  output.put('"');
}

void write_json_scalar(Output& output, const Array& array, std::size_t row) {
  const TypeId id = array.type->id;
  if (is_float(*array.type)) {
    const double number = array.floating(row);
    if (std::isnan(number)) return output.put("null");
    if (std::isinf(number)) return output.put(number < 0 ? R"("-Infinity")" : R"("Infinity")");
  }
  const bool is_string = id != TypeId::boolean && id != TypeId::number && id != TypeId::duration;
  if (is_string) output.put('"');
  ScalarText text;
  scalar_writer (*array.type)({&text, 1}, array, row, 'T');
  text.put_into(output);
  if (is_string) output.put('"');
}

void write_json_record(Output& output, const Array& array, std::size_t row, Account& work) {
  output.put('{');
  for (std::size_t i = 0; i < array.children.size(); ++i) {
    if (i > 0) output.put(',');
    write_json_string(output, array.type->fields[i].name);
    output.put(':');
    write_json(output, *array.children[i], row, work);
  }
  output.put('}');
}

void write_json_list(Output& output, const Array& array, std::size_t row, Account& work) {
  const std::size_t first = array.start(row);
  const std::size_t end = array.start(row + 1);
  work.spend(end - first);  // so that a false count is refused at once
  output.put('[');
  for (std::size_t item = first; item < end; ++item) {
    if (item > first) output.put(',');
    write_json(output, *array.children[0], item, work);
  }
  output.put(']');
}

/// Python's `repr` of a str or of bytes.
std::string literal(std::string_view text, bool is_bytes) {
  const char quote = text.find('\'') != text.npos && text.find('"') == text.npos ? '"' : '\'';
  std::string result(is_bytes ? "b" : "");
  result += quote;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (letter == quote || letter == '\\') result += '\\';
    if (code < ' ' || code == 0x7F || (is_bytes && code > 0x7F)) {
      brine::detail::append_python_escape(result, code);
    } else {
      result += letter;
    }
  }
  return result + quote;
}

std::string_view null_text(const Type& type) noexcept {
  if (type.id == TypeId::timestamp || type.id == TypeId::duration || type.extension == period_extension) return "NaT";
  return is_float(type) || type.id == TypeId::dictionary ? "nan" : "None";
}

std::string python_list(const Array& array, std::size_t row, const Context& context, std::size_t enough) {
  std::string text = "[";
  for (std::size_t item = array.start(row); item < array.start(row + 1) && text.size() < enough; ++item) {
    text +=
        (item > array.start(row) ? ", " : "") + python_text(*array.children[0], item, context, enough - text.size());
  }
  return text + ']';
}

std::string python_record(const Array& array, std::size_t row, const Context& context, std::size_t enough) {
  const auto part = [&](std::size_t i) { return python_text(*array.children[i], row, context, enough); };
  if (const auto closed = closed_side_of(*array.type)) {
    return fmt::format("{}{}, {}{}", closed == "left" || closed == "both" ? '[' : '(', part(0), part(1),
                       closed == "right" || closed == "both" ? ']' : ')');
  }
  std::string text = "{";
  for (std::size_t i = 0; i < array.children.size() && text.size() < enough; ++i) {
    text += fmt::format("{}{}: {}", i > 0 ? ", " : "", python_quoted(array.type->fields[i].name), part(i));
  }
  return text + '}';
}

std::string python_cell(const Array& array, std::size_t row, const Context& context, std::size_t enough) {
  const Type& type = *array.type;
  if (auto period = period_text(array, row)) return *std::move(period);
  switch (type.id) {
    case TypeId::boolean: return bit_at(array.values.data(), row) ? "True" : "False";
    case TypeId::duration: return timedelta_text(array.integer(row), type.unit);
    case TypeId::string: return std::string(array.chars(row).substr(0, enough));
    case TypeId::binary:
    case TypeId::fixed_binary: return literal(array.chars(row).substr(0, enough), true);
    case TypeId::list:
    case TypeId::fixed_list:
    case TypeId::map: return python_list(array, row, context, enough);
    case TypeId::record: return python_record(array, row, context, enough);
    case TypeId::calendar_interval: return json_text(array, row, context);
    default: return scalar_text(array, row);
  }
}

}  // namespace

void write_json(Output& output, const Array& array, std::size_t row, Account& work) {
  work.spend(price::table_cell_text);
  const auto place = find_cell(array, row);
  if (!place) return output.put("null");
  const auto [cells, at] = *place;
  switch (cells->type->id) {
    case TypeId::string:
      work.spend(cells->chars(at).size(), price::table_scan);
      return cells->objects.empty() ? write_json_string(output, cells->chars(at)) : output.put(cells->chars(at));
    case TypeId::binary:
    case TypeId::fixed_binary:
      work.spend(cells->chars(at).size(), price::table_scan);
      return output.put(R"({"$bytes":")" + brine::detail::base64(bytes_of(cells->chars(at))) + "\"}");
    case TypeId::list:
    case TypeId::fixed_list:
    case TypeId::map: return write_json_list(output, *cells, at, work);
    case TypeId::record: return write_json_record(output, *cells, at, work);
    case TypeId::calendar_interval:
      return output.put(fmt::format(
          R"({{"months":{},"days":{},"nanoseconds":{}}})", load_at<std::int32_t>(cells->values, 4 * at),
          load_at<std::int32_t>(cells->values, 4 * at + 1), load_at<std::int64_t>(cells->values, 2 * at + 1)));
    default: return write_json_scalar(output, *cells, at);
  }
}

std::string json_text(const Array& array, std::size_t row, const Context& context) {
  std::string text;
  Output output([&](ByteSpan bytes) { text += chars_of(bytes); }, &context.budget().memory(), Output::most_room);
  write_json(output, array, row, context.work());
  output.flush();
  return text;
}

std::string python_text(const Array& array, std::size_t row, const Context& context, std::size_t enough) {
  context.work().spend(2, price::table_cell_text);
  const auto place = find_cell(array, row);
  std::string text =
      place ? python_cell(*place->array, place->row, context, enough) : std::string(null_text(*array.type));
  context.hold(text.size());
  return text;
}

std::string python_quoted(std::string_view text) { return literal(text, false); }

}  // namespace brine::tables::detail
// NOLINTEND(misc-no-recursion)
