// The standard types and NumPy's, as Python prints them.

#include "graph/describe.hpp"
#include "text/literals.hpp"
#include "text/python_notation.hpp"

#include <brine/internal/number_text.hpp>
#include <brine/internal/numpy.hpp>
#include <brine/internal/utf8.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace brine::text {
namespace {

std::string date_arguments(python::Date date) {
  return fmt::format("{}, {}, {}", int{date.year()}, unsigned{date.month()}, unsigned{date.day()});
}

std::string time_arguments(const python::Time& time) {
  const std::chrono::hh_mm_ss clock(time.since_midnight);
  std::string text = fmt::format("{}, {}", clock.hours().count(), clock.minutes().count());
  const auto micros = clock.subseconds().count();
  if (clock.seconds().count() != 0 || micros != 0) text += fmt::format(", {}", clock.seconds().count());
  if (micros != 0) text += fmt::format(", {}", micros);
  return text;
}

/// `before` and `after` are the arguments on either side of the zone.
Node with_zone(std::string open, std::string before, const python::Time& time, Object object, std::string after) {
  std::vector<Fragment> parts{{std::move(before)}};
  if (time.zone) parts.push_back({object.args()[1], "tzinfo="});
  if (!after.empty()) parts.push_back({std::move(after)});
  return Group{std::move(open), listed(std::move(parts)), ")", Group::Shape::fields};
}

std::string timedelta_repr(python::TimeDelta delta) {
  std::string parts;
  const auto add = [&](std::string_view name, std::int32_t count) {
    if (count != 0) parts += fmt::format("{}{}={}", parts.empty() ? "" : ", ", name, count);
  };
  add("days", delta.days);
  add("seconds", delta.seconds);
  add("microseconds", delta.microseconds);
  return fmt::format("datetime.timedelta({})", parts.empty() ? "0" : parts);
}

std::string pytz_repr(Object object, const python::TimeZone& zone) {
  if (!zone.offset) return fmt::format("<StaticTzInfo {}>", str_literal(zone.key));
  const std::int64_t seconds = std::chrono::floor<std::chrono::seconds>(*zone.offset).count();
  const std::chrono::hh_mm_ss clock(std::chrono::seconds(seconds < 0 ? seconds + 86'400 : seconds));
  return fmt::format("<DstTzInfo {} {}{}{}:{:02}:{:02} {}>", str_literal(zone.key), printable(zone.name),
                     seconds < 0 ? "-1 day, " : "+", clock.hours().count(), clock.minutes().count(),
                     clock.seconds().count(), object.args()[2] == 0 ? "STD" : "DST");
}

std::optional<std::string> zone_repr(Object object, const python::TimeZone& zone) {
  if (object.is_a("datetime", "timezone") && object.args().size() == 1 && zone.offset->count() == 0) {
    return "datetime.timezone.utc";
  }
  if (object.is_a("pytz", "_UTC")) return "<UTC>";
  if (object.is_a("pytz", "_p")) return pytz_repr(object, zone);
  if (object.type()->module().ends_with("zoneinfo")) {
    return fmt::format("zoneinfo.ZoneInfo(key={})", str_literal(zone.key));
  }
  return std::nullopt;
}

std::string path_repr(python::Path path) {
  if (path.is_windows) std::ranges::replace(path.text, '\\', '/');
  return fmt::format("{}{}Path({})", path.is_pure ? "Pure" : "", path.is_windows ? "Windows" : "Posix",
                     str_literal(path.text));
}

std::string dtype_argument(const numpy::Dtype& dtype) {
  const std::string name = dtype.name();
  const bool is_bare = name.find_first_of("[{(") == 0 || name.find_first_of("<>|[") == name.npos;
  return is_bare ? printable(name) : str_literal(name);
}

bool is_time(const numpy::Dtype& dtype) {
  return dtype.kind() == numpy::Kind::datetime || dtype.kind() == numpy::Kind::timedelta;
}

}  // namespace

Node PythonNotation::standard(Object object, python::Type type) {
  using namespace python;
  switch (type) {
    case Type::date: return fmt::format("datetime.date({})", date_arguments(meter_.view<Date>(object)));
    case Type::time: {
      const auto time = meter_.view<Time>(object);
      return with_zone("datetime.time(", time_arguments(time), time, object, time.fold ? "fold=1" : "");
    }
    case Type::datetime: {
      const auto [date, time] = meter_.view<DateTime>(object);
      std::string clock = date_arguments(date) + ", " + time_arguments(time) + (time.fold ? ", fold=1" : "");
      return with_zone("datetime.datetime(", std::move(clock), time, object, "");
    }
    case Type::timedelta: return timedelta_repr(meter_.view<TimeDelta>(object));
    case Type::timezone: {
      std::optional<std::string> text = zone_repr(object, meter_.view<TimeZone>(object));
      return text ? std::move(*text) : construction(object);
    }
    case Type::decimal: return fmt::format("Decimal('{}')", to_string(meter_.view<Decimal>(object)));
    case Type::fraction: {
      const auto fraction = meter_.view<Fraction>(object);
      return fmt::format("Fraction({}, {})", integer_literal(fraction.numerator(), meter_.limits(), meter_.work()),
                         integer_literal(fraction.denominator(), meter_.limits(), meter_.work()));
    }
    case Type::uuid: return fmt::format("UUID('{}')", to_string(meter_.view<Uuid>(object)));
    case Type::path: return path_repr(meter_.view<Path>(object));
    case Type::range: {
      const auto [start, stop, step] = meter_.view<Range>(object);
      return step == 1 ? fmt::format("range({}, {})", start, stop) : construction(object);
    }
    case Type::slice: break;
    case Type::deque: {
      const auto [items, most] = meter_.view<Deque>(object);
      return sequence("deque([", items, most ? fmt::format("], maxlen={})", *most) : "])");
    }
    case Type::defaultdict: {
      const auto [factory, entries] = meter_.view<DefaultDict>(object);
      if (factory.kind() != Kind::global && !factory.is_none()) break;
      const std::string name = factory.is_none() ? "None" : global_literal(factory.as<Global>());
      return mapping(fmt::format("defaultdict({}, {{", name), entries, "})");
    }
    case Type::counter: return counter(meter_.view<Counter>(object).entries);
    case Type::frozendict: {
      const Entries entries = meter_.view<FrozenDict>(object).entries;
      return entries.empty() ? Node("frozendict()") : mapping("frozendict({", entries, "})");
    }
    case Type::array: return typed_array(meter_.view<Array>(object));
  }
  return construction(object);
}

/// Python lists the most common first, if the counts can be compared.
Node PythonNotation::counter(Entries counts) {
  if (counts.empty()) return "Counter()";
  meter_.work().spend_nodes(counts.size() * std::bit_width(counts.size()));
  std::vector<std::pair<long double, std::ptrdiff_t>> order;  // the negated count, and the position
  for (const auto [key, count] : counts) {
    const std::optional<std::int64_t> whole = count.get_if<std::int64_t>();
    order.emplace_back(whole ? -static_cast<long double>(*whole) : -count.get_if<double>().value_or(NAN), order.size());
  }
  if (std::ranges::none_of(order, [](const auto& place) { return std::isnan(place.first); })) std::ranges::sort(order);
  Fragments parts{2 * counts.size(), [counts, order = std::move(order)](std::size_t index) {
                    const Entry entry = counts.begin()[order[index / 2].second];
                    return Fragment{index % 2 == 0 ? entry.key : entry.value};
                  }};
  return abridge({"Counter({", std::move(parts), "})", Group::Shape::pairs}, most_fields);
}

Node PythonNotation::typed_array(const python::Array& array) {
  const std::string open = fmt::format("array('{}'", array.typecode());
  if (array.size() == 0) return open + ')';
  if (array.typecode().find_first_of("cuw") == std::string_view::npos) {
    return abridge({open + ", [", parts_of(array, meter_), "])"}, most_items);
  }
  meter_.work().spend_nodes(array.size());
  std::string text;
  Builder unused;
  for (std::size_t i = 0; i < array.size(); ++i) detail::append_utf8(text, array.at(i, unused).as<std::uint32_t>());
  meter_.spend_on_text(text);
  return fmt::format("{}, {})", open, str_literal(is_abridged() ? detail::abridged(text, 200) : text));
}

Node PythonNotation::numpy_array(Value value) {
  const numpy::Array array = detail::read_numpy_array(value, meter_.limits(), meter_.work());
  const std::string open = array.subclass() ? printable(array.subclass()->name()) + '(' : "array(";
  const bool hides_shape =
      (is_abridged() && array.element_count() > most_items) || (array.element_count() == 0 && array.shape().size() > 1);
  if (const std::vector<Value> own = numpy::own_state(value); !own.empty()) {
    std::vector<Fragment> parts{{array.element_count() == 0 ? Node(std::string("[]")) : elements(array)}};
    if (hides_shape) parts.push_back({detail::shape_text(array.shape()), "shape="});
    parts.push_back({dtype_argument(array.dtype()), "dtype="});
    for (const Value part : own) parts.push_back({part, "<state>="});
    return Group{open, listed(std::move(parts)), ")", Group::Shape::fields};
  }
  const std::string close =
      fmt::format("{}, dtype={})", hides_shape ? ", shape=" + detail::shape_text(array.shape()) : "",
                  dtype_argument(array.dtype()));
  if (array.element_count() == 0) return open + "[]" + close;
  Node inside = elements(array);
  if (const auto* text = std::get_if<std::string>(&inside)) return open + *text + close;
  if (auto* group = std::get_if<Group>(&inside)) {
    return Group{open + group->open, std::move(group->parts), group->close + close, group->shape};
  }
  return Group{open, listed({{std::move(inside)}}), close};
}

Node PythonNotation::numpy_scalar(Value value) {
  const numpy::Scalar scalar = detail::read_numpy_scalar(value, meter_.limits(), meter_.work());
  const numpy::Dtype& dtype = scalar.dtype();
  Node inside = element(scalar);
  auto* text = std::get_if<std::string>(&inside);
  if (text == nullptr) {
    return Group{dtype.kind() == numpy::Kind::bytes ? "np.bytes_(" : "np.void(", listed({{std::move(inside)}}), ")"};
  }
  switch (dtype.kind()) {
    case numpy::Kind::boolean: return fmt::format("np.{}_", *text);
    case numpy::Kind::bytes: return fmt::format("np.bytes_({})", *text);
    case numpy::Kind::unicode: return fmt::format("np.str_({})", *text);
    case numpy::Kind::opaque: return fmt::format("np.void({})", *text);
    case numpy::Kind::datetime: return fmt::format("np.datetime64({})", *text);
    case numpy::Kind::timedelta: {
      const auto [unit, multiple] = dtype.time_unit();
      if (unit == "generic") return fmt::format("np.timedelta64({})", *text);
      return fmt::format("np.timedelta64({},'{}{}')", *text, multiple == 1 ? "" : std::to_string(multiple), unit);
    }
    default: break;
  }
  const std::string name = dtype.numeric() ? std::string(name_of(*dtype.numeric())) : dtype.name();
  const std::string type = (detail::is_extension_dtype(dtype) ? "ml_dtypes." : "np.") + name;
  return text->starts_with('(') ? type + *text : fmt::format("{}({})", type, *text);
}

Group PythonNotation::row(Fragments elements, const numpy::Array& array) {
  const std::size_t rank = array.shape().size();
  const std::size_t most = array.element_count() <= most_fields || rank == 1 ? most_items : rank == 2 ? 6 : 3;
  return abridge({"[", std::move(elements), "]"}, most);
}

Group PythonNotation::record(Fragments fields, const numpy::Dtype& dtype) {
  return abridge({"(", std::move(fields), dtype.fields().size() == 1 ? ",)" : ")"}, most_fields);
}

Node PythonNotation::plain(const numpy::Scalar& scalar) {
  const numpy::Kind kind = scalar.dtype().kind();
  if (kind == numpy::Kind::unicode) {
    const auto text = scalar.as<std::string>();
    meter_.spend_on_text(text);
    return str_literal(is_abridged() ? detail::abridged(text, 200) : text);
  }
  if (!is_time(scalar.dtype())) return scalar.text();
  const auto count = scalar.as<std::int64_t>();
  return kind == numpy::Kind::timedelta && count != numpy::nat ? std::to_string(count) : str_literal(scalar.text());
}

}  // namespace brine::text
