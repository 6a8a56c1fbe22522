#include <brine/pytorch/classes.hpp>
#include <brine/pytorch/save.hpp>

#include <algorithm>

#include "listing.hpp"

namespace brine::test {
namespace {

using pytorch::Checkpoint;
using pytorch::StateDict;
using pytorch::Tensor;

template <class Content>
Checkpoint saved_and_opened(const Content& content, const pytorch::SaveOptions& options = {}) {
  std::string file;
  pytorch::save(content, appending_to(file), options);
  return pytorch::open(Source(Buffer(std::move(file))), {.strict = true});
}

TEST_CASE("save keeps every dtype, view and layout") {
  for (const std::string name : {"dtypes", "views", "special"}) {
    const Checkpoint original = pytorch::open(writing_fixture(name + ".pt"));
    CHECK(listing(saved_and_opened(original.state_dict()).state_dict()) == expected_listing(name));
    CHECK(listing(saved_and_opened(original.root()).state_dict()) == expected_listing(name));
  }
}

TEST_CASE("save keeps the scales of quantized tensors") {
  const StateDict dense = saved_and_opened(tensors_of("special.pt")).state_dict().include("^per_");
  CHECK(dense.at("per_tensor").quantization()->scales.to_vector<double>() == std::vector{0.1});
  CHECK(dense.at("per_tensor").quantization()->zero_points.to_vector<int>() == std::vector{3});
  CHECK(dense.at("per_channel").quantization()->axis == 1U);
  CHECK(dense.at("per_channel").quantization()->zero_points.to_vector<int>() == std::vector{0, 1, 2, 3});
}

TEST_CASE("save keeps storages shared and aligned, in another dtype too") {
  const auto dtype = GENERATE(std::optional<DType>(), std::optional(DType::float16));
  const Checkpoint saved = saved_and_opened(tensors_of("views.pt"), {.dtype = dtype});
  const StateDict tensors = saved.state_dict();
  CHECK(listing(tensors) == expected_listing(dtype ? "views-float16" : "views"));
  for (const char* name : {"tied", "turned", "corner", "repeated"}) {
    CHECK(tensors.at(name).storage()->identity() == tensors.at("base").storage()->identity());
  }
  CHECK(tensors.at("corner").storage_offset() == 8);
  CHECK(tensors.at("parameter").is_parameter());
  CHECK(tensors.at("parameter").requires_grad());
  for (const char* name : {"base", "steps", "flag", "parameter"}) CHECK(tensors.at(name).position()->offset % 64 == 0);
  CHECK(saved.verify() >= 4);
}

TEST_CASE("views of one storage in two dtypes keep both") {
  const Tensor floats(std::vector<float>{1, -2}, {2});
  const Tensor bits(*floats.storage(), DType::int32, {1}, {1}, 1);
  const StateDict tensors = saved_and_opened(StateDict({{"bits", bits}, {"floats", floats}})).state_dict();
  CHECK(tensors.at("floats").to_vector<float>() == std::vector<float>{1, -2});
  CHECK(tensors.at("bits").to_vector<int>() == std::vector{-0x40000000});
  CHECK(tensors.at("bits").storage()->identity() == tensors.at("floats").storage()->identity());
}

TEST_CASE("a checkpoint can be built from new values and parts of a loaded one") {
  const Checkpoint loaded = pytorch::open(writing_fixture("views.pt"));
  Builder builder;
  const Dict root = builder.dict();
  builder.set_item(root, "epoch", 3);
  builder.set_item(root, "old", builder.import(loaded.document(), loaded.root()));
  builder.set_item(root, "new", builder.list({pytorch::make_tensor(builder, Tensor(std::vector{1.5, 2.5}, {2}))}));

  const Checkpoint saved = saved_and_opened(Value(root));
  CHECK(saved.root()["epoch"] == 3);
  CHECK(listing(saved.state_dict().under("old")) == expected_listing("views"));
  CHECK(saved.state_dict().at("new.0").to_vector<double>() == std::vector{1.5, 2.5});
}

TEST_CASE("save writes objects of other classes as they are") {
  const Checkpoint loaded = pytorch::open(writing_fixture("training.pth"));
  std::string file;
  pytorch::save(loaded.root(), appending_to(file));
  const Checkpoint saved = pytorch::open(Source(Buffer(std::move(file))));
  CHECK(saved.root()["model"].as<Object>().is_a("torch.nn.modules.container", "Sequential"));
  CHECK(listing(saved.state_dict()) == expected_listing("training"));
  CHECK(saved.state_dict().hidden() == 1);
}

TEST_CASE("save refuses what it cannot write faithfully") {
  Builder builder;
  CHECK_ERROR(unsupported, "no storage that brine knows", saved_and_opened(Value(builder.persistent(1))));
  CHECK_ERROR(invalid_argument, "int8", saved_and_opened(tensors_of("views.pt"), {.dtype = DType::int8}));
  CHECK_ERROR(checksum, "tensor 'base'", saved_and_opened(damaged_views()));
  CHECK_ERROR(checksum, "data/0", saved_and_opened(damaged_views(), {.dtype = DType::float16}));
}

TEST_CASE("a storage that is called is refused, since its persistent id could not be") {
  const pytorch::Checkpoint odd =
      pytorch::open(Buffer(std::string("\x80\x02"
                                       "ctorch\nLongStorage\n)\x81)R.")));
  CHECK_ERROR(unsupported, "a call of a storage", saved_and_opened(odd.root()));
}

TEST_CASE("save gives equal bytes each time") {
  std::string first;
  std::string second;
  pytorch::save(tensors_of("special.pt"), appending_to(first));
  pytorch::save(tensors_of("special.pt"), appending_to(second));
  CHECK(first == second);
}

}  // namespace
}  // namespace brine::test
