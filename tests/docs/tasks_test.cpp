// The snippets of docs/cpp.md, docs/tensors.md and docs/writing.md that read the manual's sample files.

#include "support/catch.hpp"
#include "support/fixtures.hpp"

#include <brine/brine.hpp>
#include <brine/pytorch.hpp>

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace {

/// Works in an empty folder that holds copies of the samples.
class BesideTheSamples {
 public:
  BesideTheSamples() {
    for (const char* name : {"order.pkl", "sample.pth"}) {
      std::filesystem::copy_file(brine::test::fixture("../../../docs") / name, folder_ / name);
    }
    std::filesystem::current_path(folder_.path());
  }
  BesideTheSamples(const BesideTheSamples&) = delete;
  BesideTheSamples& operator=(const BesideTheSamples&) = delete;
  ~BesideTheSamples() {
    std::error_code ignored;
    std::filesystem::current_path(before_, ignored);
  }

 private:
  brine::test::ScratchFolder folder_;
  std::filesystem::path before_ = std::filesystem::current_path();
};

TEST_CASE_METHOD(BesideTheSamples, "the manual picks values out of a pickle") {
  const brine::Document document = brine::load_file("order.pkl");
  const brine::Value order = document.root();

  const auto customer = order.attr("customer").as<std::string>();
  const auto first_price = order.attr("prices")[0].as<double>();
  const auto last_price = brine::at_path(order, "prices[-1]").as<double>();
  const std::string text = fmt::format("{}", order.attr("prices"));  // "[4.5, 8.0]"

  CHECK(customer == "Corner Deli");
  CHECK(first_price == 4.5);
  CHECK(last_price == 8.0);
  CHECK(text == "[4.5, 8.0]");
}

TEST_CASE_METHOD(BesideTheSamples, "the manual loads bytes from a stranger") {
  const auto receive = [](std::string bytes) {
    brine::Registry allowed;
    allowed.add("shop", "Order");
    const brine::LoadOptions options{.classes = &allowed, .strict = true, .limits = brine::Limits::strict()};

    const brine::Document message = brine::load(std::move(bytes), options);
    return message.root().attr("id").as<int>();
  };
  CHECK(receive(brine::test::read_file("order.pkl")) == 1042);
  CHECK_ERROR(refused, "os.system", receive("cos\nsystem\n."));
}

TEST_CASE_METHOD(BesideTheSamples, "the manual reads a file of several pickles") {
  brine::test::write_file("orders.log", brine::test::read_file("order.pkl") + brine::test::read_file("order.pkl"));

  std::vector<int> ids;
  brine::load_each(brine::Source::file("orders.log").read_all(),
                   [&](const brine::Pickle& pickle) { ids.push_back(pickle.document.root().attr("id").as<int>()); });

  CHECK(ids == std::vector{1042, 1042});
}

TEST_CASE_METHOD(BesideTheSamples, "the manual lists a state dict, selects from it and loads it into buffers") {
  const auto weights = brine::pytorch::open("sample.pth").state_dict().under("state_dict");
  for (const auto& [name, tensor] : weights) fmt::print("{}: {} elements\n", name, tensor.element_count());

  const brine::pytorch::Tensor& tensor = weights.at("fc.weight");
  const std::span<const float> in_place = tensor.view<float>();
  const std::vector<double> copy = tensor.to_vector<double>();
  CHECK(copy.size() == 320);
  CHECK(std::vector<double>(in_place.begin(), in_place.end()) == copy);

  const auto head = weights.exclude("^conv").rename("^fc", "head");  // head.weight and head.bias
  CHECK(head.size() == 2);
  CHECK(head.contains("head.bias"));

  using namespace brine::pytorch;

  std::vector<float> weight(320), bias(10);
  const std::vector<Destination> destinations{{"weight", weight, {10, 32}}, {"bias", bias, {10}}};
  load_into(weights.under("fc"), destinations);
  CHECK(bias == weights.at("fc.bias").to_vector<float>());
}

TEST_CASE_METHOD(BesideTheSamples, "the manual writes a pickle") {
  brine::Builder builder;
  brine::Dict root = builder.dict();
  builder.set_item(root, "widths", builder.make(std::vector{8, 32, 10}));
  brine::dump_file(root, "config.pkl", {.protocol = 4});

  const brine::Document written = brine::load_file("config.pkl");
  CHECK(written.root()["widths"][1] == 32);
}

TEST_CASE_METHOD(BesideTheSamples, "the manual edits a pickle") {
  const brine::Document original = brine::load_file("order.pkl");

  brine::Builder builder;
  const brine::Value order = builder.import(original, original.root());
  builder.append(order.attr("prices"), 2.5);
  brine::dump_file(order, "longer-order.pkl");

  const brine::Document written = brine::load_file("longer-order.pkl");
  CHECK(brine::repr(written.root()) == "shop.Order(id=1042, customer='Corner Deli', prices=[4.5, 8.0, 2.5])");
  CHECK(original.root().attr("prices").size() == 2);
}

TEST_CASE_METHOD(BesideTheSamples, "the manual edits a checkpoint") {
  const brine::pytorch::Checkpoint checkpoint = brine::pytorch::open("sample.pth");

  brine::Builder builder;
  const brine::Value root = builder.import(checkpoint.document(), checkpoint.root());
  builder.set_item(root, "epoch", 13);
  brine::pytorch::save(root, "edited.pth");

  const brine::pytorch::Checkpoint written = brine::pytorch::open("edited.pth");
  CHECK(written.root()["epoch"] == 13);
  CHECK(written.state_dict().at("state_dict.fc.weight").crc32() ==
        checkpoint.state_dict().at("state_dict.fc.weight").crc32());
}

TEST_CASE_METHOD(BesideTheSamples, "the manual writes checkpoints") {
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
