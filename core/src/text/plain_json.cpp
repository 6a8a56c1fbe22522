#include "text/plain_json.hpp"

#include "graph/tables.hpp"
#include "text/json_shares.hpp"
#include "text/small_values.hpp"

#include <algorithm>
#include <vector>

namespace brine::text {
namespace {

using detail::Cell;
using detail::Cells;
using detail::Tag;
using quick::may_hold_surrogate;
using quick::put;
using quick::put_float;
using quick::SmallValues;
namespace price = detail::price;

template <class Number, class Put>
void append_each(const numpy::Array& array, std::size_t first, std::size_t count, std::string_view separator,
                 std::string& json, Put put_number) {
  std::vector<Number> numbers(count);
  array.read_range(first, std::as_writable_bytes(std::span(numbers)), dtype_of<Number>);
  const std::size_t start = json.size();
  json.resize(start + count * (detail::float_text_room + separator.size()));
  char* out = &json[start];
  for (const Number number : numbers) {
    out = put_number(out, number);
    *out = separator.front();
    out = separator.size() == 1 ? out + 1 : put(out, separator);
  }
  json.resize(out - json.data() - separator.size());
}

}  // namespace

std::string json_float(std::string text, bool nan_is_null) {
  if (text == "nan") return nan_is_null ? "null" : R"("NaN")";
  if (text == "inf") return R"("Infinity")";
  if (text == "-inf") return R"("-Infinity")";
  return text;
}

bool is_attribute_label(std::string_view name) noexcept { return !may_hold_surrogate(name) && !name.starts_with('$'); }

PlainJson::PlainJson(Meter& meter, Glancer& objects, const JsonOptions& options)
    : meter_(meter),
      options_(options),
      small_values_(std::make_unique<SmallValues>(&objects, options.indent, options.data)),
      shares_(options.threads > 1 ? std::make_unique<quick::JsonShares>(options) : nullptr) {}

PlainJson::~PlainJson() = default;

bool PlainJson::are_labels(Entries entries, bool keys_differ) {
  if (entries.empty()) return true;
  const auto& table = *static_cast<const detail::TableNode*>(detail::Access::node(entries));
  detail::Keys lookup(&meter_.work());
  for (std::size_t position = 0; position < table.size; ++position) {
    const Cell key = table.items[position];
    if (!key.is(Tag::str)) return false;
    meter_.work().spend((keys_differ ? price::plain_json_node : price::matched_key) + text_of(key).size() / 8);
    if (may_hold_surrogate(text_of(key)) || (!keys_differ && find_key(table, key, lookup) != position)) return false;
  }
  return true;
}

std::size_t PlainJson::items(Items items, std::size_t first, std::string_view separator, std::string& json) {
  const Cells cells = static_cast<const detail::SequenceNode*>(detail::Access::node(items))->cells();
  return append({}, cells.subspan(first), separator, json);
}

std::size_t PlainJson::entries(Entries entries, std::size_t first, std::string_view separator, std::string& json) {
  const auto& table = *static_cast<const detail::TableNode*>(detail::Access::node(entries));
  return append(table.cells().subspan(first), table.value_cells().subspan(first), separator, json);
}

std::size_t PlainJson::append(Cells keys, Cells values, std::string_view separator, std::string& json) {
  if (shares_ && shares_->has_front_of(values)) return shares_->take(keys, values, json, meter_.work());
  const std::size_t count = small_values_->append(keys, values, separator, json);
  meter_.work().spend(small_values_->take_work());
  if (shares_ && json.size() >= SmallValues::batch_bytes) {
    shares_->start(keys.empty() ? keys : keys.subspan(count), values.subspan(count), count, separator);
  }
  return count;
}

std::size_t PlainJson::numbers(const numpy::Array& array, std::size_t first, std::size_t count,
                               std::string_view separator, std::string& json) {
  constexpr std::size_t batch = 512;
  const std::optional<DType> dtype = array.dtype().numeric();
  count = std::min(count, batch);
  std::uint64_t work = price::array_read + count * price::array_number_text;
  const auto integer = [](char* out, auto number) { return detail::write_integer(out, number); };
  if (dtype == DType::float16 || dtype == DType::float32 || dtype == DType::float64) {
    append_each<double>(array, first, count, separator, json,
                        [&, size = array.dtype().item_size()](char* out, double number) {
                          return put_float(out, number, size, options_.data, work);
                        });
  } else if (array.dtype().kind() == numpy::Kind::boolean) {
    append_each<std::int64_t>(array, first, count, separator, json, [](char* out, std::int64_t truth) {
      return truth != 0 ? put(out, "true") : put(out, "false");
    });
  } else if (dtype == DType::uint64) {
    append_each<std::uint64_t>(array, first, count, separator, json, integer);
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
