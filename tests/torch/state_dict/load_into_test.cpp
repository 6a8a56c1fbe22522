#include <brine/pytorch/checkpoint.hpp>
#include <brine/pytorch/load_into.hpp>

#include <array>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace brine::pytorch {
namespace {

struct TinyModel {
  StateDict tensors{{
      {"weight", Tensor(std::vector<float>{1, 2, 3, 4}, {2, 2})},
      {"bias", Tensor(std::vector<double>{0.5, 1.5}, {2})},
  }};
  std::vector<float> weight = std::vector<float>(4, -1);
  std::array<double, 2> bias{-1, -1};
  std::vector<float> narrow_bias = std::vector<float>(2, -1);
};

TEST_CASE_METHOD(TinyModel, "a strict load fills every destination") {
  const std::vector<Destination> places{{"bias", bias, {2}}, {"weight", std::span(weight), {2, 2}}};
  const LoadReport report = load_into(tensors, places);
  CHECK(report.is_exact());
  CHECK(report.loaded == std::vector<std::string>{"bias", "weight"});
  CHECK(weight == std::vector<float>{1, 2, 3, 4});
  CHECK(bias == std::array{0.5, 1.5});
}

TEST_CASE_METHOD(TinyModel, "a strict load can ignore unexpected tensors, and still misses none") {
  std::vector<Destination> places{{"weight", weight, {2, 2}}, {"scale", bias, {2}}};
  CHECK_ERROR(mismatch, "missing: 'scale'", load_into(tensors, places, {.ignore_unexpected = true}));
  places.pop_back();
  CHECK(load_into(tensors, places, {.ignore_unexpected = true}).unexpected == std::vector<std::string>{"bias"});
  CHECK(weight == std::vector<float>{1, 2, 3, 4});
}

TEST_CASE_METHOD(TinyModel, "a strict load that fails writes nothing") {
  std::vector<Destination> places{{"weight", weight, {2, 2}}};
  CHECK_ERROR(mismatch, "unexpected: 'bias'", load_into(tensors, places));
  places.push_back({"bias", bias, {1, 2}});
  CHECK_ERROR(mismatch, "'bias' (expected shape [1, 2], found [2])", load_into(tensors, places));
  places.back() = {"bias", narrow_bias, {2}};
  CHECK_ERROR(mismatch, "'bias' (expected float32, found float64, and 'convert' is not set)",
              load_into(tensors, places));
  places.back() = {"bias", bias, {2}};
  places.push_back({"scale", narrow_bias, {2}});
  CHECK_ERROR(mismatch, "missing: 'scale'", load_into(tensors, places));
  CHECK(weight == std::vector<float>(4, -1));
  CHECK(bias == std::array{-1.0, -1.0});
}

TEST_CASE_METHOD(TinyModel, "a partial load fills what fits and reports the rest") {
  const std::vector<Destination> places{{"gone", bias, {2}}, {"bias", narrow_bias, {2}}, {"weight", weight, {2, 2}}};
  CHECK(compare(tensors, places).loaded == std::vector<std::string>{"weight"});
  CHECK(weight[0] == -1);

  const LoadReport report = load_into(tensors, places, {.partial = true});
  CHECK(report.missing == std::vector<std::string>{"gone"});
  CHECK(report.unexpected.empty());
  REQUIRE(report.mismatched.size() == 1);
  CHECK(report.mismatched[0].kind == Mismatch::Kind::dtype);
  CHECK(weight[3] == 4);
  CHECK(narrow_bias[0] == -1);

  CHECK(load_into(tensors, places, {.partial = true, .convert = true}).mismatched.empty());
  CHECK(narrow_bias == std::vector<float>{0.5, 1.5});
}

TEST_CASE_METHOD(TinyModel, "destinations that contradict themselves are the caller's fault") {
  CHECK_ERROR(invalid_argument, "has 16 bytes", compare(tensors, std::vector<Destination>{{"weight", weight, {3}}}));
  CHECK_ERROR(invalid_argument, "negative", compare(tensors, std::vector<Destination>{{"weight", weight, {-2, -2}}}));
  CHECK_ERROR(invalid_argument, "two destinations",
              compare(tensors, std::vector<Destination>{{"bias", bias, {2}}, {"bias", bias, {2}}}));
}

TEST_CASE("a tensor with no data, or whose scale would be lost, is a mismatch") {
  const StateDict tensors = open(test::fixture("writing/special.pt")).state_dict();
  std::array<float, 6> floats{};
  std::array<int, 16> integers{};
  const std::vector<Destination> places{{"meta", floats, {2, 3}}, {"per_tensor", integers, {4, 4}}};
  const LoadReport report = compare(tensors, places, {.convert = true});
  REQUIRE(report.mismatched.size() == 2);
  CHECK(report.mismatched[0].kind == Mismatch::Kind::unreadable);
  CHECK(report.mismatched[1].kind == Mismatch::Kind::dtype);
}

}  // namespace
}  // namespace brine::pytorch
