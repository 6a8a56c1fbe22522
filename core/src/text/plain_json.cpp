#include "text/plain_json.hpp"

#include "graph/access.hpp"
#include "numpy/number_text.hpp"

#include <brine/internal/json_text.hpp>
#include <brine/internal/number_text.hpp>

#include <charconv>
#include <cmath>

namespace brine::text {
namespace {

using detail::Cell;
using detail::Cells;
using detail::Tag;
namespace price = detail::price;

constexpr std::size_t batch_bytes = 16U << 10U;

template <class Integer>
void append_integer(std::string& json, Integer number) {
  char digits[24];
  json.append(digits, std::to_chars(digits, std::end(digits), number).ptr);
}

/// Small whole numbers, which fill masks and sparse data, print alike in every precision. Returns the work.
std::uint64_t append_float(std::string& json, double number, std::size_t item_size, bool nan_is_null) {
  if (number >= 0 && number < 256 && !std::signbit(number) && number == static_cast<int>(number)) {
    append_integer(json, static_cast<int>(number));
    json += ".0";
    return 0;
  }
  json += json_float(detail::numpy_float_text(number, item_size), nan_is_null);
  return item_size == 8 ? price::float_text : price::narrow_float_text;
}

/// Writes one value whole, or gives up on one that is large, deep or not plain. What it writes whole has no cycle.
class SmallValue {
 public:
  SmallValue(std::string& json, std::string_view separator, std::size_t indent, bool nan_is_null) noexcept
      : json_(json), new_line_(separator.substr(1)), indent_(indent), nan_is_null_(nan_is_null) {}

  /// With a key, as a member of an object.
  bool append(const Cell* key, Cell value) {
    cells_left_ = most_cells;
    return (key == nullptr || label(*key)) && write<0>(value);
  }
  [[nodiscard]] std::uint64_t work() const noexcept { return work_; }

 private:
  static constexpr std::size_t most_cells = 256;
  static constexpr std::size_t most_levels = 4;
  static constexpr std::size_t most_text_bytes = 1024;

  template <std::size_t level>
  bool write(Cell cell) {
    work_ += price::plain_json_node;
    switch (cell.tag()) {
      case Tag::none: json_ += "null"; return true;
      case Tag::boolean: json_ += cell.number() != 0 ? "true" : "false"; return true;
      case Tag::small_int: append_integer(json_, cell.number()); return true;
      case Tag::wide_int: append_integer(json_, cell.node<std::int64_t>()); return true;
      case Tag::floating: work_ += append_float(json_, cell.real(), sizeof(double), nan_is_null_); return true;
      case Tag::str: return string(text_of(cell));
      case Tag::tuple:
      case Tag::list:
      case Tag::set:
      case Tag::frozenset: return container<level>("[]", {}, items_of(cell));
      case Tag::dict: {
        const auto& dict = cell.node<detail::TableNode>();
        const bool has_state = dict.is_ordered() && !dict.extra->state.is(Tag::absent);
        return !has_state && container<level>("{}", dict.cells(), dict.value_cells());
      }
      default: return false;
    }
  }

  template <std::size_t level>
  bool container(const char* brackets, Cells keys, Cells values) {
    if constexpr (level < most_levels) {
      if (values.size() > cells_left_) return false;
      cells_left_ -= values.size();
      json_ += brackets[0];
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (i > 0) json_ += ',';
        start_line(level + 1);
        if ((!keys.empty() && !label(keys[i])) || !write<level + 1>(values[i])) return false;
      }
      if (!values.empty()) start_line(level);
      json_ += brackets[1];
    }
    return level < most_levels;
  }

  bool label(Cell key) {
    if (!key.is(Tag::str) || !string(text_of(key)) || text_of(key).find('\xED') != std::string_view::npos) return false;
    json_ += indent_ == 0 ? ":" : ": ";
    return true;
  }

  bool string(std::string_view text) {
    if (text.size() > most_text_bytes) return false;
    work_ += price::plain_json_node + cost_of_escaping(text);
    detail::append_json_string(json_, text);
    return true;
  }

  void start_line(std::size_t level) {
    if (indent_ != 0) json_.append(new_line_).append(level * indent_, ' ');
  }

  std::string& json_;
  std::string_view new_line_;
  std::size_t indent_;
  bool nan_is_null_;
  std::size_t cells_left_ = 0;
  std::uint64_t work_ = 0;
};

std::size_t append_small_values(SmallValue writer, Cells keys, Cells values, std::string_view separator,
                                std::string& json, detail::Account& work) {
  std::size_t count = 0;
  for (; count < values.size() && json.size() < batch_bytes; ++count) {
    const std::size_t size_before = json.size();
    if (count > 0) json += separator;
    if (!writer.append(keys.empty() ? nullptr : &keys[count], values[count])) {
      json.resize(size_before);
      break;
    }
  }
  work.spend(writer.work());
  return count;
}

template <class Number, class Append>
void append_each(const numpy::Array& array, std::size_t first, std::size_t count, std::string_view separator,
                 std::string& json, Append append) {
  std::vector<Number> numbers(count);
  array.read_range(first, std::as_writable_bytes(std::span(numbers)), dtype_of<Number>);
  for (const Number number : numbers) {
    append(number);
    for (const char letter : separator) json += letter;
  }
  json.resize(json.size() - separator.size());
}

}  // namespace

std::string json_float(std::string text, bool nan_is_null) {
  if (text == "nan") return nan_is_null ? "null" : R"("NaN")";
  if (text == "inf") return R"("Infinity")";
  if (text == "-inf") return R"("-Infinity")";
  return text;
}

std::size_t PlainJson::items(Items items, std::size_t first, std::string_view separator, std::string& json) {
  const Cells cells = static_cast<const detail::SequenceNode*>(detail::Access::node(items))->cells();
  return append_small_values({json, separator, indent_, nan_is_null_}, {}, cells.subspan(first), separator, json,
                             meter_.work());
}

std::size_t PlainJson::entries(Entries entries, std::size_t first, std::string_view separator, std::string& json) {
  const auto& table = *static_cast<const detail::TableNode*>(detail::Access::node(entries));
  return append_small_values({json, separator, indent_, nan_is_null_}, table.cells().subspan(first),
                             table.value_cells().subspan(first), separator, json, meter_.work());
}

std::size_t PlainJson::numbers(const numpy::Array& array, std::size_t first, std::size_t count,
                               std::string_view separator, std::string& json) {
  constexpr std::size_t batch = 1024;
  const std::optional<DType> dtype = array.dtype().numeric();
  count = std::min(count, batch);
  std::uint64_t work = price::array_read + count * price::array_number_text;
  const auto integer = [&](auto number) {
    number >= 0 && number <= 9 ? json.push_back(static_cast<char>('0' + number)) : append_integer(json, number);
  };
  if (dtype == DType::float16 || dtype == DType::float32 || dtype == DType::float64) {
    append_each<double>(array, first, count, separator, json, [&](double number) {
      work += append_float(json, number, array.dtype().item_size(), nan_is_null_);
    });
  } else if (array.dtype().kind() == numpy::Kind::boolean) {
    append_each<std::int64_t>(array, first, count, separator, json,
                              [&](std::int64_t truth) { json += truth != 0 ? "true" : "false"; });
  } else if (dtype == DType::uint64) {
    append_each<std::uint64_t>(array, first, count, separator, json,
                               [&](std::uint64_t number) { append_integer(json, number); });
  } else if (array.dtype().kind() == numpy::Kind::signed_integer ||
             array.dtype().kind() == numpy::Kind::unsigned_integer) {
    append_each<std::int64_t>(array, first, count, separator, json, integer);
  } else {
    return 0;
  }
  meter_.work().spend(work);
  return count;
}

}  // namespace brine::text
