// The C++ of docs/recipes.md.

#include "support/catch.hpp"
#include "support/fixtures.hpp"

#include <brine/brine.hpp>

#include <boost/describe/class.hpp>

namespace recipes {

struct Model {
  std::string name;
  std::vector<int> widths;
};
BOOST_DESCRIBE_STRUCT(Model, (), (name, widths))

TEST_CASE("the recipe for a training config") {
  const auto path = brine::test::fixture("recipes/config.pkl");
  const brine::Document config = brine::load_file(path);
  const auto model = config.root()["model"].as<Model>();
  const auto rate = brine::at_path(config.root(), "optimizer.lr").as<double>();
  CHECK(model.name == "tiny");
  CHECK(model.widths == std::vector{64, 32});
  CHECK(rate == 0.001);
}

}  // namespace recipes
