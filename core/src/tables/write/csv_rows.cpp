#include "tables/write/csv_rows.hpp"

#include <algorithm>

#include "tables/write/cell_text.hpp"

namespace brine::tables::detail {
namespace {

/// So few that their texts stay in the processor's cache.
constexpr std::size_t scalars_at_once = 256;

bool has_special_letter(std::string_view text) noexcept {
  // A search for one letter is vector code, and one for any of four is not.
  return std::ranges::any_of(std::string_view(",\"\r\n"), [&](char letter) { return text.find(letter) != text.npos; });
}

/// Spreadsheets skip tabs and line breaks before they look for the sign of a formula.
bool starts_formula(std::string_view text) noexcept {
  const char first = text.empty() ? ' ' : text[0];
  return first == '=' || first == '+' || first == '-' || first == '@' || first == '\t' || first == '\r' ||
         first == '\n';
}

bool holds_scalars(const CsvColumn& column) noexcept {
  return column.scalar != nullptr && column.cells == column.values;
}

}  // namespace

CsvColumn::CsvColumn(const Array& column, Account& work)
    : cells(&column),
      values(column.type->id == TypeId::dictionary ? column.children[0].get() : &column),
      scalar(scalar_writer(*values->type)),
      has_bytes(storage_of(*values->type) == Storage::bytes || values->type->id == TypeId::fixed_binary) {
  work.spend(column.length, price::table_cell_text);
  if (!has_bytes) return;
  if (cells == values) byte_count = column.values.size();
  for (std::size_t row = 0; cells != values && row < column.length; ++row) {
    if (column.is_null(row)) continue;
    const std::size_t size = values->chars(static_cast<std::size_t>(column.integer(row))).size();
    byte_count = brine::detail::add_saturating(byte_count, size);
  }
  const bool is_text = values->type->id == TypeId::string;
  work.spend(byte_count, (is_text ? 1 : 2) * price::table_scan);
  // The categories may be far more than the rows hold.
  is_plain_text = is_text && values->objects.empty() && values->values.size() <= byte_count &&
                  !has_special_letter(chars_of(values->values.bytes()));
}

CsvRows::CsvRows(Output& output, std::size_t column_count, bool is_exact, Budget& budget)
    : output_(output),
      work_(budget.work()),
      in_quotes_([this](ByteSpan bytes) { put_doubling_quotes(chars_of(bytes)); }, &work_, 4096),
      is_exact_(is_exact),
      rows_at_once_(std::max<std::size_t>(scalars_at_once / column_count, 1)) {
  budget.memory().spend(rows_at_once_ * column_count, sizeof(ScalarText));
  scalars_.resize(rows_at_once_ * column_count);
}

void CsvRows::put_names(std::span<const Field> columns) {
  for (const Field& field : columns) {
    if (&field != columns.data()) output_.put(',');
    work_.spend(field.name.size(), price::table_scan);
    put_text(field.name);
  }
  output_.put("\r\n");
}

void CsvRows::put_rows(std::span<const CsvColumn> columns, std::size_t first, std::size_t end) {
  for (; first < end; first += rows_at_once_) {
    const std::size_t count = std::min(rows_at_once_, end - first);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (holds_scalars(columns[i]))
        columns[i].scalar(std::span(scalars_).subspan(i * rows_at_once_, count), *columns[i].cells, first, ' ');
    }
    for (std::size_t i = 0; i < count; ++i) put_row(columns, first + i, &scalars_[i]);
  }
}

inline void CsvRows::put_row(std::span<const CsvColumn> columns, std::size_t row, const ScalarText* scalars) {
  bool is_there = false;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (i > 0) output_.put(',');
    if (holds_scalars(columns[i])) {
      const ScalarText& text = scalars[i * rows_at_once_];
      text.put_into(output_);
      is_there = text.size != 0;
    } else {
      is_there = put_cell(columns[i], row);
    }
  }
  if (!is_there && columns.size() == 1) output_.put(R"("")");  // readers skip an empty line
  output_.put("\r\n");
}

/// False for a null, which is written as nothing.
inline bool CsvRows::put_cell(const CsvColumn& column, std::size_t row) {
  if (column.cells->is_null(row)) return false;
  const Array& values = *column.values;
  if (column.cells != column.values) {
    row = static_cast<std::size_t>(column.cells->integer(row));
    if (values.is_null(row)) return false;
  }
  if (column.scalar != nullptr) {
    ScalarText category;
    column.scalar({&category, 1}, values, row, ' ');
    category.put_into(output_);
  } else if (const std::string_view text = column.is_plain_text ? values.chars(row) : "";
             !text.empty() && !starts_formula(text)) {
    output_.put(text);
  } else {
    put_with_care(values, row);
  }
  return true;
}

void CsvRows::put_with_care(const Array& array, std::size_t row) {
  const Type& type = *array.type;
  if (type.id == TypeId::string) return put_text(array.chars(row), array.objects.empty());
  if (type.id == TypeId::binary || type.id == TypeId::fixed_binary) return put_hexadecimal(array.chars(row));
  output_.put('"');
  write_json(in_quotes_, array, row, work_);
  in_quotes_.flush();
  output_.put('"');
}

void CsvRows::put_text(std::string_view text, bool may_be_formula) {
  const bool is_quoted = text.empty() || has_special_letter(text);
  if (is_quoted) output_.put('"');
  if (may_be_formula && !is_exact_ && starts_formula(text)) {
    output_.put('\'');
    ++defused_;
  }
  if (!is_quoted) return output_.put(text);
  put_doubling_quotes(text);
  output_.put('"');
}

void CsvRows::put_doubling_quotes(std::string_view text) {
  for (const char letter : text) {
    if (letter == '"') output_.put('"');
    output_.put(letter);
  }
}

void CsvRows::put_hexadecimal(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  if (bytes.empty()) output_.put(R"("")");
  for (const char byte : bytes) {
    output_.put(digits[static_cast<unsigned char>(byte) / 16]);
    output_.put(digits[static_cast<unsigned char>(byte) % 16]);
  }
}

}  // namespace brine::tables::detail
