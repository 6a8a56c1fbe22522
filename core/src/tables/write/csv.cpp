// CSV as in RFC 4180. A null is an empty field, and an empty string a quoted one.

#include <array>

#include "tables/write/cell_text.hpp"
#include "tables/write/scalar_text.hpp"
#include "tables/write/writers.hpp"

namespace brine::tables::detail {
namespace {

bool needs_quotes(std::string_view text) noexcept {
  static constexpr auto special = [] {
    std::array<bool, 256> table{};
    for (const char letter : std::string_view(",\"\r\n")) table[static_cast<unsigned char>(letter)] = true;
    return table;
  }();
  bool found = text.empty();
  for (const char letter : text) found |= special[static_cast<unsigned char>(letter)];
  return found;
}

/// Spreadsheets skip tabs and line breaks before they look for the sign of a formula.
bool starts_formula(std::string_view text) noexcept {
  const char first = text.empty() ? ' ' : text[0];
  return first == '=' || first == '+' || first == '-' || first == '@' || first == '\t' || first == '\r' ||
         first == '\n';
}

class CsvWriter {
 public:
  explicit CsvWriter(Writing& writing)
      : writing_(writing),
        output_(writing.output),
        work_(writing.budget.work()),
        in_quotes_([this](ByteSpan bytes) { put_doubling_quotes(chars_of(bytes)); }, work_, 4096) {}

  void write() {
    const Array& records = *writing_.table.records;
    for (const Field& field : records.type->fields) {
      if (&field != records.type->fields.data()) output_.put(',');
      put_text(field.name);
    }
    output_.put("\r\n");
    writing_.in_batches([&](std::size_t first, std::size_t count) {
      work_.spend(count * records.children.size(), price::table_cell_text);
      for (std::size_t row = first; row < first + count; ++row) put_row(records.children, row);
    });
    if (defused_ == 0) return;
    writing_.notes.push_back(
        fmt::format("put a ' before {} text{} that a spreadsheet would run as a formula; --exact "
                    "leaves text as it is",
                    defused_, defused_ == 1 ? "" : "s"));
  }

 private:
  void put_row(std::span<const ArrayPtr> columns, std::size_t row) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (i > 0) output_.put(',');
      if (const auto place = find_cell(*columns[i], row)) {
        put_cell(*place->array, place->row);
      } else if (columns.size() == 1) {
        output_.put(R"("")");  // readers skip an empty line
      }
    }
    output_.put('\r');
    output_.put('\n');
  }

  void put_cell(const Array& array, std::size_t row) {
    const Type& type = *array.type;
    if (is_scalar(type)) return output_.advance_to(write_scalar(output_.room(), array, row, ' '));
    if (type.id == TypeId::string) return put_text(array.chars(row), array.objects.empty());
    if (type.id == TypeId::binary || type.id == TypeId::fixed_binary) return put_hexadecimal(array.chars(row));
    output_.put('"');
    write_json(in_quotes_, array, row, work_);
    in_quotes_.flush();
    output_.put('"');
  }

  void put_text(std::string_view text, bool may_be_formula = true) {
    work_.spend(text.size(), price::table_scan);
    const bool is_quoted = needs_quotes(text);
    if (is_quoted) output_.put('"');
    if (may_be_formula && !writing_.options.exact && starts_formula(text)) {
      output_.put('\'');
      ++defused_;
    }
    if (!is_quoted) return output_.put(text);
    put_doubling_quotes(text);
    output_.put('"');
  }

  void put_doubling_quotes(std::string_view text) {
    for (const char letter : text) {
      if (letter == '"') output_.put('"');
      output_.put(letter);
    }
  }

  void put_hexadecimal(std::string_view bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    work_.spend(2 * bytes.size(), price::table_scan);
    if (bytes.empty()) output_.put(R"("")");
    for (const char byte : bytes) {
      output_.put(digits[static_cast<unsigned char>(byte) / 16]);
      output_.put(digits[static_cast<unsigned char>(byte) % 16]);
    }
  }

  Writing& writing_;
  Output& output_;
  Account& work_;
  Output in_quotes_;
  std::uint64_t defused_ = 0;
};

}  // namespace

void write_csv(Writing& writing) {
  if (writing.table.columns.empty() && writing.table.records->length > 0) {
    fail(ErrorCode::unsupported, "CSV cannot hold rows that have no columns");
  }
  if (!writing.table.columns.empty()) CsvWriter(writing).write();
  writing.note_what_text_loses();
}

}  // namespace brine::tables::detail
