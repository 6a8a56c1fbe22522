#include <brine/convert.hpp>
#include <brine/pytorch/classes.hpp>
#include <brine/pytorch/save.hpp>
#include <brine/reading.hpp>
#include <brine/text.hpp>

#include "helpers.hpp"

namespace brine::test {
namespace {

pytorch::Checkpoint printed_fixture(const LoadOptions& options = {}) {
  return pytorch::open(fixture("printed/tensors.pt"), options);
}

TEST_CASE("a tensor prints as in PyTorch") {
  const auto checkpoint = printed_fixture();
  const Value root = checkpoint.root();
  for (const auto [name, text] : root["texts"].as<Dict>()) {
    CHECK(pretty(root["tensors"][name]) == text.as<std::string>());
    CHECK(fmt::format("{}", root["tensors"][name]) == text.as<std::string>());
  }
  CHECK(pretty(root["tensors"]["cube"], {.full = true}).find("...") == std::string::npos);
}

TEST_CASE("a tensor's data is its elements") {
  const auto checkpoint = printed_fixture();
  const Value root = checkpoint.root();
  for (const auto [name, text] : root["json"].as<Dict>()) {
    CHECK(to_json(root["tensors"][name], {.data = true}) == text.as<std::string>());
  }
  CHECK(reading_of(root["tensors"]["cube"]).role == Role::array);
  CHECK(root["tensors"]["scalar"].as<double>() == 0.25);
  CHECK(root["tensors"]["count"].as<int>() == 13);
  CHECK(root["tensors"]["brain"].as<std::vector<std::vector<float>>>() ==
        std::vector<std::vector<float>>{{1.5, -0.25}});
  CHECK(at_path(root, "tensors.cube[1, 2, -1]").as<int>() == 181);
  CHECK(to_json(at_path(root, "tensors.turned[2]"), {.data = true}) == "[-1,2]");
  CHECK_ERROR(wrong_type, "float", root["tensors"]["zeros"].as<double>());
  CHECK_ERROR(no_data, "meta", elements_of(root["tensors"]["meta"]));
}

TEST_CASE("a tensor that no pickle spells is an array too, and so is a nested one") {
  std::string file;
  const pytorch::StateDict tensors({{"loss", pytorch::Tensor(std::vector{0.5F}, {})}});
  pytorch::save_safetensors(tensors, [&](ByteSpan bytes) { file += chars_of(bytes); });
  const auto checkpoint = pytorch::open(Source(Buffer(std::move(file))));
  CHECK(checkpoint.root()["loss"].as<double>() == 0.5);
  CHECK(repr(checkpoint.root()["loss"]) == "tensor(0.5000)");

  const auto nested = open_fixture("nested.pt");
  CHECK(to_json(at_path(nested.root(), "jagged[1]"), {.data = true}) ==
        to_json(nested.at("jagged.1").value, {.data = true}));
}

TEST_CASE("memory formats pass strict mode, and the module that they are found in leads to nothing else") {
  const auto checkpoint = printed_fixture({.strict = true});
  CHECK(checkpoint.root()["formats"].size() == 4);
  using namespace spell;
  const std::string load = call("builtins", "getattr", {global("torch._utils", "torch"), str("load")});
  CHECK_ERROR(refused, "torch.load", pytorch::open(Source(Buffer("\x80\x02" + load + '.')), {.strict = true}));
}

}  // namespace
}  // namespace brine::test
