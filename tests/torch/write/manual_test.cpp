// The examples of docs/state-dicts.md and docs/writing.md, line for line.

#include <brine/convert.hpp>
#include <brine/file.hpp>
#include <brine/pytorch/load_into.hpp>
#include <brine/pytorch/save.hpp>

#include "listing.hpp"

namespace {

/// Works in an empty folder that holds a copy of the sample checkpoint.
class BesideTheSample {
 public:
  BesideTheSample() {
    std::filesystem::copy_file(brine::test::fixture("../../../docs/sample.pth"), folder_ / "sample.pth");
    std::filesystem::current_path(folder_.path());
  }
  BesideTheSample(const BesideTheSample&) = delete;
  BesideTheSample& operator=(const BesideTheSample&) = delete;
  ~BesideTheSample() {
    std::error_code ignored;
    std::filesystem::current_path(before_, ignored);
  }

 private:
  brine::test::ScratchFolder folder_;
  std::filesystem::path before_ = std::filesystem::current_path();
};

TEST_CASE_METHOD(BesideTheSample, "the manual lists a state dict and loads it into buffers") {
  auto weights = brine::pytorch::open("sample.pth").state_dict().under("state_dict");
  for (const auto& [name, tensor] : weights) fmt::print("{}: {} elements\n", name, tensor.element_count());
  std::span<const float> first = weights.at("conv.weight").view<float>();
  CHECK(first.size() == 72);

  using namespace brine::pytorch;

  std::vector<float> weight(10 * 32), bias(10);
  const std::vector<Destination> destinations{{"weight", weight, {10, 32}}, {"bias", bias, {10}}};
  load_into(weights.under("fc"), destinations);
  CHECK(bias == weights.at("fc.bias").to_vector<float>());
}

TEST_CASE_METHOD(BesideTheSample, "the manual writes a pickle") {
  brine::Builder builder;
  brine::Dict root = builder.dict();
  builder.set_item(root, "widths", builder.make(std::vector{8, 32, 10}));
  brine::dump_file(root, "config.pkl", {.protocol = 4});

  const brine::Document written = brine::load_file("config.pkl");
  CHECK(written.root()["widths"][1] == 32);
}

TEST_CASE_METHOD(BesideTheSample, "the manual writes checkpoints") {
  using namespace brine::pytorch;

  const StateDict weights({{"fc.weight", Tensor(std::vector<float>(320), {10, 32})}});
  save(weights, "weights.pt");

  brine::Builder builder;
  brine::Dict root = builder.dict();
  builder.set_item(root, "epoch", 13);
  builder.set_item(root, "state_dict", make_state_dict(builder, weights));
  save(root, "run.pt");

  CHECK(brine::pytorch::open("weights.pt").state_dict().contains("fc.weight"));
  CHECK(brine::pytorch::open("run.pt").state_dict().contains("state_dict.fc.weight"));
}

}  // namespace
