#include "graphs.hpp"

#include <brine/dump.hpp>

#include <map>

using namespace brine;
using namespace std::chrono_literals;
using namespace std::string_literals;

namespace {

/// Calls `check(value, facts)` for each value of a family, as each Python wrote it under each protocol.
void for_each_written(const char* family, const std::function<void(Value, Value)>& check) {
  std::size_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(test::fixture("python_types"))) {
    const Document document = load(test::read_file(entry.path()));
    for (const Value row : document.root()[family].as<List>()) {
      INFO(entry.path().filename().string() << ": " << repr(row));
      check(row[0], row[1]);
      if (!row[2].is_none()) CHECK(repr(row[0]) == row[2].as<std::string>());
      ++count;
    }
  }
  CHECK(count > 0);
}

/// Checks that a view, made into an object again and pickled, is what Python wrote.
template <class View>
void check_remade(Value value) {
  Builder builder;
  const Document again = load(dump(builder.make(value.as<View>())));
  CHECK(repr(again.root()) == repr(value));
}

template <class Clock>
std::int64_t count_of(std::chrono::time_point<Clock, std::chrono::microseconds> point) {
  return point.time_since_epoch().count();
}

using UtcTime = std::chrono::sys_time<std::chrono::microseconds>;
using LocalTime = std::chrono::local_time<std::chrono::microseconds>;
using Counts = std::map<std::string, int>;

}  // namespace

TEST_CASE("dates") {
  for_each_written("date", [](Value value, Value facts) {
    CHECK(python::to_string(value.as<python::Date>()) == facts[0].as<std::string>());
    CHECK(value.as<std::chrono::sys_days>().time_since_epoch().count() == facts[1].as<int>());
    check_remade<python::Date>(value);
    check_remade<std::chrono::sys_days>(value);
  });
}

TEST_CASE("times") {
  for_each_written("time", [](Value value, Value facts) {
    const auto time = value.as<python::Time>();
    CHECK(python::to_string(time) == facts[0].as<std::string>());
    CHECK(time.since_midnight.count() == facts[1].as<std::int64_t>());
    CHECK(time.fold == facts[2].as<bool>());
    check_remade<python::Time>(value);
    if (!time.zone) check_remade<std::chrono::hh_mm_ss<std::chrono::microseconds>>(value);
  });
}

TEST_CASE("datetimes, with every kind of zone") {
  for_each_written("datetime", [](Value value, Value facts) {
    const auto datetime = value.as<python::DateTime>();
    CHECK(python::to_string(datetime) == facts["iso"].as<std::string>());
    CHECK(count_of(datetime.local()) == facts["local"].as<std::int64_t>());
    CHECK(datetime.time.fold == facts["fold"].as<bool>());
    Builder builder;
    if (facts["utc"].is_none()) {
      CHECK_ERROR(unsupported, "is not known", value.as<UtcTime>());
      CHECK(builder.make(datetime).as<python::DateTime>() == datetime);
    } else {
      CHECK(count_of(value.as<UtcTime>()) == facts["utc"].as<std::int64_t>());
      CHECK(count_of(builder.make(datetime).as<UtcTime>()) == facts["utc"].as<std::int64_t>());
      CHECK(count_of(builder.make(datetime.utc()).as<UtcTime>()) == facts["utc"].as<std::int64_t>());
    }
    if (facts["aware"].as<bool>()) {
      CHECK_ERROR(wrong_type, "expected a time with no zone", value.as<LocalTime>());
    } else {
      check_remade<LocalTime>(value);
    }
  });
}

TEST_CASE("a zone of an unknown class is not mistaken for none") {
  for_each_written("unknown_zone", [](Value value, Value /*facts*/) {
    CHECK(value.as<python::DateTime>().time.zone == python::TimeZone{});
    CHECK_ERROR(unsupported, "does not hold its zone's offset", value.as<UtcTime>());
    CHECK(to_json(value).find("__main__.Unknown") != std::string::npos);
  });
}

TEST_CASE("timedeltas") {
  for_each_written("timedelta", [](Value value, Value facts) {
    CHECK(value.as<python::TimeDelta>() ==
          python::TimeDelta{facts[0].as<int>(), facts[1].as<int>(), facts[2].as<int>()});
    CHECK(value.as<std::chrono::duration<double>>().count() == facts[3].as<double>());
    CHECK(std::stod(to_json(value)) == facts[3].as<double>());
    check_remade<python::TimeDelta>(value);
  });
}

TEST_CASE("a duration converts exactly or not at all") {
  Builder builder;
  CHECK(builder.make(90min).as<std::chrono::seconds>() == 5400s);
  CHECK(builder.make(-1ms).as<python::TimeDelta>() == python::TimeDelta{-1, 86'399, 999'000});
  CHECK(builder.make(std::chrono::duration<double>(0.25)).as<std::chrono::nanoseconds>() == 250ms);
  CHECK_ERROR(out_of_range, "no whole number", builder.make(90min).as<std::chrono::hours>());
  CHECK_ERROR(out_of_range, "too long", builder.make(python::TimeDelta{999'999'999}).as<std::chrono::microseconds>());
  CHECK_ERROR(out_of_range, "whole microseconds", builder.make(1ns));
  CHECK_ERROR(out_of_range, "billion days", builder.make(std::chrono::seconds::max()));
  CHECK_ERROR(out_of_range, "1 to 9999", builder.make(UtcTime::max()));
  CHECK_ERROR(out_of_range, "no day 2023-02-29", builder.make(2023y / 2 / 29));
}

TEST_CASE("decimals") {
  for_each_written("decimal", [](Value value, Value facts) {
    const auto decimal = value.as<python::Decimal>();
    CHECK(python::to_string(decimal) == facts[0].as<std::string>());
    CHECK(decimal.is_negative == facts[1].as<bool>());
    using Form = python::Decimal::Form;
    const Value exponent = facts[3];
    CHECK(decimal.form == (exponent == "F"   ? Form::infinity
                           : exponent == "n" ? Form::nan
                           : exponent == "N" ? Form::signaling_nan
                                             : Form::finite));
    if (decimal.form != Form::infinity) CHECK(decimal.digits == facts[2].as<std::string>());
    if (decimal.form == Form::finite) CHECK(decimal.exponent == exponent.as<std::int64_t>());
    check_remade<python::Decimal>(value);
  });
}

TEST_CASE("fractions") {
  for_each_written("fraction", [](Value value, Value facts) {
    const auto fraction = value.as<python::Fraction>();
    CHECK(repr(fraction.numerator()) == repr(facts[0]));
    CHECK(repr(fraction.denominator()) == repr(facts[1]));
    check_remade<python::Fraction>(value);
  });
  CHECK(repr(test::Pickles()("cfractions\nFraction\n(I2\nI4\ntR.")) == "Fraction(2, 4)");
}

TEST_CASE("UUIDs") {
  for_each_written("uuid", [](Value value, Value facts) {
    const auto uuid = value.as<python::Uuid>();
    CHECK(python::to_string(uuid) == facts[0].as<std::string>());
    CHECK(uuid.bytes == facts[1].as<std::array<std::uint8_t, 16>>());
    check_remade<python::Uuid>(value);
  });
}

TEST_CASE("paths are joined and tidied as Python does it") {
  for_each_written("path", [](Value value, Value text) {
    CHECK(value.as<python::Path>().text == text.as<std::string>());
    check_remade<python::Path>(value);
  });
}

TEST_CASE("ranges and slices") {
  for_each_written("range", [](Value value, Value numbers) {
    CHECK(value.as<python::Range>().size() == numbers.size());
    CHECK(value.as<std::vector<int>>() == numbers.as<std::vector<int>>());
    check_remade<python::Range>(value);
  });
  CHECK(python::Range{INT64_MIN, INT64_MAX, 1}.size() == UINT64_MAX);
  for_each_written("slice", [](Value value, Value facts) {
    const auto [start, stop, step] = value.as<python::Slice>();
    CHECK(fmt::format("({}, {}, {})", start, stop, step) == repr(facts));
  });
}

TEST_CASE("collections") {
  for_each_written("deque", [](Value value, Value facts) {
    const auto deque = value.as<python::Deque>();
    CHECK(deque.items.size() == facts[0].size());
    CHECK(deque.max_length == facts[1].as<std::optional<std::uint64_t>>());
    CHECK(value.as<std::vector<int>>() == facts[0].as<std::vector<int>>());
  });
  const auto same_entries = [](Value value, Value dict) { CHECK(value.as<Counts>() == dict.as<Counts>()); };
  for (const char* family : {"defaultdict", "counter", "frozendict", "like_dict"})
    for_each_written(family, same_entries);
}

TEST_CASE("collections are made as Python makes them") {
  Builder builder;
  const List items = builder.list({1, 2});
  const Dict entries = test::dict_of(builder, {{"a", 1}});
  CHECK(repr(builder.make(python::Deque{items, 3})) == "deque([1, 2], maxlen=3)");
  CHECK(repr(builder.make(python::Counter{entries})) == "Counter({'a': 1})");
  CHECK(repr(builder.make(python::FrozenDict{entries})) == "frozendict({'a': 1})");
  CHECK(repr(builder.make(python::DefaultDict{builder.global("builtins", "int"), entries})) ==
        "defaultdict(<class 'int'>, {'a': 1})");
  CHECK(repr(builder.make(python::Slice{.stop = 3})) == "slice(None, 3, None)");
  CHECK(repr(builder.make(python::Array("b", items))) == "array('b', [1, 2])");
  CHECK_ERROR(invalid_argument, "more items", builder.make(python::Deque{items, 1}));
  CHECK_ERROR(invalid_argument, "cannot hold int 128", python::Array("b", builder.list({128})));
}

TEST_CASE("array.array") {
  for_each_written("array", [](Value value, Value facts) {
    const auto array = value.as<python::Array>();
    CHECK(array.typecode() == facts[0].as<std::string>());
    REQUIRE(array.size() == facts[1].size());
    Builder builder;
    for (std::size_t i = 0; i < array.size(); ++i) CHECK(repr(array.at(i, builder)) == repr(facts[1][i]));
    if (array.typecode() != "c") check_remade<python::Array>(value);
  });
  const auto big_endian = "carray\n_array_reconstructor\n(carray\narray\nVh\nK\5C\2\1\2tR."s;
  CHECK(test::Pickles()(big_endian).as<std::vector<int>>() == std::vector{0x0102});
}

TEST_CASE("subclasses of built-in types, namedtuples, dataclasses, slots and enums") {
  for_each_written("like_list",
                   [](Value value, Value list) { CHECK(value.as<std::vector<int>>() == list.as<std::vector<int>>()); });
  for_each_written("like_scalar", [](Value value, Value plain) {
    using Scalar = std::variant<std::string, double>;
    CHECK(value.as<Scalar>() == plain.as<Scalar>());
  });
  for_each_written("record", [](Value value, Value facts) {
    CHECK(fmt::format("({}, {})", value.attr("x"), value.attr("y")) == repr(facts));
  });
  for_each_written("enum", [](Value value, Value facts) {
    const auto member = value.as<python::EnumMember>();
    CHECK(member.type.name() == "Color");
    CHECK(repr(member.value) == repr(facts[1]));
  });
  test::Pickles pickles;
  const auto by_name = pickles("cbuiltins\ngetattr\n(cm\nColor\nVred\ntR.").as<python::EnumMember>();
  CHECK((by_name.is_by_name && by_name.value == "red"));
}

TEST_CASE("a malformed payload is an error only when it is viewed") {
  test::Pickles pickles;
  const auto call = [&](const std::string& callee, const std::string& arguments) {
    const Value value = pickles("c" + callee + "\n(" + arguments + "tR.");
    CHECK(to_json(value).starts_with(R"({"$class":)"));
    return value;
  };
  using namespace python;
  CHECK_ERROR(malformed, "3 bytes instead of 10", call("datetime\ndatetime", "C\3abc").as<DateTime>());
  CHECK(repr(call("datetime\ndatetime", "C\3abc")) == "datetime.datetime(b'abc')");
  CHECK_ERROR(malformed, "no day 2023-02-29", call("datetime\ndate", "C\4\7\347\2\35").as<Date>());
  CHECK_ERROR(malformed, "no time 24:", call("datetime\ntime", "C\6\30\1\1\1\1\1").as<Time>());
  CHECK_ERROR(malformed, "its zone is int 1", call("datetime\ntime", "C\6\1\1\1\1\1\1K\1").as<Time>());
  CHECK_ERROR(malformed, "expected int", call("datetime\ntimedelta", "Vx\n").as<TimeDelta>());
  CHECK_ERROR(malformed, "a day or more", call("pytz\nFixedOffset", "I1440\n").as<TimeZone>());
  for (const char* text : {"", ".", "1e", "1e+-2", "1.2.3", "nanx", "1e99999999999999999999"}) {
    CHECK_ERROR(malformed, "is no number", call("decimal\nDecimal", "V"s + text + "\n").as<Decimal>());
  }
  CHECK_ERROR(malformed, "denominator is zero", call("fractions\nFraction", "V1/0\n").as<Fraction>());
  CHECK_ERROR(malformed, "not two integers", call("fractions\nFraction", "V1/\n").as<Fraction>());
  CHECK_ERROR(malformed, "no attribute 'int'", call("uuid\nUUID", "").as<Uuid>());
  CHECK_ERROR(malformed, "128 bits", pickles("cuuid\nUUID\n)\x81}Vint\nI-1\nsb.").as<Uuid>());
  CHECK_ERROR(malformed, "step is zero", call("builtins\nrange", "I0\nI1\nI0\n").as<Range>());
  CHECK_ERROR(malformed, "more items", call("collections\ndeque", "(I1\nI2\nlI1\n").as<Deque>());
  CHECK_ERROR(malformed, "inside an element", call("array\n_array_reconstructor", "NVi\nK\10C\3abc").as<Array>());
  CHECK_ERROR(malformed, "no format 99", call("array\n_array_reconstructor", "NVi\nI99\nC\3abc").as<Array>());
  CHECK_ERROR(wrong_type, "expected decimal.Decimal, found int 1", Value(1).as<Decimal>());
}

TEST_CASE("the pieces of a Windows path may make up its drive together") {
  const Document share = load(std::string("cpathlib\nPureWindowsPath\n(V//host\nVshare\ntR."));
  CHECK(share.root().as<python::Path>().text == R"(\\host\share\)");
}
