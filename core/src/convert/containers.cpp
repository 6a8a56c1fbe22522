// What the converters of containers and structs do that does not depend on the C++ type.

#include "reading/reading.hpp"

#include <brine/convert.hpp>
#include <brine/detail/sizes.hpp>
#include <brine/internal/describe.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/numpy.hpp>
#include <brine/internal/reading_shorthands.hpp>
#include <brine/internal/value_text.hpp>
#include <brine/python.hpp>

namespace brine::detail {
namespace {

using Unpack = std::function<Value(std::size_t)>;

template <class Number>
Unpack unpack_numbers(const numpy::Array& array, Conversion& conversion) {
  conversion.work().spend(array.element_count() * sizeof(Number));
  return [numbers = array.to_vector<Number>(), scratch = std::make_shared<Builder>()](std::size_t index) {
    return scratch->make<Number>(numbers[index]);
  };
}

Unpack unpack_numpy(const numpy::Array& array, Conversion& conversion) {
  switch (array.dtype().kind()) {
    case numpy::Kind::boolean: return unpack_numbers<bool>(array, conversion);
    case numpy::Kind::signed_integer: return unpack_numbers<std::int64_t>(array, conversion);
    case numpy::Kind::unsigned_integer: return unpack_numbers<std::uint64_t>(array, conversion);
    case numpy::Kind::floating: return unpack_numbers<double>(array, conversion);
    case numpy::Kind::complex: return unpack_numbers<std::complex<double>>(array, conversion);
    default: return {};
  }
}

}  // namespace

Elements::Elements(Value value, bool wants_numbers, Conversion& conversion) : value_(value.resolved()) {
  const auto has_numbers_of = [&](python::Type type) { return wants_numbers && python::type_of(value_) == type; };
  if (reading_as(value_, Role::array)) {
    const numpy::Array array = read_numpy_array(elements_of(value_), conversion.limits(), conversion.work());
    if (array.shape().size() == 1 && wants_numbers) unpack_ = unpack_numpy(array, conversion);
    const bool holds_values = array.shape().size() == 1 && array.dtype().kind() == numpy::Kind::object && !array.mask();
    if (!unpack_) items_ = holds_values ? array.objects() : value_.as<Items>();
    size_ = unpack_ ? array.element_count() : items_.size();
  } else if (has_numbers_of(python::Type::array)) {
    const auto array = Converter<python::Array>::from(value_, conversion);
    size_ = array.size();
    unpack_ = [array, scratch = std::make_shared<Builder>()](std::size_t index) { return array.at(index, *scratch); };
  } else if (has_numbers_of(python::Type::range)) {
    const auto range = Converter<python::Range>::from(value_, conversion);
    size_ = to_size(range.size());
    unpack_ = [range](std::size_t index) {
      return static_cast<std::int64_t>(static_cast<std::uint64_t>(range.start) +
                                       index * static_cast<std::uint64_t>(range.step));
    };
  } else if (wants_numbers &&
             (value_.kind() == Kind::bytes || value_.kind() == Kind::bytearray || value_.python2_bytes())) {
    const auto bytes = value_.as<ByteSpan>();
    size_ = bytes.size();
    unpack_ = [bytes](std::size_t index) { return std::to_integer<int>(bytes[index]); };
  } else {
    items_ = value_.as<Items>();
    size_ = items_.size();
  }
}

void Elements::require_size(std::size_t size) const {
  if (size_ == size) return;
  fail(ErrorCode::wrong_type, "expected {} item{}, found {} with {}", size, size == 1 ? "" : "s",
       value_.kind() == Kind::object ? describe(value_) : std::string(name_of(value_.kind())), size_);
}

void fail_colliding_key(Value key) {
  fail(ErrorCode::out_of_range, "once converted, the key {} equals an earlier one", brief_repr(key));
}

Value as_key(Builder& builder, Value value) {
  if (value.kind() != Kind::list && value.kind() != Kind::set) return value;
  const auto items = value.as<Items>();
  const std::vector<Value> members(items.begin(), items.end());
  return value.kind() == Kind::list ? Value(builder.tuple(members)) : Value(builder.frozenset(members));
}

Value make_unsigned(Builder& builder, std::uint64_t number) {
  if (number <= INT64_MAX) return static_cast<std::int64_t>(number);
  const std::array<std::uint64_t, 2> words{number, 0};
  return builder.integer(std::as_bytes(std::span(words)));
}

Value make_items(Builder& builder, Items items) { return builder.list(std::vector<Value>(items.begin(), items.end())); }

Value make_entries(Builder& builder, Entries entries) {
  const Dict dict = builder.dict();
  for (const auto [key, value] : entries) builder.set_item(dict, key, value);
  return dict;
}

std::pair<Value, Value> complex_parts(Value number) {
  const std::optional<Reading> reading = reading_as(number, Role::number);
  const std::optional<Complex> held = reading ? reading->content.get_if<Complex>() : std::nullopt;
  return held ? std::pair<Value, Value>(held->real(), held->imag()) : std::pair<Value, Value>(number, 0);
}

bool is_missing(Value value) { return value.is_none() || reading_as(value, Role::missing).has_value(); }

bool is_spelled_out(Value value) { return scalar_behind(value).kind() == Kind::object; }

Fields::Fields(Value value, Account& work) : value_(value.resolved()), entries_(find_entries(value)), work_(work) {
  if (!entries_) entries_ = find_known_fields(value_);
  const std::optional<Value> state = value_.state();
  if (!entries_ && !(state && is_attribute_state(*state))) {
    fail_to_read("a dict or an object with attributes", Role::record, value_);
  }
}

std::optional<Value> Fields::find(std::string_view name) const {
  work_.spend_nodes(1 + value_.earlier_states().size());
  const std::optional<Value> entry = entries_ ? entries_->find(name) : std::nullopt;
  return entry ? entry : value_.find_attr(name);
}

Value Fields::at(std::string_view name) const {
  if (const std::optional<Value> found = find(name)) return *found;
  if (entries_ && (!entries_->empty() || value_.kind() == Kind::dict)) return (*entries_)[name];  // both throw
  return value_.attr(name);
}

std::size_t find_enumerator(Value value, std::span<const Enumerator> enumerators) {
  Value wanted = scalar_behind(value);
  if (wanted.kind() == Kind::object && !numpy::is_scalar(wanted)) wanted = wanted.as<python::EnumMember>().value;
  const std::optional<Str> name = wanted.get_if<Str>();
  const std::int64_t number = name ? 0 : wanted.as<std::int64_t>();
  std::string known;
  for (const Enumerator& each : enumerators) {
    if (name ? name->view() == each.name : number == each.number) return &each - enumerators.data();
  }
  for (const Enumerator& each : enumerators) {
    known += fmt::format("{}'{}' ({})", known.empty() ? "" : ", ", each.name, each.number);
  }
  fail(ErrorCode::out_of_range, "expected one of {}, found {}", known, describe(wanted));
}

void fail_unnamed_enumerator() {
  fail(ErrorCode::out_of_range, "the enum's value is none of its described enumerators");
}

}  // namespace brine::detail
