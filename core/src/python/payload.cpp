#include "python/payload.hpp"

#include <algorithm>
#include <brine/internal/describe.hpp>

namespace brine::python {
namespace {

struct Spelling {
  std::string_view module;
  std::string_view name;
  Type type;
};

// The first spelling of each type is the one for messages.
constexpr Spelling spellings[] = {
    {"datetime", "date", Type::date},
    {"datetime", "time", Type::time},
    {"datetime", "datetime", Type::datetime},
    {"datetime", "timedelta", Type::timedelta},
    {"datetime", "timezone", Type::timezone},
    {"zoneinfo", "ZoneInfo", Type::timezone},
    {"zoneinfo", "ZoneInfo._unpickle", Type::timezone},
    {"backports.zoneinfo", "ZoneInfo._unpickle", Type::timezone},
    {"pytz", "_p", Type::timezone},
    {"pytz", "_UTC", Type::timezone},
    {"pytz", "FixedOffset", Type::timezone},
    {"dateutil.tz.tz", "tzutc", Type::timezone},
    {"dateutil.tz.tz", "tzoffset", Type::timezone},
    {"decimal", "Decimal", Type::decimal},
    {"fractions", "Fraction", Type::fraction},
    {"uuid", "UUID", Type::uuid},
    {"pathlib", "Path", Type::path},
    {"pathlib", "PosixPath", Type::path},
    {"pathlib", "PurePosixPath", Type::path},
    {"pathlib", "WindowsPath", Type::path},
    {"pathlib", "PureWindowsPath", Type::path},
    {"pathlib._local", "PosixPath", Type::path},
    {"pathlib._local", "PurePosixPath", Type::path},
    {"pathlib._local", "WindowsPath", Type::path},
    {"pathlib._local", "PureWindowsPath", Type::path},
    {"builtins", "range", Type::range},
    {"builtins", "slice", Type::slice},
    {"collections", "deque", Type::deque},
    {"collections", "defaultdict", Type::defaultdict},
    {"collections", "Counter", Type::counter},
    {"builtins", "frozendict", Type::frozendict},
    {"array", "array", Type::array},
    {"array", "_array_reconstructor", Type::array},
};

std::string type_name(Type type) {
  const Spelling& first = *std::ranges::find(spellings, type, &Spelling::type);
  return first.module == "builtins" ? std::string(first.name) : fmt::format("{}.{}", first.module, first.name);
}

Object object_of_type(Value value, Type type) {
  if (type_of(value) == type) return value.as<Object>();
  if (type_of(value.resolved()) == type) return value.resolved().as<Object>();
  detail::fail_wrong_type(type_name(type), value.resolved());
}

}  // namespace

std::optional<Type> type_of(Value value) noexcept {
  const std::optional<Object> object = value.get_if<Object>();
  const std::optional<Global> type = object ? object->type() : std::nullopt;
  if (!type) return std::nullopt;
  const std::string_view module = type->module();
  const std::string_view name = type->name();
  for (const Spelling& spelling : spellings) {
    if (spelling.module == module && spelling.name == name) return spelling.type;
  }
  return std::nullopt;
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
