// Python's standard types as `brine_python`, and back.

#include "python.hpp"

#include "buffers.hpp"
#include "objects.hpp"

#include <brine/times.hpp>

#include <forward_list>

using namespace brine;
using namespace brine::c;

static_assert(BRINE_PYTHON_ARRAY == static_cast<int>(python::Type::array));
static_assert(BRINE_DECIMAL_SIGNALING_NAN == static_cast<int>(python::Decimal::Form::signaling_nan));

namespace {

/// A view with the text and values that it points to.
class OwnedView : public brine_python {
 public:
  OwnedView(Value value, Conversion& conversion) : brine_python() {
    const std::optional<python::Type> found = python::type_of(value);
    if (!found) refuse("this " + std::string(name_of(value.kind())) + " is of no standard type", ErrorCode::wrong_type);
    type = static_cast<brine_python_type>(*found);
    text = string_to_c({});
    using enum python::Type;
    switch (*found) {
      case date: set(with_text(conversion.read<python::Date>(value))); break;
      case time: set(with_text(conversion.read<python::Time>(value))); break;
      case datetime: set(with_text(conversion.read<python::DateTime>(value))); break;
      case timedelta: set(conversion.read<python::TimeDelta>(value)); break;
      case timezone: as.timezone = zone_to_c(with_text(conversion.read<python::TimeZone>(value))); break;
      case decimal: set(with_text(conversion.read<python::Decimal>(value))); break;
      case fraction: set(fraction_.emplace(conversion.read<python::Fraction>(value))); break;
      case uuid: std::ranges::copy(with_text(conversion.read<python::Uuid>(value)).bytes, as.uuid); break;
      case path: set(conversion.read<python::Path>(value)); break;
      case range: set(conversion.read<python::Range>(value)); break;
      case slice: set(conversion.read<python::Slice>(value)); break;
      default: set_collection(*found, value, conversion);
    }
  }

 private:
  brine_string keep(std::string kept) { return string_to_c(strings_.emplace_front(std::move(kept))); }

  template <class View>
  View with_text(View view) {
    text = keep(python::to_string(view));
    return view;
  }

  brine_timezone zone_to_c(const python::TimeZone& zone) {
    return {zone.offset.has_value(), zone.offset ? zone.offset->count() : 0, keep(zone.key), keep(zone.name)};
  }

  void set(python::Date date) {
    as.datetime.year = static_cast<int>(date.year());
    as.datetime.month = static_cast<int>(static_cast<unsigned>(date.month()));
    as.datetime.day = static_cast<int>(static_cast<unsigned>(date.day()));
    as.datetime.zone = zone_to_c({});
  }
  void set(const python::Time& time) {
    const std::chrono::hh_mm_ss clock(time.since_midnight);
    as.datetime.hour = static_cast<std::int32_t>(clock.hours().count());
    as.datetime.minute = static_cast<std::int32_t>(clock.minutes().count());
    as.datetime.second = static_cast<std::int32_t>(clock.seconds().count());
    as.datetime.microsecond = static_cast<std::int32_t>(clock.subseconds().count());
    as.datetime.fold = time.fold;
    as.datetime.has_zone = time.zone.has_value();
    as.datetime.zone = zone_to_c(time.zone.value_or(python::TimeZone()));
  }
  void set(const python::DateTime& datetime) {
    set(datetime.date);
    set(datetime.time);
  }
  void set(python::TimeDelta delta) { as.timedelta = {delta.days, delta.seconds, delta.microseconds}; }
  void set(const python::Decimal& decimal) {
    as.decimal = {static_cast<std::int32_t>(decimal.form), decimal.is_negative, keep(decimal.digits), decimal.exponent};
  }
  void set(const python::Fraction& fraction) {
    as.fraction = {to_c(fraction.numerator()), to_c(fraction.denominator())};
  }
  void set(const python::Path& path) {
    text = keep(path.text);
    as.path = {text, path.is_windows, path.is_pure};
  }
  void set(python::Range range) { as.range = {range.start, range.stop, range.step}; }
  void set(const python::Slice& slice) { as.slice = {to_c(slice.start), to_c(slice.stop), to_c(slice.step)}; }

  void set_collection(python::Type found, Value value, Conversion& conversion) {
    brine_collection collection{to_c(value), {}, {}, string_to_c({})};
    if (found == python::Type::deque) {
      const std::optional<std::uint64_t> most = conversion.read<python::Deque>(value).max_length;
      if (most) collection.max_length = to_c(scratch_.emplace().make(*most));
    } else if (found == python::Type::defaultdict) {
      collection.factory = to_c(conversion.read<python::DefaultDict>(value).factory);
    } else if (found == python::Type::counter) {
      static_cast<void>(conversion.read<python::Counter>(value));  // checks the payload
    } else if (found == python::Type::frozendict) {
      static_cast<void>(conversion.read<python::FrozenDict>(value));
    } else {
      const UnpackedArray array = unpack_array(value, conversion, scratch_.emplace());
      collection.content = to_c(array.elements);
      collection.typecode = string_to_c(array.typecode.view());
    }
    as.collection = collection;
  }

  std::forward_list<std::string> strings_;
  std::optional<python::Fraction> fraction_;
  std::optional<Builder> scratch_;
};

std::int32_t field_within(std::int32_t number, std::int32_t least, std::int32_t most, const char* name) {
  if (number >= least && number <= most) return number;
  refuse(std::to_string(number) + " is no " + name, ErrorCode::out_of_range);
}

python::TimeZone zone_from_c(const brine_timezone& zone) {
  if (zone.has_offset && zone.offset == INT64_MIN) refuse("this is no offset of a time zone", ErrorCode::out_of_range);
  return {zone.has_offset ? std::optional(std::chrono::microseconds(zone.offset)) : std::nullopt,
          std::string(from_c(zone.key)), std::string(from_c(zone.name))};
}

python::Date date_from_c(const brine_datetime& date) {
  return std::chrono::year(field_within(date.year, 1, 9999, "year")) / field_within(date.month, 1, 12, "month") /
         field_within(date.day, 1, 31, "day");
}

python::Time time_from_c(const brine_datetime& time) {
  using namespace std::chrono;
  return {hours(field_within(time.hour, 0, 23, "hour")) + minutes(field_within(time.minute, 0, 59, "minute")) +
              seconds(field_within(time.second, 0, 59, "second")) +
              microseconds(field_within(time.microsecond, 0, 999'999, "microsecond")),
          time.fold, time.has_zone ? std::optional(zone_from_c(time.zone)) : std::nullopt};
}

/// A date need not exist, since the zero value of a program's own type has a text too.
std::string date_text(const brine_datetime& date) {
  return python::to_string(std::chrono::year(field_within(date.year, -32767, 32767, "year")) /
                           field_within(date.month, 0, 99, "month") / field_within(date.day, 0, 99, "day"));
}

std::string time_text(brine_python_type type, const brine_datetime& time, std::int32_t nanoseconds) {
  if (type == BRINE_PYTHON_DATE) return date_text(time);
  if (type != BRINE_PYTHON_TIME && type != BRINE_PYTHON_DATETIME && type != BRINE_PYTHON_TIMEZONE) {
    refuse("the type must be date, time, datetime or timezone");
  }
  const std::string text =
      type == BRINE_PYTHON_TIMEZONE
          ? python::to_string(zone_from_c(time.zone))
          : python::to_exact_string(time_from_c(time), field_within(nanoseconds, 0, 999, "nanosecond")).value_or("");
  if (text.empty()) refuse("neither the offset nor the name of the time zone is known", ErrorCode::wrong_type);
  return type == BRINE_PYTHON_DATETIME ? date_text(time) + 'T' + text : text;
}

python::Decimal decimal_from_c(const brine_decimal& decimal) {
  return {decimal.is_negative, std::string(from_c(decimal.digits)), decimal.exponent,
          enum_from_c(decimal.form, python::Decimal::Form::signaling_nan, "form of decimal")};
}

Value make_collection(Builder& builder, brine_python_type type, const brine_collection& collection) {
  const Value content = from_c(collection.content);
  switch (type) {
    case BRINE_PYTHON_DEQUE:
      return builder.make(
          python::Deque{content.as<Items>(), from_c(collection.max_length).as<std::optional<std::uint64_t>>()});
    case BRINE_PYTHON_DEFAULTDICT:
      return builder.make(python::DefaultDict{from_c(collection.factory), content.as<Entries>()});
    case BRINE_PYTHON_COUNTER: return builder.make(python::Counter{content.as<Entries>()});
    case BRINE_PYTHON_FROZENDICT: return builder.make(python::FrozenDict{content.as<Entries>()});
    default: return builder.make(python::Array(from_c(collection.typecode), content.as<Items>()));
  }
}

Value make_standard(Builder& builder, const brine_python& view) {
  if (view.type < BRINE_PYTHON_DATE || view.type > BRINE_PYTHON_ARRAY) {
    refuse(std::to_string(view.type) + " is no standard type");
  }
  const auto& as = view.as;
  switch (view.type) {
    case BRINE_PYTHON_DATE: return builder.make(date_from_c(as.datetime));
    case BRINE_PYTHON_TIME: return builder.make(time_from_c(as.datetime));
    case BRINE_PYTHON_DATETIME:
      return builder.make(python::DateTime{date_from_c(as.datetime), time_from_c(as.datetime)});
    case BRINE_PYTHON_TIMEDELTA:
      return builder.make(python::TimeDelta{as.timedelta.days, as.timedelta.seconds, as.timedelta.microseconds});
    case BRINE_PYTHON_TIMEZONE: return builder.make(zone_from_c(as.timezone));
    case BRINE_PYTHON_DECIMAL: return builder.make(decimal_from_c(as.decimal));
    case BRINE_PYTHON_FRACTION:
      return builder.make(python::Fraction(from_c(as.fraction.numerator), from_c(as.fraction.denominator)));
    case BRINE_PYTHON_UUID: return builder.make(python::Uuid{std::to_array(as.uuid)});
    case BRINE_PYTHON_PATH:
      return builder.make(python::Path{std::string(from_c(as.path.text)), as.path.is_windows, as.path.is_pure});
    case BRINE_PYTHON_RANGE: return builder.make(python::Range{as.range.start, as.range.stop, as.range.step});
    case BRINE_PYTHON_SLICE:
      return builder.make(python::Slice{from_c(as.slice.start), from_c(as.slice.stop), from_c(as.slice.step)});
    default: return make_collection(builder, view.type, as.collection);
  }
}

}  // namespace

UnpackedArray c::unpack_array(Value value, Conversion& conversion, Builder& scratch) {
  const auto array = conversion.read<python::Array>(value);
  conversion.spend(array.size(), 2 * sizeof(Value));
  const Tuple args = scratch.make(array).as<Object>().args();  // made anew, it is `array(typecode, [...])`
  return {args[0].as<Str>(), args[1].as<List>()};
}

brine_status brine_as_python(brine_value value, const brine_limits* limits, brine_python** view, brine_error** error) {
  return guard(error, [&] {
    need(view, "view") = nullptr;
    const Value viewed = from_c(value).resolved();
    Conversion conversion(viewed, from_c(limits));
    *view = new OwnedView(viewed, conversion);
  });
}

void brine_python_free(brine_python* view) { delete static_cast<OwnedView*>(view); }

brine_status brine_time_text(brine_python_type type, const brine_datetime* time, int32_t nanoseconds,
                             brine_output output, brine_error** error) {
  return guard(error, [&] {
    Output(output).stream(
        [&](const Writer& writer) { writer(bytes_of(time_text(type, need(time, "time"), nanoseconds))); });
  });
}

brine_status brine_make_python(brine_builder* builder, const brine_python* view, brine_value* made,
                               brine_error** error) {
  return store(made, error, [&] { return make_standard(unwrap(builder), need(view, "view")); });
}
