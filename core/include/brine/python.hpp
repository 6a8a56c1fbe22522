#pragma once

// Views of the types in Python's standard library: `value.as<python::DateTime>()` reads one, and `builder.make(view)`
// makes the object. Each reads the same under every protocol and Python version. A value of another type is
// `ErrorCode::wrong_type`, and a broken payload `ErrorCode::malformed`. Handles in a view belong to its document.

#include <brine/convert.hpp>

#include <array>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace brine {
namespace python {

/// The standard types that can be told by their class. The numbers are stable.
enum class Type {
  date = 1,
  time,
  datetime,
  timedelta,
  timezone,
  decimal,
  fraction,
  uuid,
  path,
  range,
  slice,
  deque,
  defaultdict,
  counter,
  frozendict,
  array,
};

/// The type of a value, judged by its class alone. Its content is checked only when you convert it to a view.
[[nodiscard]] std::optional<Type> type_of(Value value) noexcept;

/// `datetime.date`.
using Date = std::chrono::year_month_day;

/// `datetime.timedelta`, whose range is wider than that of `std::chrono::microseconds`.
struct TimeDelta {
  std::int32_t days = 0;          ///< Carries the sign.
  std::int32_t seconds = 0;       ///< 0 to 86,399.
  std::int32_t microseconds = 0;  ///< 0 to 999,999.

  bool operator==(const TimeDelta&) const = default;
};

/// A `tzinfo` of datetime, zoneinfo, pytz or dateutil.
struct TimeZone {
  /// Local time minus UTC. Empty where only a time zone database could tell.
  std::optional<std::chrono::microseconds> offset{};
  /// The zone's name in that database, such as "Europe/Paris". Empty for a fixed offset.
  std::string key{};
  /// What `tzname()` gives, such as "CEST", if the pickle holds it.
  std::string name{};

  bool operator==(const TimeZone&) const = default;
};

/// `datetime.time`.
struct Time {
  std::chrono::microseconds since_midnight{};
  /// Whether this is the second time that the clock shows it. Python saves it from protocol 4 on.
  bool fold = false;
  /// Empty for a naive time. For a `tzinfo` of an unknown class, a zone of which nothing is known.
  std::optional<TimeZone> zone{};

  bool operator==(const Time&) const = default;
};

/// `datetime.datetime`.
struct DateTime {
  Date date{};
  Time time{};

  /// What the wall clock showed.
  [[nodiscard]] std::chrono::local_time<std::chrono::microseconds> local() const noexcept;
  /// The instant. Throws `ErrorCode::unsupported` if the offset is not known.
  [[nodiscard]] std::chrono::sys_time<std::chrono::microseconds> utc() const;

  bool operator==(const DateTime&) const = default;
};

/// `decimal.Decimal`: `digits` times ten to the `exponent`, as written and never expanded.
struct Decimal {
  enum class Form { finite, infinity, nan, signaling_nan };

  bool is_negative = false;
  /// No leading zeros, other than zero's own. For a NaN, its payload, which is mostly empty; for infinity, empty.
  std::string digits = "0";
  std::int64_t exponent = 0;
  Form form = Form::finite;

  bool operator==(const Decimal&) const = default;
};

/// `fractions.Fraction`, as written and never reduced.
class Fraction {
 public:
  /// Copies two integers of any size. The denominator may not be zero.
  Fraction(Value numerator, Value denominator);

  /// Python 2 saves these as text, so a big integer belongs to the view, and not to the document.
  [[nodiscard]] Value numerator() const& noexcept { return numerator_; }
  [[nodiscard]] Value denominator() const& noexcept { return denominator_; }
  Value numerator() const&& = delete;
  Value denominator() const&& = delete;

 private:
  Value numerator_;
  Value denominator_;
  std::shared_ptr<const Document> big_integers_;
};

/// `uuid.UUID`.
struct Uuid {
  std::array<std::uint8_t, 16> bytes{};  ///< In the order in which they are printed.

  bool operator==(const Uuid&) const = default;
};

/// A path of `pathlib`.
struct Path {
  std::string text = ".";  ///< What `str(path)` gives.
  bool is_windows = false;
  bool is_pure = true;  ///< A pure path is the only kind that Python loads on any system.

  bool operator==(const Path&) const = default;
};

/// `range`, or Python 2's `xrange`.
struct Range {
  std::int64_t start = 0;
  std::int64_t stop = 0;
  std::int64_t step = 1;

  [[nodiscard]] std::uint64_t size() const noexcept;
  bool operator==(const Range&) const = default;
};

/// `slice`. Its parts may be any values.
struct Slice {
  Value start{};
  Value stop{};
  Value step{};
};

/// `collections.deque`.
struct Deque {
  Items items{};
  std::optional<std::uint64_t> max_length{};
};

/// `collections.defaultdict`.
struct DefaultDict {
  Value factory{};  ///< Mostly a global such as `builtins.list`, or None.
  Entries entries{};
};

/// `collections.Counter`.
struct Counter {
  Entries entries{};
};

/// `frozendict`, built in from Python 3.15.
struct FrozenDict {
  Entries entries{};
};

/// `array.array`. Its elements are not copied; `as<std::vector<T>>()` on the same value converts them.
class Array {
 public:
  /// Such as "i" or "d".
  [[nodiscard]] std::string_view typecode() const noexcept { return typecode_; }
  [[nodiscard]] std::size_t size() const noexcept;
  /// An int, float or complex; for an array of characters, the code. One that needs a node is made in `builder`.
  [[nodiscard]] Value at(std::size_t index, Builder& builder) const;

  /// An array of these elements, which must suit the typecode.
  Array(std::string_view typecode, Items elements);

 private:
  friend Converter<Array>;

  std::string_view typecode_;
  Items items_;
  ByteSpan packed_;
  int format_ = -1;  // of the packed elements, which protocols below 3 do not use
};

/// A member of an `enum.Enum`. A pickle does not say that a class is an enum, so any call with one argument passes,
/// unless the class is built in.
struct EnumMember {
  Global type;
  /// Most enums save the member's value, and some its name instead.
  Value value;
  bool is_by_name = false;
};

/// What `isoformat()` gives, with a zone's key in brackets as in RFC 9557.
[[nodiscard]] std::string to_string(const Date& date);
[[nodiscard]] std::string to_string(const Time& time);
[[nodiscard]] std::string to_string(const DateTime& datetime);
/// The key, or else the offset, such as "+01:00".
[[nodiscard]] std::string to_string(const TimeZone& zone);
/// What `str()` gives.
[[nodiscard]] std::string to_string(const Decimal& decimal);
[[nodiscard]] std::string to_string(const Uuid& uuid);

}  // namespace python

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define BRINE_DECLARE_VIEW(View)                                   \
  template <>                                                      \
  struct Converter<python::View> {                                 \
    static python::View from(Value value, Conversion& conversion); \
    static Value make(Builder& builder, const python::View& view); \
  }
// NOLINTEND(bugprone-macro-parentheses)
BRINE_DECLARE_VIEW(TimeDelta);
BRINE_DECLARE_VIEW(TimeZone);
BRINE_DECLARE_VIEW(Time);
BRINE_DECLARE_VIEW(DateTime);
BRINE_DECLARE_VIEW(Decimal);
BRINE_DECLARE_VIEW(Fraction);
BRINE_DECLARE_VIEW(Uuid);
BRINE_DECLARE_VIEW(Path);
BRINE_DECLARE_VIEW(Range);
BRINE_DECLARE_VIEW(Slice);
BRINE_DECLARE_VIEW(Deque);
BRINE_DECLARE_VIEW(DefaultDict);
BRINE_DECLARE_VIEW(Counter);
BRINE_DECLARE_VIEW(FrozenDict);
BRINE_DECLARE_VIEW(Array);
BRINE_DECLARE_VIEW(EnumMember);
#undef BRINE_DECLARE_VIEW

template <>
struct Converter<std::filesystem::path> {
  static std::filesystem::path from(Value value, Conversion& conversion);
  static Value make(Builder& builder, const std::filesystem::path& path);
};

}  // namespace brine
