#include "graph/describe.hpp"
#include "graph/graph.hpp"
#include "graph/stand_ins.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/stand_ins.hpp>

namespace brine {

using detail::fail;
using detail::fail_wrong_type;

namespace {

const Native* native_of(Value value) {
  if (value.kind() != Kind::object && value.kind() != Kind::persistent) return nullptr;
  return static_cast<const detail::ObjectNode*>(value.identity())->native;
}

/// An int as int64, or nothing if it is a big one. A bool is an int, as in Python.
std::optional<std::int64_t> narrow_integer(Value value) {
  if (const std::optional<bool> truth = value.get_if<bool>()) return *truth ? 1 : 0;
  if (value.kind() != Kind::integer && value.kind() != Kind::big_integer) fail_wrong_type("int", value);
  return value.get_if<std::int64_t>();
}

template <class T>
[[noreturn]] void fail_outside(Value value, T min, T max) {
  fail(ErrorCode::out_of_range, "expected an int from {} to {}, found {}", min, max, detail::describe(value));
}

}  // namespace

const void* Value::identity() const noexcept {
  return visit([]<class T>(const T& held) -> const void* {
    if constexpr (std::derived_from<T, detail::Handle>) {
      return detail::Access::node(held);
    } else {
      return nullptr;
    }
  });
}

bool Value::is(Value other) const noexcept {
  if (kind() != other.kind()) return false;
  if (const std::optional<double> real = get_if<double>()) {
    return std::bit_cast<std::uint64_t>(*real) == std::bit_cast<std::uint64_t>(*other.get_if<double>());
  }
  return identity() == other.identity() && get_if<bool>() == other.get_if<bool>() &&
         get_if<std::int64_t>() == other.get_if<std::int64_t>();
}

bool Value::equals(Key scalar) const {
  return detail::Keys().equal(detail::LooseCell(detail::scalar_behind(*this)).get(), detail::LooseCell(scalar).get());
}

Value Value::of_kind(Kind wanted) const {
  if (kind() == wanted) return *this;
  if (const Value meant = detail::scalar_behind(*this); meant.kind() == wanted) return meant;
  fail_wrong_type(wanted == Kind::big_integer ? "an int beyond 64 bits" : name_of(wanted), resolved());
}

std::int64_t Value::to_signed(std::int64_t min, std::int64_t max) const {
  if (const auto* held = boost::variant2::get_if<std::int64_t>(&variant_); held && *held >= min && *held <= max) {
    return *held;
  }
  const Value value = detail::scalar_behind(*this);
  const std::optional<std::int64_t> number = narrow_integer(value);
  if (!number || *number < min || *number > max) fail_outside(value, min, max);
  return *number;
}

std::uint64_t Value::to_unsigned() const {
  if (const auto* held = boost::variant2::get_if<std::int64_t>(&variant_); held && *held >= 0) return *held;
  if (const std::optional<std::uint64_t> number = detail::numpy_unsigned(*this)) return *number;
  const Value value = detail::scalar_behind(*this);
  if (const std::optional<std::int64_t> number = narrow_integer(value)) {
    if (*number >= 0) return static_cast<std::uint64_t>(*number);
  } else if (const ByteSpan bytes = value.get_if<BigInt>()->bytes(); bytes.size() == 9 && bytes[8] == std::byte{0}) {
    return detail::load_little<std::uint64_t>(bytes.data());
  }
  fail_outside<std::uint64_t>(value, 0, UINT64_MAX);
}

double Value::to_floating(double max) const {
  const Value value = kind() == Kind::floating ? *this : detail::scalar_behind(*this);
  std::optional<double> number = value.get_if<double>();
  if (const std::optional<BigInt> big = value.get_if<BigInt>()) {
    number = detail::exact_double(chars_of(big->bytes()));
  } else if (value.kind() == Kind::integer || value.kind() == Kind::boolean) {
    number = detail::exact_double(*narrow_integer(value));
  } else if (!number) {
    fail_wrong_type("float", value);
  }
  if (!number) fail(ErrorCode::out_of_range, "no float equals {}", detail::describe(value));
  if (std::isfinite(*number) && std::abs(*number) > max) {
    fail(ErrorCode::out_of_range, "{} is too large for a 32-bit float", detail::describe(value));
  }
  return *number;
}

std::string Value::to_text() const {
  if (std::optional<std::string> text = kind() == Kind::object ? detail::numpy_string(*this) : std::nullopt) {
    return *std::move(text);
  }
  return std::string(as<Str>().view());
}

ByteSpan Value::to_bytes() const {
  const Value value = detail::scalar_behind(*this);
  if (const std::optional<Bytes> bytes = value.get_if<Bytes>()) return bytes->view();
  if (const std::optional<ByteArray> array = value.get_if<ByteArray>()) return array->view();
  if (const std::optional<ByteSpan> original = value.python2_bytes()) return *original;
  fail_wrong_type("bytes", value);
}

Items Value::to_items() const {
  if (const std::optional<Tuple> tuple = get_if<Tuple>()) return *tuple;
  if (const std::optional<Items> items = detail::find_items(*this)) return *items;
  fail_wrong_type("a list, tuple or set", resolved());
}

Entries Value::to_entries() const {
  if (const std::optional<Entries> entries = detail::find_entries(*this)) return *entries;
  fail_wrong_type("dict", resolved());
}

std::optional<ByteSpan> Value::python2_bytes() const noexcept {
  if (kind() != Kind::str && kind() != Kind::bytes) return std::nullopt;
  const auto& string = *static_cast<const detail::StringNode*>(identity());
  switch (string.origin()) {
    case detail::Origin::python2: return bytes_of(string.view());
    case detail::Origin::python2_transcoded:
      return bytes_of(static_cast<const detail::TranscodedNode&>(string).original);
    default: return std::nullopt;
  }
}

std::optional<Value> Value::find(Key key) const {
  if (const std::optional<Entries> entries = detail::find_entries(*this)) return entries->find(key);

  const detail::LooseCell index(key);
  const Value wanted = value_of(index.get());
  const bool is_index =
      wanted.kind() == Kind::integer || wanted.kind() == Kind::big_integer || wanted.kind() == Kind::boolean;
  const Kind own = resolved().kind();
  const std::optional<Items> items = detail::find_items(*this);
  if (!items || !is_index || own == Kind::set || own == Kind::frozenset) {
    fail(ErrorCode::wrong_type, "cannot look up {} in {}{}", detail::brief(wanted), detail::describe(resolved()),
         own == Kind::object && wanted.kind() == Kind::str ? "; attributes are read with attr" : "");
  }
  const std::optional<std::size_t> position = position_of(index.get(), items->size());
  return position ? std::optional((*items)[*position]) : std::nullopt;
}

Value Value::operator[](Key key) const {
  if (const std::optional<Entries> entries = detail::find_entries(*this)) return (*entries)[key];
  if (const std::optional<Value> found = find(key)) return *found;
  const detail::LooseCell index(key);
  fail(ErrorCode::not_found, "no index {} in {}", detail::brief(value_of(index.get())), detail::describe(resolved()));
}

std::size_t Value::size() const {
  if (const std::optional<Entries> entries = detail::find_entries(*this)) return entries->size();
  if (const std::optional<Items> items = detail::find_items(*this)) return items->size();
  fail_wrong_type("a list, tuple, set or dict", resolved());
}

void* Value::find_native(const std::type_info& type) const noexcept {
  const Native* native = native_of(*this);
  return native != nullptr ? native->get(type) : nullptr;
}

void* Value::require_native(const std::type_info& type) const {
  if (void* native = find_native(type)) return native;
  std::string_view why =
      "no hook made a C++ object for it, and the type has neither BOOST_DESCRIBE_STRUCT nor a Converter";
  if (native_of(*this) != nullptr) {
    why = "its hook made a C++ object of another type";
  } else if (kind() == Kind::object && static_cast<const detail::ObjectNode*>(identity())->pending != 0) {
    why = "it is part of a cycle, so its class must be registered in two steps: create, then fill";
  }
  fail(ErrorCode::wrong_type, "{} has no such native: {}", detail::describe(*this), why);
}

Value Value::resolved() const noexcept {
  const Native* native = native_of(*this);
  return native != nullptr && native->value() != nullptr ? *native->value() : *this;
}

}  // namespace brine
