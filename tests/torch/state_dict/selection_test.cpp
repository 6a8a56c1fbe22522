#include <brine/pytorch/checkpoint.hpp>
#include <brine/pytorch/selection.hpp>
#include <brine/pytorch/summary.hpp>

#include <fmt/core.h>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace brine::pytorch {
namespace {

StateDict language_model() {
  const Tensor embedding(std::vector<float>(6), {3, 2});
  const auto pair = [] { return Tensor(std::vector<float>(2), {2}); };
  return StateDict({{"model.embed.weight", embedding},
                    {"step", Tensor(std::vector<float>(1), {1})},
                    {"model.norm.weight", pair()},
                    {"model.norm.bias", pair()},
                    {"head.weight", Tensor(*embedding.storage(), DType::float32, {2, 3}, {1, 2})}});
}

TEST_CASE("a selection tells of each step that matches nothing") {
  const Selected selected = select(language_model(), {.under = "model",
                                                      .strip_prefixes = {"module.", "norm."},
                                                      .includes = {"weight", "^w", "gamma"},
                                                      .excludes = {"embed", "bias"},
                                                      .renames = {{"weight", "scale"}, {"beta", "b"}}});
  CHECK((selected.tensors.size() == 1 && selected.tensors.contains("scale")));
  CHECK(selected.notes == std::vector<std::string>{"nothing was stripped: no name starts with 'module.'",
                                                   "no name to include matches 'gamma'",
                                                   "no name to exclude matches 'bias'",
                                                   "no name to rename matches 'beta'"});
}

TEST_CASE("a state dict knows whether tensors were left out of it") {
  const StateDict all = language_model();
  CHECK_FALSE(all.rename("e", "E").exclude("absent").is_selection());
  CHECK(all.exclude("head").rename("e", "E").is_selection());
  CHECK(all.under("model").is_selection());
}

TEST_CASE("a missing name suggests the nearest") {
  const StateDict all = language_model();
  CHECK_ERROR(not_found, "did you mean 'model.norm.weight'?", all.at("model.nrom.Weigth"));
  CHECK_ERROR(not_found, "the names are", all.at("optimizer"));
  CHECK_ERROR(not_found, "(did you mean 'model.embed'?)", all.under("model.embd"));
}

TEST_CASE("names roll up into a tree, in which tied weights count once for each branch") {
  const StateDict all = language_model();
  CHECK(tied_to(all) == std::vector<std::size_t>{0, 1, 2, 3, 0});
  std::string text;
  for (const Branch& branch : roll_up(all, 2)) {
    text += fmt::format("{}{}{} {} {} {}; ", std::string(branch.level, '.'), branch.name, branch.tensor ? "!" : "",
                        branch.tensors, branch.parameters, branch.tied);
  }
  CHECK(text == "model 3 10 0; .embed 1 6 0; .norm 2 4 0; step! 1 1 0; head 1 6 1; .weight! 1 6 1; ");
}

TEST_CASE("torchao's weights count once, without their codes and scales") {
  const Summary summary = summarize(open(test::fixture("quantized/torchao.pt")).state_dict());
  CHECK(summary.tensors == 8);
  CHECK(summary.parameters == 8 * 512);
}

}  // namespace
}  // namespace brine::pytorch
