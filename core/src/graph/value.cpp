#include "graph/graph.hpp"

#include <brine/internal/describe.hpp>

namespace brine {

using detail::fail;

namespace {

const Native* native_of(Value value) {
  if (value.kind() != Kind::object && value.kind() != Kind::persistent) return nullptr;
  return static_cast<const detail::ObjectNode*>(value.identity())->native;
}

}  // namespace

const void* Value::identity() const noexcept { return detail::node_in(*this); }

bool Value::is(Value other) const noexcept {
  if (kind() != other.kind()) return false;
  if (const std::optional<double> real = get_if<double>()) {
    return std::bit_cast<std::uint64_t>(*real) == std::bit_cast<std::uint64_t>(*other.get_if<double>());
  }
  return identity() == other.identity() && get_if<bool>() == other.get_if<bool>() &&
         get_if<std::int64_t>() == other.get_if<std::int64_t>();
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
