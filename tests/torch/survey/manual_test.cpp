// The statistics, differences and checks of docs/tensors.md.

#include <brine/pytorch.hpp>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace brine::test {
namespace {

TEST_CASE("the manual's statistics, differences and checks") {
  const std::filesystem::path before_path = fixture("chores/before.pt");
  const std::filesystem::path after_path = fixture("chores/after.pt");
  std::vector<std::string> broken;
  // clang-format off
  using namespace brine::pytorch;
  const Checkpoint before = open(before_path);
  const Checkpoint after = open(after_path);

  for (const TensorStats& tensor : stats(after.state_dict(), after.limits())) {
    if (!tensor.is_finite()) broken.push_back(tensor.name);
  }
  const DiffReport report = diff(before, after, {.tolerance = Tolerance{.absolute = 1e-3}});
  const bool is_plain_data = check(after_path, {.load = {.strict = true}}).is_ok();
  // clang-format on
  CHECK(broken == std::vector<std::string>{"model.fc.bias"});
  CHECK(report.changed.size() == 4);
  CHECK(is_plain_data);
}

}  // namespace
}  // namespace brine::test
