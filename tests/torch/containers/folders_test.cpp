#include "forms.hpp"

namespace brine::test {
namespace {

/// A torch.save file or pickle of the dict `{key: 1}`, by which a test tells which file was taken.
std::string marked(const std::string& key) { return "(dV" + key + "\nI1\ns."; }

std::string index_of(const std::string& key, const std::string& file) {
  return fmt::format(R"({{"weight_map": {{"{}": "{}"}}}})", key, file);
}

Members marked_files(std::initializer_list<const char*> names) {
  Members members;
  for (const char* name : names) members.emplace_back(name, marked(name));
  return members;
}

std::string keys_of(const pytorch::Checkpoint& checkpoint) {
  std::string keys;
  for (const Value key : checkpoint.root().as<Dict>().keys()) keys += (keys.empty() ? "" : " ") + key.as<std::string>();
  return keys;
}

std::string taken_from(const Members& members) { return keys_of(open_served(members)); }

TEST_CASE("a folder gives the file that transformers takes, and says so") {
  Members members = with(
      marked_files({"model.safetensors", "s", "pytorch_model.bin", "b"}),
      {{"model.safetensors.index.json", index_of("s", "s")}, {"pytorch_model.bin.index.json", index_of("b", "b")}});
  CHECK(has_note(open_served(members), "'model.safetensors' was read, and not 'model.safetensors.index.json', "));
  for (const auto& [key, file] : Members{{"model.safetensors", "model.safetensors"},
                                         {"s", "model.safetensors.index.json"},
                                         {"pytorch_model.bin", "pytorch_model.bin"}}) {
    CHECK(taken_from(members) == key);
    std::erase_if(members, [name = file](const auto& member) { return member.first == name; });
  }
  CHECK(taken_from(members) == "b");
  CHECK(notes_of(open_served(members)).empty());
}

TEST_CASE("one file of weights may have any name") {
  const char* const name = GENERATE("adapter_model.safetensors", "diffusion_pytorch_model.fp16.bin", "best.pth.tar",
                                    "consolidated.00.pth", "data.pkl", "weights");
  const Members members =
      with(marked_files({name}), {{"config.json", "{}"}, {"README.md", "# A model\n"}, {"._a.pt", "x"}});
  CHECK(taken_from(members) == name);
  CHECK(notes_of(open_served(members)).empty());
}

TEST_CASE("weights come before what a trainer saves beside them, and a plain file before its variants") {
  CHECK(taken_from(marked_files({"training_args.bin", "optimizer.pt", "w.pt", "vocab.pkl"})) == "w.pt");
  CHECK(taken_from(marked_files({"adapter_model.bin", "adapter_model.safetensors"})) == "adapter_model.safetensors");
  CHECK(taken_from(marked_files({"model.fp16.safetensors", "pytorch_model.bin"})) == "pytorch_model.bin");
  CHECK(taken_from(marked_files({"model.fp16.safetensors", "pytorch_model.fp16.bin"})) == "model.fp16.safetensors");
  CHECK(taken_from(with(marked_files({"model.fp16-00001-of-00001.safetensors"}),
                        {{"model.safetensors.index.fp16.json", index_of("model.fp16-00001-of-00001.safetensors",
                                                                        "model.fp16-00001-of-00001.safetensors")}})) ==
        "model.fp16-00001-of-00001.safetensors");
}

TEST_CASE("an unclear choice lists the candidates") {
  CHECK_ERROR(unsupported, "'a.pt' and 'b.safetensors'",
              open_served(marked_files({"a.pt", "b.safetensors", "optimizer.pt"})));
  CHECK_ERROR(unsupported, "'epoch_1.pt' and 'epoch_2.pt'", open_served(marked_files({"epoch_1.pt", "epoch_2.pt"})));
  CHECK_ERROR(unsupported, "'model.bf16.bin' and 'model.fp16.safetensors'",
              open_served(marked_files({"model.bf16.bin", "model.fp16.safetensors"})));
  CHECK_ERROR(unsupported, "'a.bin' and 'a.pt'", open_served(marked_files({"a.pt", "a.bin"})));
  CHECK_ERROR(unsupported, "no function to list", pytorch::open(Folder(opener_of({}))));
}

TEST_CASE("a stale index gives way, but a download that lacks shards does not pass for another model") {
  const Members stale{{"model.safetensors.index.json", index_of("x", "model-00001-of-00009.safetensors")}};
  CHECK(taken_from(with(stale, marked_files({"pytorch_model.bin"}))) == "pytorch_model.bin");
  CHECK(taken_from(with(stale, marked_files({"weights.safetensors"}))) == "weights.safetensors");
  CHECK(taken_from(with(stale, marked_files({"model-1-of-1.safetensors"}))) == "model-1-of-1.safetensors");
  CHECK(has_note(open_served(with(stale, marked_files({"model.safetensors"}))), "not 'model.safetensors.index.json'"));
  CHECK_ERROR(io, "model-00001-of-00009", open_served(with(stale, marked_files({"training_args.bin"}))));
  CHECK_ERROR(io, "pytorch_model-2-of-2.bin",
              open_served(with(without(members_under(container("shards")), "2-of-2"), marked_files({"other.pt"}))));
}

TEST_CASE("numbered shards need no index, but must all be there") {
  const Members shards = without(members_under(container(GENERATE("shards", "safetensors-shards"))), "index");
  const pytorch::Checkpoint checkpoint = open_served(shards);
  CHECK(checkpoint.format() == Format::shards);
  check_listing(checkpoint, expected_listing("weights"));
  CHECK_ERROR(malformed, "shard 2 of 2 is missing", open_served(without(shards, "2-of-2")));
  CHECK_ERROR(malformed, "two shards hold one name", open_served(with(shards, {{shards[0].first, shards[1].second}})));
}

TEST_CASE("a pipeline is a dict of its models") {
  const Members pipeline =
      with(members_under(container("shards"), "text_encoder/"),
           {{"model_index.json", "{}"},
            {"scheduler/scheduler_config.json", "{}"},
            {"all-in-one.ckpt", marked("all")},
            {"unet/diffusion_pytorch_model.bin", marked("bin")},
            {"unet/diffusion_pytorch_model.safetensors", read_file(container("weights.safetensors"))}});
  const pytorch::Checkpoint checkpoint = open_served(pipeline);
  CHECK(checkpoint.format() == Format::folder);
  check_listing(checkpoint, prefixed("text_encoder.", expected_listing("weights")) +
                                prefixed("unet.", expected_listing("safetensors")));
  CHECK(has_note(checkpoint, "in 'unet': of the folder, 'diffusion_pytorch_model.safetensors' was read"));
  CHECK(has_note(checkpoint, "not 'all-in-one.ckpt'"));
  CHECK(checkpoint.verify() > 0);
  CHECK(has_note(open_served(with(pipeline, marked_files({"prior/unet/model.bin"}))), "'prior/unet/model.bin'"));
  CHECK_ERROR(malformed, "file 'vae/model.bin'", open_served(with(pipeline, {{"vae/model.bin", "\x80\2\xFF"}})));

  CHECK(has_note(open_served(without(pipeline, "model_index")),
                 "'all-in-one.ckpt' was read, and not 'text_encoder/' and 'unet/'"));
  CHECK(has_note(open_served(marked_files({"step-5/model.pt"})), "from the subfolder 'step-5/'"));
  CHECK(keys_of(pytorch::open(served(pipeline), "unet/diffusion_pytorch_model.bin")) == "bin");
  check_listing(pytorch::open(served(pipeline), "text_encoder/pytorch_model.bin.index.json"),
                expected_listing("weights"));
}

TEST_CASE("the manual's folder in object storage") {
  const auto fetch_file = [](std::string_view name) { return Buffer(read_file(container("shards") / name)); };
  const auto list_files = [] { return Folder::directory(container("shards")).names(); };

  const brine::Folder bucket([&](std::string_view name) { return fetch_file(name); }, [&] { return list_files(); });
  const auto model = brine::pytorch::open(bucket);
  const auto one_file = brine::pytorch::open(bucket, "pytorch_model.bin.index.json");

  CHECK(listing_of(model) == expected_listing("weights"));
  CHECK(listing_of(one_file) == expected_listing("weights"));
}

TEST_CASE("a checkpoint that was unzipped opens as it is") {
  const ScratchFolder folder;
  for (const auto& [name, content] : members_of_zip(container("script.pt"))) {
    std::filesystem::create_directories((folder / name).parent_path());
    write_file(folder / name, content);
  }
  const pytorch::Checkpoint checkpoint = pytorch::open(folder / "script");
  CHECK(checkpoint.format() == Format::torchscript);
  CHECK(checkpoint.notes().empty());
  CHECK(listing_of(checkpoint) == expected_listing("script"));
}

TEST_CASE("an index may hold the numbers that Python writes and JSON lacks") {
  const auto open_with = [](const std::string& metadata) {
    return open_served(
        {{"a.index.json", R"({"metadata": )" + metadata + R"(, "weight_map": {"NaN": "a"}})"}, {"a", marked("NaN")}});
  };
  CHECK(keys_of(open_with(R"([NaN, null, Infinity,-Infinity, "\" NaN", {"loss":NaN}])")) == "NaN");
  for (const char* wrong : {"-NaN", "NaNa", "1NaN", "{NaN: 1}", "nan"})
    CHECK_ERROR(malformed, "not valid JSON", open_with(wrong));
}

TEST_CASE("safetensors files give their metadata, and may start with white space") {
  const auto file = [](const std::string& header) {
    return static_cast<char>(header.size()) + std::string(7, '\0') + header;
  };
  using Metadata = std::vector<std::pair<std::string, std::string>>;
  const auto metadata_of = [](const pytorch::Checkpoint& checkpoint) {
    return Metadata(checkpoint.metadata().begin(), checkpoint.metadata().end());
  };
  const std::string first = file(" \n\t{ \"__metadata__\": {\"b\": \"1\"}} ");
  CHECK(metadata_of(open_bytes(first)) == Metadata{{"b", "1"}});
  CHECK(metadata_of(open_served({{"m-1-of-2.safetensors", first},
                                 {"m-2-of-2.safetensors", file(R"({"__metadata__": {"b": "2", "a": "3"}})")}})) ==
        Metadata{{"a", "3"}, {"b", "1"}});
}

}  // namespace
}  // namespace brine::test
