#include "tables/read/object_columns.hpp"

#include <brine/detail/compiler.hpp>
#include <brine/detail/sizes.hpp>
#include <brine/internal/item_texts.hpp>
#include <brine/internal/strided.hpp>
#include <brine/internal/utf8.hpp>
#include <brine/internal/value_text.hpp>
#include <brine/python.hpp>

#include <algorithm>
#include <array>
#include <ranges>

#include "tables/arrow/decimal.hpp"
#include "tables/arrow/extension_types.hpp"
#include "tables/arrow/gather.hpp"
#include "tables/arrow/zones.hpp"
#include "tables/read/cell.hpp"
#include "tables/read/instance.hpp"
#include "tables/read/numpy_columns.hpp"

// NOLINTBEGIN(misc-no-recursion): bounded by max_depth
namespace brine::tables::detail {
namespace {

using OptionalText = std::optional<std::string_view>;

/// Memory that is given back once a column is made.
class Loan {
 public:
  explicit Loan(const Context& context) noexcept : context_(context) {}
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan() { context_.budget().memory().refund(bytes_); }

  void take(std::uint64_t count, std::uint64_t bytes_each = 1) {
    context_.hold(count, bytes_each);
    bytes_ += count * bytes_each;
  }

 private:
  const Context& context_;
  std::uint64_t bytes_ = 0;
};

Array from_owned_strings(const std::vector<std::optional<std::string>>& texts, bool is_large, const Context& context) {
  const auto text_at = [&](std::size_t row) { return OptionalText(texts[row]); };
  return make_strings(TypeId::string, texts.size(), context, text_at, is_large);
}

/// A str is valid UTF-8 but for surrogates, so the joined cells can be checked as one.
ArrayPtr without_surrogates(Array strings, Context& context) {
  context.work().spend(strings.values.size(), price::table_scan);
  if (brine::detail::is_utf8(chars_of(strings.values.bytes()), brine::detail::Surrogates::refuse))
    return make_array(std::move(strings));
  remark_on_surrogates(context);
  context.hold(strings.length, sizeof(std::optional<std::string>));
  std::vector<std::optional<std::string>> texts(strings.length);
  for (std::size_t row = 0; row < strings.length; ++row) {
    if (!strings.is_null(row)) texts[row] = valid_text(strings.chars(row), context);
  }
  return make_array(from_owned_strings(texts, strings.type->is_large, context));
}

/// The cells that are strs, for a caller that goes through the rows in order.
class TextCursor {
 public:
  explicit TextCursor(const Cells& cells) noexcept : cells_(cells) {}

  OptionalText operator()(std::size_t row) noexcept {
    if (row - first_ >= count_) {
      first_ = row;
      count_ = std::min(texts_.size(), cells_.size() - row);
      cells_.read_texts(row, std::span(texts_).first(count_));
    }
    const std::string_view text = texts_[row - first_];
    return text.data() != nullptr ? OptionalText(text) : std::nullopt;
  }

 private:
  const Cells& cells_;
  std::array<std::string_view, 64> texts_;
  std::size_t first_ = 0;
  std::size_t count_ = 0;
};

/// The commonest column of objects, with no `Cell` for each. Nothing if it is another.
std::optional<LazyArray> read_plain_strings(const Cells& cells, Context& context) {
  context.work().spend(cells.size(), price::table_scan);
  std::uint64_t total = 0;
  bool has_text = false;
  TextCursor texts(cells);
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (const OptionalText text = texts(row)) {
      total = brine::detail::add_saturating(total, text->size());
      has_text = true;
      continue;
    }
    context.work().spend_nodes();
    if (!is_missing(cells[row])) return std::nullopt;
  }
  if (!has_text) return make_array({.type = make_type({}), .length = cells.size(), .null_count = cells.size()});
  const bool is_large = total > INT32_MAX / 2;  // a surrogate takes twice the room once it is spelled out
  const auto make = [cells, is_large, &context](std::size_t first, std::size_t count) {
    TextCursor cursor(cells);
    const auto text_at = [&cursor, first](std::size_t row) { return cursor(first + row); };
    return without_surrogates(make_strings(TypeId::string, count, context, text_at, is_large), context);
  };
  return LazyArray(cells.size(), total / cells.size() + sizeof(std::int32_t), make);
}

/// Each function that makes an array returns null if the cells do not fit into it exactly.
class ObjectColumn {
 public:
  explicit ObjectColumn(Context& context) noexcept : context_(context), loan_(context), reader_(context) {}

  ArrayPtr read(const Cells& values) {
    using enum CellKind;
    loan_.take(values.size(), sizeof(Cell));
    cells_.reserve(values.size());
    for (std::size_t row = 0; row < values.size(); ++row) {
      cells_.push_back(reader_.read(values[row]));
      if (cells_.back().kind == other) return nullptr;
      kinds_ |= bit_of(cells_.back().kind);
    }
    if (are_all({})) return make_array({.type = make_type({}), .length = size(), .null_count = size()});
    if (are_all({boolean})) return booleans();
    if (are_all({integer, huge_integer})) return integers();
    if (are_all({integer, floating})) return floats();
    if (are_all({integer, decimal})) return decimals();
    if (are_all({text})) return without_surrogates(strings(TypeId::string), context_);
    if (are_all({text, bytes})) return binaries();
    if (are_all({geometry})) return with_extension(strings(TypeId::binary), geometry_extension, "{}");
    if (are_all({date})) return make_array(counts(make_type({.id = TypeId::date, .stored = DType::int32})));
    if (are_all({time})) return make_array(counts(time_type(TypeId::time, TimeUnit::microseconds)));
    if (are_all({timestamp})) return times(TypeId::timestamp);
    if (are_all({duration})) return times(TypeId::duration);
    if (are_all({period})) return periods();
    if (!context_.can_descend()) return nullptr;
    if (are_all({interval})) return intervals();
    return are_all({list, array}) ? lists() : nullptr;
  }

 private:
  static unsigned bit_of(CellKind kind) noexcept { return 1U << static_cast<unsigned>(kind); }
  static bool is_there(const Cell& cell) noexcept { return cell.kind != CellKind::missing; }
  [[nodiscard]] std::size_t size() const noexcept { return cells_.size(); }
  [[nodiscard]] auto present() const { return std::views::filter(cells_, is_there); }

  [[nodiscard]] bool are_all(std::initializer_list<CellKind> kinds) const noexcept {
    unsigned others = kinds_ & ~bit_of(CellKind::missing);
    for (const CellKind kind : kinds) others &= ~bit_of(kind);
    return others == 0;
  }

  [[nodiscard]] Array with_nulls(Array array) const {
    mark_nulls(array, context_, [&](std::size_t row) { return !is_there(cells_[row]); });
    return array;
  }

  /// The dtype of the cells if they are all numbers of NumPy that have the same.
  [[nodiscard]] DType dtype_or(DType otherwise) const {
    const DType first = present().front().dtype;
    const bool is_shared = std::ranges::all_of(present(), [&](const Cell& cell) { return cell.dtype == first; });
    return is_shared && first != DType::unknown ? first : otherwise;
  }

  [[nodiscard]] Array counts(TypePtr type) const {
    const std::size_t width = value_size(*type);
    std::vector<std::byte> values = context_.allocate(size(), width);
    for (std::size_t row = 0; row < size(); ++row) std::memcpy(&values[row * width], &cells_[row].count, width);
    return with_nulls({.type = std::move(type), .length = size(), .values = std::move(values)});
  }

  [[nodiscard]] ArrayPtr booleans() const {
    const Buffer bits = pack_bits(size(), context_, [&](std::size_t row) { return cells_[row].count != 0; });
    return make_array(with_nulls({.type = make_type({.id = TypeId::boolean}), .length = size(), .values = bits}));
  }

  [[nodiscard]] ArrayPtr integers() const {
    const bool is_unsigned = !are_all({CellKind::integer});
    const auto is_negative = [](const Cell& cell) { return cell.kind == CellKind::integer && cell.count < 0; };
    if (is_unsigned && std::ranges::any_of(cells_, is_negative)) return nullptr;
    return make_array(counts(number_type(dtype_or(is_unsigned ? DType::uint64 : DType::int64))));
  }

  [[nodiscard]] ArrayPtr floats() const {
    constexpr std::int64_t exact = std::int64_t{1} << 53U;
    if (std::ranges::any_of(cells_, [](const Cell& cell) { return cell.count < -exact || cell.count > exact; }))
      return nullptr;
    std::vector<std::byte> values = context_.allocate(size(), sizeof(double));
    for (std::size_t row = 0; row < size(); ++row) {
      store_at(values, row, cells_[row].content.get_if<double>().value_or(static_cast<double>(cells_[row].count)));
    }
    const DType dtype = dtype_or(DType::float64);
    if (dtype != DType::float64) {
      std::vector<std::byte> narrow = context_.allocate(size(), item_size(dtype));
      brine::detail::convert_elements(values, DType::float64, narrow, dtype);
      values = std::move(narrow);
    }
    return make_array(with_nulls({.type = number_type(dtype), .length = size(), .values = std::move(values)}));
  }

  [[nodiscard]] python::Decimal decimal_of(const Cell& cell) const {
    context_.work().spend(price::table_object);
    if (cell.kind == CellKind::decimal) return Conversion(context_.budget()).read<python::Decimal>(cell.content);
    return {.is_negative = cell.count < 0, .digits = std::to_string(cell.count).substr(cell.count < 0 ? 1 : 0)};
  }

  [[nodiscard]] ArrayPtr decimals() const {
    constexpr std::int64_t most = max_precision(32);
    std::int64_t whole_digits = 0;
    std::int64_t scale = 0;
    for (const Cell& cell : present()) {
      const python::Decimal number = decimal_of(cell);
      if (number.exponent < -most || number.exponent > most) return nullptr;
      whole_digits = std::max(whole_digits, std::ssize(number.digits) + number.exponent);
      scale = std::max(scale, -number.exponent);
    }
    if (whole_digits + scale > most) return nullptr;
    const auto precision = static_cast<std::int32_t>(whole_digits + scale);
    const std::int32_t width = precision <= max_precision(16) ? 16 : 32;
    std::vector<std::byte> values = context_.allocate(size(), width);
    for (std::size_t row = 0; row < size(); ++row) {
      if (!is_there(cells_[row])) continue;
      const python::Decimal number = decimal_of(cells_[row]);
      store_digits(number.is_negative, number.digits, scale + number.exponent,
                   std::span(values).subspan(row * width, width));
    }
    const TypePtr type = make_type(
        {.id = TypeId::decimal, .width = width, .precision = precision, .scale = static_cast<std::int32_t>(scale)});
    return make_array(with_nulls({.type = type, .length = size(), .values = std::move(values)}));
  }

  [[nodiscard]] Array strings(TypeId id) const {
    return make_strings(id, size(), context_, [&](std::size_t row) -> OptionalText {
      if (!is_there(cells_[row])) return std::nullopt;
      const Value content = cells_[row].content;
      return id == TypeId::string ? content.as<std::string_view>() : chars_of(raw_bytes_of(content));
    });
  }

  [[nodiscard]] ArrayPtr binaries() const {
    if (!are_all({CellKind::bytes})) context_.remark("is binary, since some of its texts are bytes or not UTF-8");
    return make_array(strings(TypeId::binary));
  }

  ArrayPtr times(TypeId id) {
    const std::optional<std::string> zone = reader_.zone();
    if (!zone) return nullptr;
    const bool is_fine = std::ranges::any_of(cells_, [](const Cell& cell) { return cell.nanoseconds != 0; });
    for (Cell& cell : is_fine ? std::span(cells_) : std::span<Cell>()) {
      // Before 1970 a microsecond is carried, since the earliest time of pandas lies within one of the limit.
      const std::int64_t carry = cell.count < 0 ? 1 : 0;
      if (brine::detail::multiply_overflows(cell.count + carry, 1000, cell.count) ||
          brine::detail::add_overflows(cell.count, cell.nanoseconds - 1000 * carry, cell.count)) {
        return nullptr;
      }
    }
    if (reader_.has_lost_zones()) context_.remark("is in UTC, since its times have no one zone that Arrow can name");
    Array array = counts(time_type(id, is_fine ? TimeUnit::nanoseconds : TimeUnit::microseconds));
    if (id == TypeId::timestamp) set_zone(array, *zone, context_);
    return make_array(std::move(array));
  }

  [[nodiscard]] ArrayPtr periods() const {
    const Value first = present().front().content;
    const std::string frequency = frequency_name(first, context_);
    for (const Cell& cell : present()) {
      if (!cell.content.is(first) && frequency_name(cell.content, context_) != frequency) return nullptr;
    }
    return make_periods(counts(number_type(DType::int64)), frequency);
  }

  ArrayPtr intervals() {
    loan_.take(2 * size(), sizeof(Value));
    std::vector<Value> ends(2 * size());
    OptionalText side;
    for (std::size_t row = 0; row < size(); ++row) {
      if (!is_there(cells_[row])) continue;
      const Tuple args = cells_[row].content.as<Object>().args();
      const auto own = args.size() == 3 ? args[2].get_if<Str>() : std::nullopt;
      if (!own || own->view().size() > 10 || own->view() != side.value_or(own->view())) return nullptr;
      side = own->view();
      ends[row] = args[0];
      ends[size() + row] = args[1];
    }
    const ArrayPtr both = read_alike(Cells(ends), context_);
    if (!both) return nullptr;
    return make_intervals(slice(*both, 0, size()), slice(*both, size(), size()), side.value_or(""), context_);
  }

  /// Lists of these sizes over all their items.
  [[nodiscard]] Array group(std::span<const std::size_t> sizes, ArrayPtr items) const {
    Offsets offsets(sizes.size(), items->length, context_);
    for (const std::size_t count : sizes) offsets.add(count);
    Array lists = std::move(offsets).finish({.id = TypeId::list});
    adopt(lists, {std::move(items)});
    return lists;
  }

  /// What lies along an array's first dimension: its elements, or lists of them.
  ArrayPtr items_of_array(const numpy::Array& array) {
    const numpy::Shape& shape = array.shape();
    ArrayPtr items = read_numpy(array, 0, array.element_count(), context_);
    for (std::size_t rank = shape.size(); rank > 1; --rank) {
      const auto count = brine::detail::to_size(brine::detail::element_count(std::span(shape).first(rank - 1)));
      loan_.take(count, sizeof(std::size_t));
      items = make_array(group(std::vector(count, brine::detail::to_size(shape[rank - 1])), items));
    }
    return items;
  }

  /// Where all cells are arrays of one dtype and rank, their elements need not become values.
  ArrayPtr typed_lists() {
    constexpr std::size_t most_dimensions = 8;
    std::vector<std::size_t> sizes(size());
    std::vector<ArrayPtr> parts;
    for (std::size_t row = 0; row < size(); ++row) {
      if (!is_there(cells_[row])) continue;
      const numpy::Array array = open_numpy(cells_[row].content, context_);
      if (array.shape().empty() || array.shape().size() > most_dimensions || array.dtype().has_objects())
        return nullptr;
      parts.push_back(items_of_array(array));
      sizes[row] = parts.back()->length;
      if (!are_alike(*parts[0]->type, *parts.back()->type)) return nullptr;
    }
    return make_array(with_nulls(group(sizes, concatenate(parts[0]->type, parts, context_))));
  }

  bool append_elements(const numpy::Array& array, std::vector<Value>& items) {
    const numpy::Kind kind = array.dtype().kind();
    if (array.shape().size() != 1 || array.mask()) return false;
    loan_.take(array.element_count(), 3 * sizeof(Value));
    const auto append = [&](const auto& elements) { items.insert(items.end(), elements.begin(), elements.end()); };
    if (kind == numpy::Kind::object || kind == numpy::Kind::string) {
      append(array.objects());
    } else if (kind == numpy::Kind::floating) {
      append(array.to_vector<double>());
    } else if (kind == numpy::Kind::signed_integer || kind == numpy::Kind::unsigned_integer) {
      append(array.to_vector<std::int64_t>());
    } else {
      return array.element_count() == 0;
    }
    return true;
  }

  ArrayPtr lists() {
    loan_.take(size(), sizeof(std::size_t));
    if (are_all({CellKind::array})) {
      if (ArrayPtr typed = typed_lists()) return typed;
    }
    std::vector<std::size_t> sizes;
    std::vector<Value> items;
    for (const Cell& cell : cells_) {
      const std::size_t before = items.size();
      if (cell.kind == CellKind::array && !append_elements(open_numpy(cell.content, context_), items)) return nullptr;
      if (cell.kind == CellKind::list) {
        const auto own = cell.content.as<Items>();
        loan_.take(own.size(), 2 * sizeof(Value));
        items.insert(items.end(), own.begin(), own.end());
      }
      sizes.push_back(items.size() - before);
    }
    const ArrayPtr all = read_alike(Cells(items), context_);
    return all ? make_array(with_nulls(group(sizes, all))) : nullptr;
  }

  Context& context_;
  Loan loan_;
  CellReader reader_;
  std::vector<Cell> cells_;
  unsigned kinds_ = 0;
};

ArrayPtr read_as_json(const Cells& cells, Context& context) {
  Loan loan(context);
  loan.take(cells.size(), sizeof(std::optional<std::string>));
  context.hold(cells.size(), sizeof(Value));
  std::vector<std::optional<std::string>> texts(cells.size());
  std::vector<Value> objects(cells.size());
  for (std::size_t row = 0; row < cells.size(); ++row) {
    context.work().spend(price::table_object);
    if (is_missing(cells[row])) continue;
    objects[row] = cells[row];
    loan.take(texts[row].emplace(brine::detail::data_json(cells[row], context.budget())).size());
  }
  Array array = from_owned_strings(texts, false, context);
  array.objects = std::move(objects);
  context.remark("holds objects that fit no one column type, so its cells are JSON text");
  return with_extension(std::move(array), json_extension);
}

std::optional<LazyArray> read_in_common_type(const Cells& cells, Context& context) {
  const Context::Level level(context);
  if (std::optional<LazyArray> strings = read_plain_strings(cells, context)) return strings;
  ArrayPtr array;
  // What fits no column, such as an array of picoseconds, still has its JSON.
  attempt(context, [&] { array = ObjectColumn(context).read(cells); });
  return array ? std::optional<LazyArray>(array) : std::nullopt;
}

}  // namespace

void Cells::read_texts(std::size_t row, std::span<std::string_view> texts) const noexcept {
  if (values_ == nullptr) return brine::detail::read_item_texts(items_, first_ + row, texts);
  for (std::string_view& text : texts) {
    const auto own = values_[row++].get_if<Str>();
    text = !own ? std::string_view() : own->view().empty() ? "" : own->view();
  }
}

ArrayPtr read_alike(const Cells& cells, Context& context) {
  const std::optional<LazyArray> alike = read_in_common_type(cells, context);
  return alike ? alike->all() : nullptr;
}

LazyArray read_objects(const Cells& cells, Context& context) {
  const std::optional<LazyArray> alike = read_in_common_type(cells, context);
  return alike ? *alike : read_as_json(cells, context);
}

void remark_on_surrogates(Context& context) {
  context.remark("holds surrogates, which UTF-8 cannot; they are spelled out, as in \\ud800");
}

}  // namespace brine::tables::detail
// NOLINTEND(misc-no-recursion)
