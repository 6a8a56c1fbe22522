#include <brine/pytorch/checkpoint.hpp>
#include <brine/pytorch/summary.hpp>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace brine::pytorch {
namespace {

using Names = std::vector<std::string>;

/// Each tensor holds its position.
StateDict numbered(const Names& names) {
  std::vector<NamedTensor> tensors;
  tensors.reserve(names.size());
  for (const std::string& name : names) tensors.push_back({name, Tensor(std::vector{std::ssize(tensors)}, {1})});
  return StateDict(std::move(tensors));
}

Names names_in(const StateDict& tensors) {
  Names names;
  for (const NamedTensor& entry : tensors) names.push_back(entry.name);
  return names;
}

StateDict training_names() {
  return numbered({"model.enc.0.w", "model.enc.1.w", "model.head.b", "models.x", "optim.state.0.avg", "step"});
}

TEST_CASE("a state dict keeps its order and finds tensors by name") {
  const StateDict tensors = numbered({"b", "a", ""});
  CHECK(names_in(tensors) == Names{"b", "a", ""});
  CHECK(tensors.at("a").to_vector<int>() == std::vector{1});
  CHECK(tensors.contains(""));
  CHECK_FALSE(tensors.find("c"));
  CHECK_ERROR(not_found, "the names are: 'b', 'a', ''", tensors.at("c"));
  CHECK_ERROR(not_found, "but there is 'model.head.b'", training_names().at("head.b"));
  CHECK_ERROR(mismatch, "two tensors are named 'a'", numbered({"a", "b", "a"}));
}

TEST_CASE("an empty state dict works like any other") {
  const StateDict none;
  CHECK(none.begin() == none.end());
  CHECK(none.include("a").empty());
  CHECK(summarize(none).tensors == 0);
  CHECK_ERROR(not_found, "the names are: none", none.at("a"));
}

TEST_CASE("under takes whole parts of a name") {
  const StateDict model = training_names().under("model");
  CHECK(names_in(model) == Names{"enc.0.w", "enc.1.w", "head.b"});
  CHECK(open(test::fixture("writing/training.pth")).state_dict().include(".").hidden() == 1);
  CHECK(training_names().under("model.enc").at("1.w").to_vector<int>() == std::vector{1});
}

TEST_CASE("a wrong key lists those at the level where it goes astray") {
  const StateDict tensors = training_names();
  CHECK_ERROR(not_found, "are: 'model', 'models', 'optim', 'step'", tensors.under("mod"));
  CHECK_ERROR(not_found, "are: 'model.enc', 'model.head'", tensors.under("model.encoder.0"));
  CHECK_ERROR(not_found, "'step' is one tensor", tensors.under("step"));

  Names many;
  for (int i = 0; i < 1000; ++i) many.push_back(std::to_string(i) + ".w");
  CHECK_ERROR(not_found, "'11' and 988 more", numbered(many).under("model"));
}

TEST_CASE("strip_prefix leaves other names alone, and never merges two") {
  CHECK(names_in(numbered({"module.a", "b", "x.module.c"}).strip_prefix("module.")) == Names{"a", "b", "x.module.c"});
  CHECK_ERROR(mismatch, "'module.a' and 'a' would both be named 'a'",
              numbered({"module.a", "a"}).strip_prefix("module."));
}

TEST_CASE("regular expressions filter and rename") {
  const StateDict tensors = training_names();
  CHECK(names_in(tensors.include(R"(\.\d\.w$)")) == Names{"model.enc.0.w", "model.enc.1.w"});
  CHECK(names_in(tensors.exclude("^model|avg")) == Names{"step"});
  CHECK(names_in(tensors.under("model").rename(R"(enc\.(\d))", "layer$1")) == Names{"layer0.w", "layer1.w", "head.b"});
  CHECK(names_in(numbered({"a.b.c"}).rename(R"((\w)\.)", R"(\1/)")) == Names{"a/b/c"});
  CHECK(numbered({"x\nmodel"}).include("^model").empty());
  CHECK_ERROR(mismatch, "would both be named 'model.enc.N.w'", tensors.rename(R"(\d)", "N"));
  CHECK_ERROR(invalid_argument, "'(' is not a regular expression", tensors.include("("));
}

TEST_CASE("a name that makes an expression backtrack without end is refused") {
  const StateDict tensors = numbered({std::string(60, 'a')});
  CHECK_ERROR(over_limit, "takes too many steps", tensors.include("(a*)*b"));
  CHECK_ERROR(over_limit, "takes too many steps", tensors.rename("(a*)*b", ""));
}

TEST_CASE("a summary counts tied weights once") {
  const Tensor weight(std::vector<float>(12), {3, 4});
  const Storage storage = *weight.storage();
  const Summary summary = summarize(StateDict({
      {"step", Tensor(std::vector<std::int64_t>{1}, {})},
      {"weight", weight},
      {"same", weight},
      {"transposed", Tensor(storage, DType::float32, {4, 3}, {1, 4})},
      {"flat", Tensor(storage, DType::float32, {1, 12}, {7, 1})},
      {"second row", Tensor(storage, DType::float32, {4}, {1}, 4)},
      {"equal but apart", Tensor(std::vector<float>(12), {3, 4})},
  }));
  CHECK(summary.tensors == 4);
  CHECK(summary.tied == 3);
  CHECK(summary.parameters == 29);
  CHECK(summary.bytes == 120);
  REQUIRE(summary.by_dtype.size() == 2);
  CHECK(summary.by_dtype[0].dtype == "float32");
  CHECK(summary.by_dtype[0].bytes == 112);
  CHECK(summary.by_dtype[1].dtype == "int64");
  CHECK(summary.by_dtype[1].tensors == 1);
}

TEST_CASE("checksums share one work limit, and read a tensor once for all its names") {
  const Tensor digits(Buffer(std::string("123456789")), DType::uint8, {9});
  const Tensor twin(*digits.storage());
  constexpr std::uint32_t check_value = 0xCBF43926;  // the CRC-32 that the standard gives for these digits
  const Limits limits{.work = digits.size_bytes()};
  const auto crcs = checksums(StateDict({{"a", digits}, {"b", digits}}), limits);
  CHECK((crcs == std::vector<std::optional<std::uint32_t>>{check_value, check_value}));
  CHECK_ERROR(over_limit, "tensor 'b'", checksums(StateDict({{"a", digits}, {"b", twin}}), limits));
}

}  // namespace
}  // namespace brine::pytorch
