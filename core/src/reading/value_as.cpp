// The members of Value that read through an object to what it stands for.

#include "graph/describe.hpp"
#include "graph/graph.hpp"
#include "reading/guess.hpp"
#include "reading/reading.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/reading_shorthands.hpp>

namespace brine {

using detail::fail;

namespace {

/// The content of a value in this role. `expected` names the caller's type, for the error.
Value content_as(Value value, Role role, std::string_view expected) {
  if (detail::role_of(value.kind()) == role) return value;
  if (const std::optional<Reading> reading = reading_as(value, role)) return reading->content;
  detail::fail_to_read(expected, role, value);
}

/// An int as int64, or nothing if it is a big one. A bool is an int, as in Python.
std::optional<std::int64_t> narrow_integer(Value number) {
  if (const std::optional<bool> truth = number.get_if<bool>()) return *truth ? 1 : 0;
  if (number.kind() != Kind::integer && number.kind() != Kind::big_integer) detail::fail_wrong_type("int", number);
  return number.get_if<std::int64_t>();
}

template <class T>
[[noreturn]] void fail_outside(Value value, T min, T max) {
  fail(ErrorCode::out_of_range, "expected an int from {} to {}, found {}", min, max, detail::describe(value));
}

std::optional<Entries> find_keyed(Value value) {
  const std::optional<Entries> entries = detail::find_entries(value);
  return entries ? entries : detail::find_known_fields(value);
}

std::optional<Items> find_rows_or_items(Value value) {
  const std::optional<Reading> reading = reading_as(value, Role::sequence);
  return reading ? std::optional(detail::Access::handle<Items>(reading->content.identity())) : std::nullopt;
}

bool is_index(Key key) {
  const Kind kind = value_of(detail::LooseCell(key).get()).kind();
  return kind == Kind::integer || kind == Kind::big_integer || kind == Kind::boolean;
}

/// The entries in which a key is looked up. A record's fields have names, so they never answer for an index.
std::optional<Entries> entries_for(Value value, Key key) {
  if (const std::optional<Entries> entries = detail::find_entries(value)) return entries;
  return is_index(key) ? std::nullopt : detail::find_known_fields(value);
}

}  // namespace

bool Value::equals(Key scalar) const {
  const std::optional<std::string_view> text = detail::Access::text(scalar);
  if (text && kind() == Kind::str) return get_if<Str>()->view() == *text;
  if (const Value other = detail::Access::value(scalar); kind() == Kind::integer && other.kind() == Kind::integer) {
    if (!detail::Access::is_unsigned(scalar)) return get_if<std::int64_t>() == other.get_if<std::int64_t>();
  }
  return detail::Keys().equal(detail::LooseCell(detail::scalar_behind(*this)).get(), detail::LooseCell(scalar).get());
}

Value Value::of_kind(Kind wanted) const {
  if (kind() == wanted) return *this;
  if (resolved().kind() == wanted) return resolved();
  const std::string_view expected = wanted == Kind::big_integer ? "an int beyond 64 bits" : name_of(wanted);
  const Role role = detail::role_of(wanted);
  const bool is_scalar = role != Role::sequence && role != Role::mapping && role != Role::opaque;
  if (!is_scalar || content_as(*this, role, expected).kind() != wanted) detail::fail_wrong_type(expected, resolved());
  return content_as(*this, role, expected);
}

std::int64_t Value::to_signed(std::int64_t min, std::int64_t max) const {
  if (const auto* held = boost::variant2::get_if<std::int64_t>(&variant_); held && *held >= min && *held <= max) {
    return *held;
  }
  const Value value = content_as(*this, Role::number, "int");
  const std::optional<std::int64_t> number = narrow_integer(value);
  if (!number || *number < min || *number > max) fail_outside(value, min, max);
  return *number;
}

std::uint64_t Value::to_unsigned() const {
  if (const auto* held = boost::variant2::get_if<std::int64_t>(&variant_); held && *held >= 0) return *held;
  const Value value = content_as(*this, Role::number, "int");
  if (const std::optional<std::int64_t> number = narrow_integer(value)) {
    if (*number >= 0) return static_cast<std::uint64_t>(*number);
  } else if (const ByteSpan bytes = value.get_if<BigInt>()->bytes(); bytes.size() == 9 && bytes[8] == std::byte{0}) {
    return detail::load_little<std::uint64_t>(bytes.data());
  }
  fail_outside<std::uint64_t>(value, 0, UINT64_MAX);
}

double Value::to_floating(double max) const {
  const Value value = kind() == Kind::floating ? *this : content_as(*this, Role::number, "float");
  std::optional<double> number = value.get_if<double>();
  if (const std::optional<BigInt> big = value.get_if<BigInt>()) {
    number = detail::exact_double(chars_of(big->bytes()));
  } else if (value.kind() == Kind::integer || value.kind() == Kind::boolean) {
    number = detail::exact_double(*narrow_integer(value));
  } else if (!number) {
    detail::fail_wrong_type("float", value);
  }
  if (!number) fail(ErrorCode::out_of_range, "no float equals {}", detail::describe(value));
  if (std::isfinite(*number) && std::abs(*number) > max) {
    fail(ErrorCode::out_of_range, "{} is too large for a 32-bit float", detail::describe(value));
  }
  return *number;
}

std::string Value::to_text() const { return std::string(as<Str>().view()); }

ByteSpan Value::to_bytes() const {
  if (const std::optional<ByteSpan> original = detail::scalar_behind(*this).python2_bytes()) return *original;
  const Value value = content_as(*this, Role::bytes, "bytes");
  const std::optional<Bytes> bytes = value.get_if<Bytes>();
  return bytes ? bytes->view() : value.as<ByteArray>().view();
}

Items Value::to_items() const {
  return detail::Access::handle<Items>(content_as(*this, Role::sequence, "a list, tuple or set").identity());
}

Entries Value::to_entries() const {
  if (const std::optional<Entries> entries = find_keyed(*this)) return *entries;
  detail::fail_to_read("dict", Role::mapping, *this);
}

std::optional<Value> Value::find(Key key) const {
  if (const std::optional<Entries> entries = entries_for(*this, key)) return entries->find(key);

  const detail::LooseCell index(key);
  const Value wanted = value_of(index.get());
  const Kind own = resolved().kind();
  const bool can_index = is_index(key) && own != Kind::set && own != Kind::frozenset;
  const std::optional<Items> items = can_index ? find_rows_or_items(*this) : std::nullopt;
  if (!items) {
    fail(ErrorCode::wrong_type, "cannot look up {} in {}{}", detail::brief(wanted), detail::describe(resolved()),
         own == Kind::object && wanted.kind() == Kind::str ? "; attributes are read with attr" : "");
  }
  const std::optional<std::size_t> position = position_of(index.get(), items->size());
  return position ? std::optional((*items)[*position]) : std::nullopt;
}

Value Value::operator[](Key key) const {
  if (const std::optional<Entries> entries = entries_for(*this, key)) return (*entries)[key];
  if (const std::optional<Value> found = find(key)) return *found;
  const detail::LooseCell index(key);
  fail(ErrorCode::not_found, "no index {} in {}", detail::brief(value_of(index.get())), detail::describe(resolved()));
}

std::size_t Value::size() const {
  if (const std::optional<Entries> entries = detail::find_entries(*this)) return entries->size();
  if (const std::optional<Items> items = find_rows_or_items(*this)) return items->size();
  detail::fail_wrong_type("a list, tuple, set or dict", resolved());
}

}  // namespace brine
