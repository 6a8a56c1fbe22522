#include <brine/internal/node_map.hpp>

#include <cstdint>
#include <map>
#include <random>
#include <vector>

#include "support/catch.hpp"

namespace brine::test {
namespace {

TEST_CASE("a map of nodes answers as an ordinary map, in any order of lookups") {
  const std::vector<std::uint64_t> nodes(GENERATE(1, 3, 500));
  std::mt19937 random(7);
  detail::NodeMap<int> map;
  std::map<const void*, int> expected;
  for (int step = 0; step < 2000; ++step) {
    const void* const node = &nodes[(step / 300 % 2 == 0 ? random() : step) % nodes.size()];
    if (random() % 4 == 0) {
      CHECK(map.add(node, step) == expected.try_emplace(node, step).second);
    } else {
      const int* const found = map.find(node);
      CHECK((found != nullptr ? *found : -1) == (expected.contains(node) ? expected.at(node) : -1));
    }
  }
}

TEST_CASE("an object of a batch outlives what made it") {
  std::vector<std::shared_ptr<std::vector<int>>> made;
  {
    detail::Batches<std::vector<int>> batches;
    for (int i = 0; i < 1000; ++i) made.push_back(batches.make(2, i));
  }
  std::erase_if(made, [](const auto& each) { return each->front() % 333 != 0; });
  REQUIRE(made.size() == 4);
  CHECK(*made.back() == std::vector{999, 999});
}

}  // namespace
}  // namespace brine::test
