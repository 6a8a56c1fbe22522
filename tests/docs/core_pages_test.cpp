// The snippets of docs/cpp.md and docs/custom-classes.md.

#include "support/catch.hpp"
#include "support/fixtures.hpp"

#include <brine/brine.hpp>

TEST_CASE("the manual's loop over a dict") {
  const auto path = brine::test::fixture("pickles/objects-p4.pkl");
  std::string text;

  const brine::Document document = brine::load_file(path);
  const brine::Value root = document.root();

  double y = root["point"].attr("y").as<double>();
  for (auto [key, value] : root["ordered"].as<brine::Dict>()) text += fmt::format("{}: {}\n", key, value);

  CHECK(y == -2.0);
  CHECK(text == "'a': 1\n");
}

TEST_CASE("the examples of custom classes") {
  const auto path = brine::test::fixture("pickles/objects-p4.pkl");

  // clang-format off
  struct Point {
    double x, y;
  };

  brine::Registry classes;
  classes.add("geo", "Point", [](brine::Object o) { return Point{o.attr("x").as<double>(), o.attr("y").as<double>()}; });

  const brine::Document document = brine::load_file(path, {.classes = &classes});
  const Point& point = document.root()["point"].native<Point>();
  // clang-format on
  CHECK(point.x == 1.5);

  brine::LoadOptions options;
  options.strict = true;
  options.find_class = [](brine::Global global) -> std::optional<brine::Reconstructor> {
    if (global.module() == "geo") return brine::Reconstructor();
    return std::nullopt;
  };
  CHECK_NOTHROW(brine::load_file(path, options));
  CHECK_ERROR(refused, "os.system", brine::load(std::string("cos\nsystem\n."), options));
}

TEST_CASE("the example of a known type") {
  const auto path = brine::test::fixture("pickles/objects-p4.pkl");

  brine::Registry classes;
  classes.add_type({
      .spellings = {{"geo", "Point"}},
      .read = [](brine::Object point) { return brine::reading_of(point.state().value()); },
  });

  const brine::Document document = brine::load_file(path, {.classes = &classes});
  const double y = document.root()["point"]["y"].as<double>();  // a Point now reads as the dict of its state

  CHECK(y == -2.0);
}
