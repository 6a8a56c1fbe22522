// The code in docs/python-types.md, docs/conversions.md and docs/json.md.

#include "graphs.hpp"

#include <map>

struct Interval {
  double low;
  double high;
};

template <>
struct brine::Converter<Interval> {
  static Interval from(Value value, Conversion& conversion) {
    return {conversion.read<double>(value["from"], "from"), conversion.read<double>(value["to"], "to")};
  }
  static Value make(Builder& builder, const Interval& interval) {
    return builder.make(std::map<std::string, double>{{"from", interval.low}, {"to", interval.high}});
  }
};

TEST_CASE("the manual's views") {
  brine::Builder builder;
  brine::test::Pickles pickles;
  const brine::Value order = pickles(
      "(Vprice\ncdecimal\nDecimal\n(V19.99\ntR"
      "Vplaced\ncdatetime\ndatetime\n(S'\\x07\\xe8\\x02\\x01\\x0c\\0\\0\\0\\0\\0'\ncpytz\n_UTC\n)RtRd.");

  const auto price = order["price"].as<brine::python::Decimal>();  // digits "1999", exponent -2
  const auto placed = order["placed"].as<std::chrono::sys_seconds>();
  const brine::Value due = builder.make(placed + std::chrono::days(30));  // a datetime in UTC

  CHECK(price == brine::python::Decimal{.digits = "1999", .exponent = -2});
  CHECK(brine::to_json(due) == R"("2024-03-02T12:00:00+00:00")");
}

TEST_CASE("the manual's converter") {
  brine::Builder builder;
  const brine::Value value = builder.make(std::vector{Interval{1, 2}});

  const auto rows = brine::convert<std::vector<Interval>>(value, {.depth = 8});

  CHECK(rows.at(0).high == 2);
  builder.set_item(value[0], "to", brine::None{});
  CHECK_ERROR(wrong_type, "[0].to: expected float, found None", value.as<std::vector<Interval>>());
}

TEST_CASE("the manual's path") {
  brine::test::Pickles pickles;
  const brine::Value root = pickles.file("examples/runs.pkl")["good"];

  const brine::Value layer = brine::at_path(root, "config.layers[1]");
  const std::string json = brine::to_json(layer);  // {"width":32,"dropout":0.1}

  CHECK(json == R"({"width":32,"dropout":0.1})");
}
