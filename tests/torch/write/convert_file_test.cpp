#include <brine/file.hpp>
#include <brine/numpy.hpp>
#include <brine/text.hpp>

#include "converting.hpp"

namespace brine::test {
namespace {

using pytorch::Checkpoint;

TEST_CASE_METHOD(Converting, "plain checkpoints convert to .pt with nothing to note") {
  for (const std::string name : {"dtypes", "views", "special"}) {
    CHECK(listing(to_pt(Source::file(writing_fixture(name + ".pt"))).state_dict()) == expected_listing(name));
    CHECK(report.notes.empty());
  }
}

TEST_CASE_METHOD(Converting, "a whole model among other objects becomes plain data, and each change is told") {
  const Checkpoint output = to_pt(Source::file(writing_fixture("training.pth")));
  const Value root = output.root();
  CHECK(output.format() == Format::pytorch_zip);
  CHECK(listing(output.state_dict()) == expected_listing("training"));
  CHECK(root["model"].as<Dict>().contains("fc.weight"));
  CHECK(root["epoch"] == 7);
  CHECK(repr(root["args"]) == "{'lr': 0.5, 'size': torch.Size((3, 2)), 'dtype': torch.float16}");
  CHECK(repr(root["best"]) == "0.25");
  CHECK(repr(root["counts"]) == "{'a': 1}");
  CHECK(repr(root["tags"]) == "{'x'}");
  CHECK(repr(root["by_day"]) == "{'datetime.date(2020, 1, 2)': ((1, bytearray(b'')), 'two')}");
  CHECK(root["started"] == "2020-01-02");

  CHECK(report.tensors == 8);
  CHECK(report.hidden == 1);
  CHECK(has_note("written as a str: 'datetime.date'"));
  CHECK(has_note("written as a dict: 'argparse.Namespace', 'collections.defaultdict'"));
  CHECK(has_note("written as its state dict: 'torch.nn.modules.container.Sequential'"));
}

TEST_CASE_METHOD(Converting, "no call of the input survives in a .pt, wherever it hides") {
  Builder builder;
  const Value system = builder.global("os", "system");
  const Value command = builder.call(system, {builder.str("true"), 0});
  const Dict root = builder.ordered_dict();
  const Dict attributes = builder.dict();
  builder.set_item(attributes, "_metadata", builder.list({command, system, 1}));
  builder.set_state(root, attributes);
  builder.set_item(root, builder.tuple({command}), builder.set({command}));
  builder.set_item(root, "device", builder.call(builder.global("torch", "device"), {command}));
  builder.set_item(root, "self", root);

  const Checkpoint output = to_pt(Value(root));
  for (const Global global : output.globals()) CHECK(global.module() != "os");
  CHECK(repr(output.root().attr("_metadata")) == "[{'args': ('true', 0)}, None, 1]");
  CHECK(output.root()["self"].is(output.root()));
}

TEST_CASE_METHOD(Converting, "an object that no plain value stands for becomes a dict of its parts") {
  Builder builder;
  const Value tensor = pytorch::make_tensor(builder, pytorch::Tensor(std::vector{5}, {1}));
  const Value label = builder.create(builder.global("app", "Label"), {builder.str("cat")});
  const Dict attributes = builder.dict();
  builder.set_item(attributes, "score", 0.5);
  builder.set_state(label, attributes);
  const Checkpoint output = to_pt(Value(builder.list({builder.call(builder.global("app", "Box"), {tensor}), label})));
  CHECK(output.state_dict().contains("0.args.0"));
  CHECK(repr(output.root()[1]) == "{'score': 0.5, 'args': ('cat',)}");
  CHECK(has_note("written as a dict of what it was made from: 'app.Box', 'app.Label'"));
}

TEST_CASE_METHOD(Converting, "any number of modules become state dicts, also those that hold themselves") {
  Builder builder;
  const List modules = builder.list();
  for (int i = 0; i < 100; ++i) {
    const Value module = builder.create(builder.global("app", "Net"));
    const Dict attributes = builder.dict();
    for (const char* name : {"_parameters", "_buffers", "_modules"}) builder.set_item(attributes, name, builder.dict());
    builder.set_item(attributes["_buffers"], "w", pytorch::make_tensor(builder, pytorch::Tensor(std::vector{i}, {})));
    builder.set_item(attributes["_modules"], "self", module);
    builder.set_state(module, attributes);
    builder.append(modules, module);
  }
  const Checkpoint output = to_pt(Value(modules));
  CHECK(output.root()[99].size() == 1);
  CHECK(output.state_dict().at("99.w").item<int>() == 99);
}

TEST_CASE_METHOD(Converting, "a dict in an array with no dimensions converts as the dict") {
  Builder builder;
  const Dict dict = builder.dict();
  builder.set_item(dict, "w", numpy::make_array(builder, std::vector{1.5}));
  builder.set_item(dict, "epoch", 2);
  const Checkpoint output = to_pt(numpy::make_object_array(builder, {}, {dict}));
  CHECK(output.root()["epoch"] == 2);
  CHECK(output.state_dict().at("w").to_vector<double>() == std::vector{1.5});
}

TEST_CASE_METHOD(Converting, "a length of time becomes its seconds") {
  const Checkpoint output = to_pt(Source::file(writing_fixture("lengths.pkl")));
  REQUIRE(output.root()["lengths"].size() == 5);
  CHECK(repr(output.root()["lengths"]) == repr(output.root()["seconds"]));
  CHECK(has_note("written as a float of seconds: 'datetime.timedelta', 'numpy._core.multiarray.scalar'"));
  // A month has no number of seconds.
  CHECK(output.root()["months"]["args"][0] == "timedelta64[M]");
  CHECK(has_note("written as a dict of what it was made from: 'numpy._core.multiarray.scalar'"));
}

TEST_CASE_METHOD(Converting, "keys that become one are told") {
  Builder builder;
  const Dict dict = builder.dict();
  for (int i = 0; i < 2; ++i) builder.set_item(dict, builder.create(builder.global("app", "Key")), i);
  to_pt(Value(dict));
  CHECK(has_note("written with only the last of the keys that read alike: 'dict'"));
}

TEST_CASE_METHOD(Converting, "deep nesting converts without recursion") {
  Builder builder;
  Value nested = 1;
  for (int i = 0; i < 60'000; ++i) nested = i < 30'000 ? Value(builder.tuple({nested})) : builder.list({nested});
  const Checkpoint output = to_pt(nested);
  int depth = 0;
  for (nested = output.root(); nested.kind() != Kind::integer; nested = nested[0]) ++depth;
  CHECK(depth == 60'000);
}

TEST_CASE_METHOD(Converting, "a selection or a full listing gives a flat state dict") {
  const Source input = Source::file(writing_fixture("training.pth"));
  const Checkpoint layer = to_pt(input, {.select = [](const auto& tensors) { return tensors.under("model.fc"); }});
  CHECK(repr(layer.root().as<Dict>().keys()[1]) == "'bias'");
  CHECK(report.tensors == 2);
  CHECK(to_pt(input, {.listing = pytorch::Listing::all}).state_dict().contains("model.fc.mask"));
  CHECK(report.hidden == 0);
}

TEST_CASE_METHOD(Converting, "safetensors converts back to .pt") {
  pytorch::convert_file(writing_fixture("views.pt"), folder / "middle.safetensors");
  const Checkpoint output = to_pt(Source::file(folder / "middle.safetensors"));
  CHECK(output.root().size() == 9);
  CHECK(expected_listing("views").find(listing(output.state_dict().include("turned"))) != std::string::npos);
  CHECK(report.notes.empty());

  const std::string header = R"({"__metadata__":{"format":"pt","license":"MIT"}})";
  to_pt(Source(Buffer(static_cast<char>(header.size()) + std::string(7, '\0') + header)));
  CHECK(has_note("metadata left out: 'license'"));
}

TEST_CASE_METHOD(Converting, "a file converts onto itself") {
  std::filesystem::copy_file(writing_fixture("training.pth"), folder / "a.pth");
  pytorch::convert_file(folder / "a.pth", folder / "a.pth");
  CHECK(listing(pytorch::open(folder / "a.pth").state_dict()) == expected_listing("training"));
}

TEST_CASE_METHOD(Converting, "a pickle converts to another protocol") {
  const Source input(Buffer(read_file(writing_fixture("config.pkl")) + "more"));
  report = pytorch::convert_file(input, folder / "out.pkl", {.protocol = 2});
  const Document output = load_file(folder / "out.pkl");
  CHECK(output.protocol() == 2);
  CHECK(output.root()["layers"][1]["width"] == 16);
  CHECK(has_note("4 bytes after the end"));
  CHECK_ERROR(over_limit, "output",
              pytorch::convert_file(input, folder / "out.pkl", {.load = {.limits = {.output = 9}}}));
}

TEST_CASE_METHOD(Converting, "a second pickle in a compressed file is not dropped unsaid") {
  const std::string once = read_file(fixture("files/value.gzip"));
  report = pytorch::convert_file(Source(Buffer(once + once)), folder / "out.pkl");
  const std::size_t size = read_file(fixture("files/value.pkl")).size();
  CHECK(has_note(std::to_string(size) + " bytes after the end"));
}

TEST_CASE_METHOD(Converting, "a refused conversion leaves no file") {
  using pytorch::convert_file;
  const auto views = writing_fixture("views.pt");
  CHECK_ERROR(invalid_argument, ".safetensors, .pt or .pkl", convert_file(views, folder / "out.txt"));
  CHECK_ERROR(invalid_argument, "only for a pickle", convert_file(views, folder / "out.pt", {.protocol = 2}));
  CHECK_ERROR(invalid_argument, "whole", convert_file(views, folder / "out.pkl", {.save = {.dtype = DType::float16}}));
  CHECK_ERROR(unsupported, "PyTorch", convert_file(views, folder / "out.pkl"));
  CHECK_ERROR(over_limit, "'output'", convert_file(views, folder / "out.pt", {.load = {.limits = {.output = 10}}}));
  CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE_METHOD(Converting, "a .pt needs no dense form, and keeps what the input says of a tensor") {
  const Checkpoint output = to_pt(Source::file(writing_fixture("never_dense.pt")));
  const pytorch::StateDict tensors = output.state_dict();
  const pytorch::SparseParts parts = tensors.at("sparse").sparse_parts().value();
  CHECK(parts.is_coalesced);
  CHECK((parts.indices.to_vector<int>() == std::vector{3, 5}));
  CHECK(tensors.at("expanded").element_count() == 10'000'000'000);
  CHECK(tensors.at("meta").dtype() == DType::unknown);
  CHECK(tensors.at("meta").dtype_name() == "int4");
  CHECK(repr(output.root()["version"]) == "'1.2.3'");
  CHECK(repr(output.root()["folder"]) == "'/data/set'");
}

TEST_CASE_METHOD(Converting, "a selection of nothing is an error, and leaves the output as it was") {
  write_file(folder / "out.pt", "earlier");
  const pytorch::ConvertOptions options{.select = [](const pytorch::StateDict& all) { return all.exclude("."); }};
  CHECK_ERROR(not_found, "no tensor", to_pt(Source::file(writing_fixture("views.pt")), options));
  CHECK(read_file(folder / "out.pt") == "earlier");
}

TEST_CASE_METHOD(Converting, "a tensor is never written without its data, or in a format that its name belies") {
  const pytorch::StateDict tensors = tensors_of("views.pt");
  CHECK_ERROR(invalid_argument, ".safetensors", pytorch::save(tensors, folder / "out.safetensors"));
  Builder builder;
  const Document plain = load(dump(pytorch::make_tensor(builder, tensors.at("base"))));
  CHECK(plain.root().kind() == Kind::persistent);
}

}  // namespace
}  // namespace brine::test
