// Builds a graph from C++ values, pickles it, and reads it back.

#include <brine/brine.hpp>

#include <map>

struct Result {
  std::string model;
  std::map<std::string, double> scores;
  std::chrono::sys_seconds finished;
};
BOOST_DESCRIBE_STRUCT(Result, (), (model, scores, finished))

int main() {
  using namespace std::chrono_literals;
  const Result result{"tiny", {{"accuracy", 0.93}}, std::chrono::sys_days(2024y / 2 / 29) + 13h + 5min};

  brine::Builder builder;
  const brine::Value report = builder.make(result);  // a dict
  builder.set_item(report, "losses", brine::numpy::make_array(builder, std::vector{0.9F, 0.4F}));

  // An instance of a class that the Python side has: created, then given its attributes.
  const brine::Object origin = builder.create(builder.global("geo", "Point"));
  builder.set_state(origin, builder.make(std::map<std::string, int>{{"x", 1}, {"y", 2}}));
  builder.set_item(report, "origin", origin);

  const std::string pickle = brine::dump(report);  // or brine::dump_file(report, "report.pkl")

  const brine::Document again = brine::load(pickle);
  fmt::print("{}\n", brine::pretty(again.root()));
}
