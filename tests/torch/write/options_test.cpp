#include <brine/file.hpp>
#include <brine/text.hpp>

#include <cmath>
#include <set>

#include "converting.hpp"

namespace brine::test {
namespace {

using pytorch::Checkpoint;
using pytorch::StateDict;
using pytorch::Tensor;

Source writing_source(std::string_view name) { return Source::file(writing_fixture(name)); }

Source source_of(const StateDict& tensors) {
  Builder builder;
  return checkpoint_of(pytorch::make_state_dict(builder, tensors));
}

std::set<std::string> files_in(const std::filesystem::path& folder) {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) names.insert(entry.path().filename().string());
  return names;
}

TEST_CASE_METHOD(Converting, "a flat output names the values that it leaves out") {
  to("out.safetensors", writing_source("training.pth"));
  CHECK(
      has_note("only tensors: 'epoch', 'args', 'best', 'counts', 'started', 'tags', 'by_day', 'model' (the module's"));
  to("out.pt", writing_source("training.pth"), {.under = "model"});
  CHECK(has_note("'best', 'history', 'counts'"));
  to("out.safetensors", writing_source("views.pt"));
  CHECK(report.notes.empty());
  to("out.safetensors", writing_source("config.pkl"));
  CHECK(has_note("'name', 'layers', 'day'"));
  CHECK(has_note("the output holds no tensor"));
  to("out.safetensors", Source::file(fixture("quantized/torchao.pt")), {.save = {.dtype = DType::float32}});
  CHECK(has_note("'int8_bf16' (its class and attributes)"));
}

TEST_CASE_METHOD(Converting, "a flat output tells of a _metadata that load_state_dict would have used") {
  const Source input = writing_source("states.pt");
  for (const char* name : {"out.pt", "out.safetensors"}) {
    to(name, input, {.under = "normed"});
    CHECK(has_note("'normed._metadata'"));
    to(name, input, {.under = "linear"});
    CHECK(report.notes == std::vector<std::string>{"left out, as the output holds only tensors: 'normed'"});
  }
  to("out.pt", input, {.select = [](const StateDict& tensors) { return tensors.exclude("bias"); }});
  CHECK(has_note("'normed._metadata'"));
  const Checkpoint rest = to_pt(input, {.drop = {"normed.0"}});
  CHECK(rest.root()["normed"].attr("_metadata")["1"]["version"] == 2);
}

TEST_CASE_METHOD(Converting, "numbers that a dtype cannot hold are told, with their tensor") {
  const Tensor flat(std::vector<float>{1, -INFINITY, NAN, 7e4F, -7e4F, 65504}, {6});
  const Source input = source_of(StateDict({{"mask", Tensor(*flat.storage(), DType::float32, {3}, {1})},
                                            {"large", Tensor(*flat.storage(), DType::float32, {3}, {1}, 3)}}));
  for (const char* name : {"out.pt", "out.safetensors", "out.npz"}) {
    to(name, input, {.save = {.dtype = DType::float16}});
    CHECK(report.notes ==
          std::vector<std::string>{"finite numbers are too large for float16 and became infinite: 'large' (2 of 3)"});
  }
  to("out.pt", input, {.save = {.dtype = DType::float8_e4m3fn}});
  CHECK(has_note("became 448 or -448: 'large' (3 of 3)"));
  to("out.pt", input, {.save = {.dtype = DType::float8_e5m2fnuz}});
  CHECK(has_note("became NaN: 'large' (3 of 3)"));
  to("out.pt", input, {.save = {.dtype = DType::bfloat16}});
  CHECK(report.notes.empty());
}

TEST_CASE_METHOD(Converting, "a dtype can be limited to some names") {
  for (const char* name : {"out.pt", "out.safetensors"}) {
    const pytorch::SaveOptions half{.dtype = DType::float16, .dtype_pattern = "fc.weight|history"};
    const StateDict tensors = to(name, writing_source("training.pth"), {.save = half}).state_dict();
    CHECK(tensors.at("model.fc.weight").dtype() == DType::float16);
    CHECK(tensors.at("history").dtype() == DType::float16);
    CHECK(tensors.at("model.fc.bias").dtype() == DType::float32);
  }
  const pytorch::ConvertOptions whole{.save = {.dtype = DType::float16, .dtype_pattern = "fc.b"}, .keep_classes = true};
  const StateDict kept = to("out.pt", writing_source("training.pth"), whole).state_dict();
  CHECK(kept.at("model.fc.bias").dtype() == DType::float16);
  CHECK(kept.at("model.fc.bias").is_parameter());
  CHECK(kept.at("model.fc.weight").dtype() == DType::float32);

  to("out.pt", writing_source("views.pt"), {.save = {.dtype = DType::float16, .dtype_pattern = "absent"}});
  CHECK(has_note("no name matches 'absent'"));
}

TEST_CASE_METHOD(Converting, "metadata is kept and set, and tied weights can be written once") {
  const pytorch::SaveOptions first{.metadata = {{"license", "MIT"}, {"step", "1"}}, .tied_once = true};
  const StateDict tensors = to("a.safetensors", writing_source("views.pt"), {.save = first}).state_dict();
  CHECK(!tensors.contains("tied"));
  CHECK(tensors.contains("turned"));
  CHECK(has_note("'tied' (is 'base')"));
  const Checkpoint second =
      to("b.safetensors", Source::file(folder / "a.safetensors"), {.save = {.metadata = {{"step", "2"}}}});
  CHECK(repr(second.root()["__metadata__"]) == "{'format': 'pt', 'license': 'MIT', 'step': '2', 'tied': 'base'}");
  CHECK(report.notes.empty());
  CHECK_ERROR(invalid_argument, "only a safetensors file", to("c.pt", writing_source("views.pt"), {.save = first}));
}

TEST_CASE_METHOD(Converting, "one weight that is tied 100 times passes the default limits") {
  const Tensor weight(std::vector<float>(1U << 18U), {1 << 18});
  std::vector<pytorch::NamedTensor> names;
  names.reserve(100);
  for (int i = 0; i < 100; ++i) names.push_back({std::to_string(i), weight});
  std::uint64_t size = 0;
  const Writer count = [&](ByteSpan bytes) { size += bytes.size(); };
  pytorch::convert_file(source_of(StateDict(names)), count, {.format = Format::safetensors});
  CHECK(size > 100U << 20U);
}

TEST_CASE_METHOD(Converting, "dropping keeps the rest as it is") {
  const Checkpoint output =
      to("out.pt", writing_source("training.pth"), {.drop = {"history", "args.lr", "counts['a']", "model.norm"}});
  const Value root = output.root();
  CHECK(!root.find("history"));
  CHECK(!root["args"].find_attr("lr"));
  CHECK(root["args"].as<Object>().is_a("argparse", "Namespace"));
  CHECK(root["counts"].size() == 0);
  CHECK(repr(root["started"]) == "datetime.date(2020, 1, 2)");
  CHECK(output.state_dict().size() == 2);
  CHECK(report.notes.empty());

  CHECK_ERROR(not_found, "epoc", to("out.pt", writing_source("training.pth"), {.drop = {"epoc"}}));
  CHECK_ERROR(unsupported, "cannot be dropped",
              to("out.pt", writing_source("training.pth"), {.drop = {"args.size[0]"}}));
  CHECK(!to("out.safetensors", writing_source("training.pth"), {.drop = {"model"}})
             .state_dict()
             .contains("model.fc.bias"));
}

TEST_CASE_METHOD(Converting, "dropping goes by the places that the paths had, and by the key and not the value") {
  Builder builder;
  const Dict root = builder.dict();
  for (const char* key : {"a", "a.b", "b"}) builder.set_item(root, key, 1);
  builder.set_item(root, "list", builder.list({7, 7, 8, 9}));
  const Source input(Buffer(dump(root)));
  const Checkpoint output = to("out.pkl", input, {.drop = {"list[1]", "a.b", "list[-1]", "list.1"}});
  CHECK(repr(output.root()) == "{'a': 1, 'b': 1, 'list': [7, 8]}");
}

TEST_CASE_METHOD(Converting, "dropping takes the prefix of dotted keys, and refuses what was never saved") {
  const Tensor one(std::vector{1}, {});
  const Source input = source_of(StateDict({{"fc.weight", one}, {"fc.bias", one}, {"fc2.bias", one}}));
  const StateDict rest = to("out.pt", input, {.drop = {"fc", "fc.bias"}}).state_dict();
  CHECK(rest.size() == 1);
  CHECK(rest.contains("fc2.bias"));
  CHECK_ERROR(unsupported, "cannot be dropped", to("out.pt", writing_source("training.pth"), {.drop = {"history[0]"}}));
}

TEST_CASE_METHOD(Converting, "a dropped tensor leaves no bytes in a storage that it shared") {
  const Checkpoint output = to("out.pt", writing_source("views.pt"), {.drop = {"base", "tied", "turned", "repeated"}});
  CHECK(output.state_dict().at("corner").storage()->size_bytes() == 24);
}

TEST_CASE_METHOD(Converting, "shards take the place of earlier ones, all or nothing") {
  const auto views = writing_fixture("views.pt");
  write_file(folder / "model.safetensors", "earlier");
  write_file(folder / "model-00007-of-00009.safetensors", "earlier");
  write_file(folder / "config.json", "{}");
  const std::set<std::string> before = files_in(folder.path());

  pytorch::ConvertOptions options{.max_shard_size = 200};
  options.save.progress = [](std::uint64_t done, std::uint64_t total) {
    if (done == total) throw Error(ErrorCode::io, "cancelled");
  };
  CHECK_ERROR(io, "cancelled", pytorch::convert_file(views, folder.path(), options));
  CHECK_ERROR(io, "cancelled", pytorch::convert_file(views, folder / "new", options));
  CHECK(files_in(folder.path()) == before);

  report = pytorch::convert_file(views, folder.path(), {.max_shard_size = 200});
  CHECK(files_in(folder.path()) ==
        std::set<std::string>{"config.json", "model-00001-of-00003.safetensors", "model-00002-of-00003.safetensors",
                              "model-00003-of-00003.safetensors", "model.safetensors.index.json"});
  CHECK(has_note("'model-00007-of-00009.safetensors', 'model.safetensors'"));
  CHECK(pytorch::open(folder.path()).state_dict().at("corner").crc32() == tensors_of("views.pt").at("corner").crc32());

  CHECK(pytorch::save_shards(tensors_of("views.pt"), folder / "model.safetensors", 1000).size() == 1);
  CHECK(files_in(folder.path()) == std::set<std::string>{"config.json", "model.safetensors"});
}

TEST_CASE_METHOD(Converting, "a shard that cannot take its place brings the earlier files back") {
  write_file(folder / "model.safetensors", "earlier");
  std::filesystem::create_directories(folder / "model.safetensors.index.json/in_the_way");
  CHECK_ERROR(io, "index.json", pytorch::save_shards(tensors_of("views.pt"), folder / "model.safetensors", 200));
  CHECK(files_in(folder.path()) == std::set<std::string>{"model.safetensors", "model.safetensors.index.json"});
  CHECK(read_file(folder / "model.safetensors") == "earlier");
}

TEST_CASE_METHOD(Converting, "tensors convert to NumPy's formats, also in a stream") {
  CHECK(listing(to("out.npz", writing_source("views.pt")).state_dict()) == expected_listing("views"));
  std::string file;
  pytorch::convert_file(writing_fixture("views.pt"), appending_to(file), {.format = Format::npz});
  CHECK(file == read_file(folder / "out.npz"));
  CHECK_ERROR(invalid_argument, "--to", pytorch::convert_file(writing_fixture("views.pt"), appending_to(file), {}));

  const StateDict dtypes = tensors_of("dtypes.pt");
  pytorch::save_npy(dtypes.at("int16"), folder / "out.npy");
  CHECK(pytorch::open(folder / "out.npy").state_dict().begin()->tensor.crc32() == dtypes.at("int16").crc32());
  CHECK_ERROR(unsupported, "--dtype float32", pytorch::save_npy(dtypes.at("bfloat16"), folder / "out.npy"));
  CHECK_ERROR(mismatch, "there are 9", to("out.npy", writing_source("views.pt")));
}

TEST_CASE_METHOD(Converting, "torchao's weights are written dequantized, without their parts") {
  const std::string file = GENERATE("quantized/torchao", "quantized/torchao-old");
  const Source input = Source::file(fixture(file + ".pt"));
  const StateDict expected = pytorch::open(fixture(file + "-dense.pt")).state_dict();
  for (const char* name : {"out.pt", "out.safetensors"}) {
    const StateDict tensors = to(name, input, {.save = {.dtype = DType::float32}}).state_dict();
    CHECK(tensors.size() == expected.size());
    for (const auto& [key, tensor] : expected) CHECK(tensors.at(key).to_vector<float>() == tensor.to_vector<float>());
    CHECK_ERROR(unsupported, "dequantize it with --dtype bfloat16", to(name, input));
  }
  CHECK(to("out.pt", input, {.keep_classes = true}).state_dict().size() == pytorch::open(input).state_dict().size());
}

TEST_CASE_METHOD(Converting, "a whole quantized model becomes the state dict that PyTorch makes of it") {
  const Checkpoint output = to_pt(Source::file(fixture("quantized/dynamic.pt")));
  const Checkpoint expected = pytorch::open(fixture("quantized/dynamic-state.pt"));
  CHECK(listing(output.state_dict()) == listing(expected.state_dict()));
  CHECK(repr(output.root().attr("_metadata")) == repr(expected.root().attr("_metadata")));
  CHECK(repr(output.root()["0._packed_params.dtype"]) == "torch.qint8");
  CHECK(output.root()["2._packed_params._packed_params"].as<Tuple>()[1].is_none());
}

}  // namespace
}  // namespace brine::test
