#include "tables/read/cell.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/endian.hpp>
#include <brine/internal/numpy.hpp>
#include <brine/internal/periods.hpp>
#include <brine/python.hpp>
#include <brine/reading.hpp>

#include <algorithm>
#include <cmath>

#include "tables/arrow/extension_types.hpp"
#include "tables/arrow/zones.hpp"
#include "tables/read/instance.hpp"
#include "tables/write/scalar_text.hpp"

namespace brine::tables::detail {
namespace {

constexpr Cell other_cell{CellKind::other};

template <class View>
View view_of(Value value, const Context& context) {
  return Conversion(context.budget()).read<View>(value);
}

std::optional<std::string> name_of_zone(const python::TimeZone& zone) {
  if (is_zone_name(zone.key)) return zone.key;
  if (!zone.key.empty() || !zone.offset || (*zone.offset % std::chrono::minutes(1)).count() != 0) return std::nullopt;
  return zone.offset->count() == 0 ? "UTC" : python::to_string(zone);
}

Cell big_integer_cell(BigInt integer) {
  const ByteSpan bytes = integer.bytes();
  if (bytes.size() != 9 || bytes[8] != std::byte{0}) return other_cell;
  return {.kind = CellKind::huge_integer, .count = brine::detail::load_little<std::int64_t>(bytes.data())};
}

/// A value of a built-in kind.
Cell plain_cell(Value value) {
  if (const auto truth = value.get_if<bool>()) return {.kind = CellKind::boolean, .count = *truth ? 1 : 0};
  if (const auto integer = value.get_if<std::int64_t>()) return {.kind = CellKind::integer, .count = *integer};
  if (const auto integer = value.get_if<BigInt>()) return big_integer_cell(*integer);
  if (const auto number = value.get_if<double>())
    return std::isnan(*number) ? Cell{} : Cell{.kind = CellKind::floating, .content = value};
  switch (value.kind()) {
    case Kind::none: return {};
    case Kind::str: return {.kind = CellKind::text, .content = value};
    case Kind::bytes:
    case Kind::bytearray: return {.kind = CellKind::bytes, .content = value};
    case Kind::list:
    case Kind::tuple:
    case Kind::set:
    case Kind::frozenset: return {.kind = CellKind::list, .content = value};
    default: return other_cell;
  }
}

/// The scalars that Arrow has a column for, but that have no role of their own among readings.
std::optional<Cell> library_cell(const Instance& object, const Context& context) {
  if (object.is_from("shapely")) {
    const Value shape = object.state().value_or(object.find_argument(0).value_or(Value()));
    const bool is_binary = shape.kind() == Kind::bytes || shape.python2_bytes();
    return is_binary ? Cell{.kind = CellKind::geometry, .content = shape} : other_cell;
  }
  if (!object.is_from("pandas")) return std::nullopt;
  if (object.name() == "Interval") return Cell{.kind = CellKind::interval, .content = object.object()};
  if (object.name() != "Period") return std::nullopt;
  // (None, frequency, ordinal): the arguments, and in old versions the state.
  const Items parts = object.state() ? items_of(*object.state(), "a period's parts") : object.object().args();
  const std::int64_t ordinal = integer_of(parts[2], context);
  return ordinal == numpy::nat ? Cell{} : Cell{.kind = CellKind::period, .count = ordinal, .content = parts[1]};
}

}  // namespace

Cell CellReader::read(Value value) {
  if (value.kind() != Kind::object && value.kind() != Kind::global) return plain_cell(value);
  context_.work().spend(2, price::table_object);
  // GCC 12 may drop a first value that a call overwrites, even if that call throws. So a failure must not rely on one.
  Cell cell;
  const bool has_failed = attempt(context_, [&] { cell = read_object(value); }).has_value();
  return has_failed ? other_cell : cell;
}

Cell CellReader::read_object(Value value) {
  if (python::type_of(value) == python::Type::decimal) {
    const python::Decimal::Form form = view_of<python::Decimal>(value, context_).form;
    if (form == python::Decimal::Form::finite) return {.kind = CellKind::decimal, .content = value};
    return form == python::Decimal::Form::infinity ? other_cell : Cell{};
  }
  if (const auto object = Instance::of(value)) {
    if (const auto cell = library_cell(*object, context_)) return *cell;
  }
  DType dtype = DType::unknown;
  if (numpy::is_scalar(value)) {
    if (const auto time = read_numpy_time(value)) return *time;
    const auto scalar = brine::detail::read_numpy_scalar(value, context_.budget().limits(), context_.work());
    dtype = scalar.dtype().numeric().value_or(DType::unknown);
  }
  const Reading reading = reading_of(value);
  if (reading.is_guess || reading.is_partial) return other_cell;
  if (reading.role == Role::time) return read_time(reading.content, reading.nanoseconds, reading.zone);
  if (reading.role == Role::array) return {.kind = CellKind::array, .content = elements_of(value)};
  if (reading.role == Role::missing) return {};
  Cell cell = plain_cell(reading.content);
  cell.dtype = dtype;
  return cell;
}

std::optional<Cell> CellReader::read_numpy_time(Value scalar) {
  const auto time = brine::detail::read_numpy_scalar(scalar, context_.budget().limits(), context_.work());
  const bool is_instant = time.dtype().kind() == numpy::Kind::datetime;
  if (!is_instant && time.dtype().kind() != numpy::Kind::timedelta) return std::nullopt;
  const auto count = time.as<std::int64_t>();
  const auto [name, multiple] = time.dtype().time_unit();
  if (count == numpy::nat) return Cell{};
  if (is_instant && name == "D" && multiple == 1 && count >= INT32_MIN && count <= INT32_MAX) {
    return Cell{.kind = CellKind::date, .count = count};
  }
  const std::optional<TimeUnit> unit = find_unit(name);
  if (!unit || multiple != 1) return other_cell;
  has_naive_ = has_naive_ || is_instant;
  const CellKind kind = is_instant ? CellKind::timestamp : CellKind::duration;
  if (*unit == TimeUnit::nanoseconds) {
    const auto [microseconds, rest] = divide_down(count, 1000);
    return Cell{.kind = kind, .nanoseconds = static_cast<std::int16_t>(rest), .count = microseconds};
  }
  const auto microseconds = in_unit(count, *unit, TimeUnit::microseconds);
  return microseconds ? Cell{.kind = kind, .count = *microseconds} : other_cell;
}

Cell CellReader::read_time(Value content, std::int32_t nanoseconds, std::optional<Str> zone) {
  const auto rest = static_cast<std::int16_t>(nanoseconds);
  const std::optional<python::Type> type = python::type_of(content);
  if (type == python::Type::date) {
    return {.kind = CellKind::date,
            .count = std::chrono::sys_days(view_of<python::Date>(content, context_)).time_since_epoch().count()};
  }
  if (type == python::Type::time) {
    const auto time = view_of<python::Time>(content, context_);
    return time.zone || time.fold ? other_cell : Cell{.kind = CellKind::time, .count = time.since_midnight.count()};
  }
  if (type == python::Type::timedelta) {
    const auto length = view_of<std::chrono::microseconds>(content, context_);
    return {.kind = CellKind::duration, .nanoseconds = rest, .count = length.count()};
  }
  const auto moment = view_of<python::DateTime>(content, context_);
  if (!moment.time.zone) {
    has_naive_ = true;
    return {.kind = CellKind::timestamp, .nanoseconds = rest, .count = moment.local().time_since_epoch().count()};
  }
  if (!moment.time.zone->offset) {
    // `zoneinfo` saves only the wall clock, which is no instant without the zone's rules.
    const std::string& key = moment.time.zone->key;
    const auto rules = is_zone_name(key) ? find_zone(key, context_) : nullptr;
    if (!rules) return other_cell;
    const std::int64_t wall = moment.local().time_since_epoch().count();
    const std::int64_t offset = rules->offset_by_wall_clock(divide_down(wall, 1'000'000).whole, moment.time.fold);
    meet_zone(key);
    return {.kind = CellKind::timestamp, .nanoseconds = rest, .count = wall - offset * 1'000'000};
  }
  meet_zone(zone ? zone_name(*zone, context_) : name_of_zone(*moment.time.zone));
  return {.kind = CellKind::timestamp, .nanoseconds = rest, .count = moment.utc().time_since_epoch().count()};
}

void CellReader::meet_zone(const std::optional<std::string>& name) {
  has_lost_zones_ = has_lost_zones_ || !name || (!zone_.empty() && zone_ != *name);
  zone_ = has_lost_zones_ ? "UTC" : name.value_or("UTC");
}

std::optional<std::string> CellReader::zone() const {
  return has_naive_ && !zone_.empty() ? std::nullopt : std::optional(zone_);
}

bool is_missing(Value value) {
  if (value.kind() == Kind::object || value.kind() == Kind::global) {
    const Reading reading = reading_of(value);
    if (reading.is_guess) return false;
    value = reading.role == Role::missing ? Value() : reading.content;
  }
  return value.is_none() || std::isnan(value.get_if<double>().value_or(0));
}

std::optional<std::string> zone_name(Value zone, const Context& context) {
  if (const auto name = zone.get_if<Str>())
    return is_zone_name(name->view()) ? std::optional(std::string(name->view())) : std::nullopt;
  std::optional<std::string> name;
  attempt(context, [&] { name = name_of_zone(view_of<python::TimeZone>(zone, context)); });
  return name;
}

std::string frequency_name(Value frequency, const Context& context) {
  context.work().spend(price::table_object);
  if (auto name = brine::detail::period_frequency(frequency)) return *std::move(name);
  fail(ErrorCode::unsupported, "brine does not know periods whose frequency is {}", brine::detail::describe(frequency));
}

}  // namespace brine::tables::detail
