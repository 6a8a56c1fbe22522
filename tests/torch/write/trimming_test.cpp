#include <brine/pytorch/save.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <set>

#include "listing.hpp"

namespace brine::test {
namespace {

using pytorch::StateDict;
using pytorch::Tensor;

/// Each element is its own index plus 1, so a number says where it came from, and 0 is no element.
pytorch::Storage numbered_storage(std::size_t count) {
  std::vector<std::int32_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 1);
  return *Tensor(std::move(numbers), {static_cast<std::int64_t>(count)}).storage();
}

StateDict trimmed(const StateDict& tensors, const pytorch::SaveOptions& options = {.trim = true}) {
  std::string file;
  pytorch::save(tensors, appending_to(file), options);
  return pytorch::open(Source(Buffer(std::move(file)))).state_dict();
}

/// The numbers in all the storages, in order, with repeats.
std::vector<int> stored_numbers(const StateDict& tensors) {
  std::map<const void*, std::vector<int>> storages;
  for (const auto& [name, tensor] : tensors) {
    storages[tensor.storage()->identity()] = Tensor(*tensor.storage()).to_vector<int>();
  }
  std::vector<int> all;
  for (const auto& [identity, numbers] : storages) all.insert(all.end(), numbers.begin(), numbers.end());
  std::ranges::sort(all);
  return all;
}

TEST_CASE("a selection writes no element that it does not show") {
  const pytorch::Storage storage = numbered_storage(12);
  const auto view = [&](std::vector<std::int64_t> shape, std::vector<std::int64_t> strides, std::int64_t offset) {
    return Tensor(storage, DType::int32, shape, strides, offset);
  };
  const StateDict all({{"secret", view({12}, {1}, 0)},
                       {"row", view({4}, {1}, 4)},
                       {"left", view({3, 2}, {4, 1}, 0)},
                       {"left_turned", view({2, 3}, {1, 4}, 0)},
                       {"right", view({3}, {4}, 3)},
                       {"none", view({0}, {1}, 2)}});

  CHECK(stored_numbers(trimmed(all.include("row"), {})) == std::vector{5, 6, 7, 8});
  CHECK(stored_numbers(trimmed(all.include("none"), {})).empty());
  const StateDict columns = trimmed(all.include("left|right"), {});
  CHECK(stored_numbers(columns) == std::vector{1, 2, 4, 5, 6, 8, 9, 10, 12});
  CHECK(columns.at("left").storage()->identity() == columns.at("left_turned").storage()->identity());
  CHECK(stored_numbers(trimmed(all.include("row|right"), {})) == std::vector{0, 0, 0, 4, 5, 6, 7, 8, 12});
}

TEST_CASE("trimming keeps every value, shares what was shared, and holds nothing else") {
  std::mt19937 random(12);
  const auto below = [&](std::int64_t bound) { return static_cast<std::int64_t>(random() % bound); };
  const pytorch::Storage storage = numbered_storage(120);
  for (int round = 0; round < 300; ++round) {
    std::vector<pytorch::NamedTensor> views;
    std::set<int> shown;
    for (std::int64_t count = 1 + below(4); count > 0; --count) {
      std::vector<std::int64_t> shape;
      std::vector<std::int64_t> strides;
      for (std::int64_t rank = below(4); rank > 0; --rank) {
        shape.push_back(1 + below(3));
        strides.push_back(below(9));
      }
      views.push_back({std::to_string(count), Tensor(storage, DType::int32, shape, strides, below(60))});
      for (const int number : views.back().tensor.to_vector<int>()) shown.insert(number);
    }
    INFO("round " << round);
    const StateDict before(views);
    const StateDict after = trimmed(before);
    REQUIRE(listing(after) == listing(before));

    std::vector<int> stored = stored_numbers(after);
    std::erase(stored, 0);
    REQUIRE(std::set(stored.begin(), stored.end()) == shown);
    std::map<int, const void*> homes;
    for (const auto& [name, tensor] : after) {
      const void* home = tensor.storage()->identity();
      for (const int number : tensor.to_vector<int>()) REQUIRE(homes.emplace(number, home).first->second == home);
    }
  }
}

TEST_CASE("trimming serves views in several dtypes, other kinds of tensor, and another dtype") {
  const pytorch::Storage storage = numbered_storage(8);
  const StateDict mixed(
      {{"bytes", Tensor(storage, DType::uint8, {5}, {1}, 7)}, {"wide", Tensor(storage, DType::int64, {1}, {1}, 1)}});
  CHECK(listing(trimmed(mixed)) == listing(mixed));
  CHECK(listing(trimmed(tensors_of("special.pt"))) == expected_listing("special"));
  const StateDict corner = trimmed(tensors_of("views.pt").include("corner"), {.dtype = DType::float16});
  CHECK(expected_listing("views-float16").find(listing(corner)) != std::string::npos);
  CHECK(corner.at("corner").storage()->size_bytes() == 12);
}

TEST_CASE("a trimmed storage is still checked against its CRC") {
  CHECK_ERROR(checksum, "tensor 'corner'", trimmed(damaged_views().include("corner")));
}

}  // namespace
}  // namespace brine::test
