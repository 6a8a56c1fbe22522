#include "python/payload.hpp"

#include <brine/internal/describe.hpp>
#include <brine/known_type.hpp>

#include <array>

namespace brine::python {
namespace {

std::string_view type_name(Type type) {
  static constexpr std::array<std::string_view, 16> names{"datetime.date",
                                                          "datetime.time",
                                                          "datetime.datetime",
                                                          "datetime.timedelta",
                                                          "datetime.timezone",
                                                          "decimal.Decimal",
                                                          "fractions.Fraction",
                                                          "uuid.UUID",
                                                          "pathlib.Path",
                                                          "range",
                                                          "slice",
                                                          "collections.deque",
                                                          "collections.defaultdict",
                                                          "collections.Counter",
                                                          "frozendict",
                                                          "array.array"};
  return names.at(static_cast<std::size_t>(type) - 1);
}

Object object_of_type(Value value, Type type) {
  if (type_of(value) == type) return value.as<Object>();
  const Reading reading = type_of(value.resolved()) ? Reading{.content = value.resolved()} : reading_of(value);
  if (type_of(reading.content) != type) detail::fail_wrong_type(type_name(type), value.resolved());
  if (reading.nanoseconds != 0) {
    detail::fail(ErrorCode::out_of_range, "this time has nanoseconds, which a {} cannot hold; read it with std::chrono",
                 type_name(type));
  }
  return reading.content.as<Object>();
}

}  // namespace

std::optional<Type> type_of(Value value) noexcept {
  const Type* type = tag_of<Type>(value);
  return type != nullptr ? std::optional(*type) : std::nullopt;
}

Payload::Payload(Value value, Type type, std::size_t least, std::size_t most)
    : object_(object_of_type(value, type)), type_(type) {
  if (size() < least || size() > most) fail(fmt::format("it has {} argument{}", size(), size() == 1 ? "" : "s"));
  if (!object_.kwargs().empty()) fail("it has keyword arguments");
}

Value Payload::attribute(std::string_view name, Conversion& conversion) const {
  conversion.work().spend_nodes(Value(object_).earlier_states().size());
  const std::optional<Value> found = object_.find_attr(name);
  if (!found) fail(fmt::format("it has no attribute '{}'", name));
  return *found;
}

void Payload::fail(std::string_view why) const {
  detail::fail(ErrorCode::malformed, "this {} is malformed: {}", type_name(type_), why);
}

}  // namespace brine::python
