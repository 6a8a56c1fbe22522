#include "listing.hpp"

#ifndef _WIN32
#include <sys/resource.h>
#endif

namespace brine::test {
namespace {

namespace fs = std::filesystem;

/// A folder with an index of this weight map, and zip.pt as the shard "a".
pytorch::Checkpoint open_index(const ScratchFolder& folder, const std::string& weight_map,
                               FileAccess access = FileAccess::map) {
  if (!fs::exists(folder / "a")) fs::copy_file(container("zip.pt"), folder / "a");
  write_file(folder / "model.index.json", R"({"weight_map": {)" + weight_map + "}}");
  return pytorch::open(folder.path(), {}, access);
}

/// The distributed fixture, with its files passed through `edit`.
template <class Edit>
pytorch::Checkpoint open_distributed(Edit edit) {
  const auto sibling = [&](std::string_view name) -> Source {
    return Buffer(edit(name, read_file(container("distributed") / name)));
  };
  return pytorch::open(sibling(".metadata"), {}, sibling);
}

TEST_CASE("an index may not leave its folder") {
  const ScratchFolder folder;
  for (const std::string name :
       {"../a", "x/../../a", "/a", R"(..\\a)", R"(\\\\host\\a)", "C:a", "./C:/a", "", R"(a\u0000b)"}) {
    CAPTURE(name);
    CHECK_ERROR(malformed, "no file inside its folder", open_index(folder, R"("grid": ")" + name + '"'));
  }
}

TEST_CASE("a shard is opened once, however it is spelled") {
  const ScratchFolder folder;
  const pytorch::StateDict weights = open_index(folder, R"("column": "a", "grid": ".//a")").state_dict();
  CHECK(weights.begin()->name == "column");
  CHECK(weights.at("grid").storage()->identity() == weights.at("column").storage()->identity());
  CHECK(weights.size() == 2);
  CHECK(weights.hidden() == 3);
}

TEST_CASE("a tensor that two shards hold is not lost") {
  const ScratchFolder folder;
  fs::copy_file(container("zip.pt"), folder / "b");
  const pytorch::Checkpoint checkpoint = open_index(folder, R"("column": "a", "grid": "b")");
  CHECK(checkpoint.state_dict().hidden() == 8);
  const pytorch::StateDict all = checkpoint.state_dict(pytorch::Listing::all);
  CHECK((all.contains("unlisted.column") && all.contains("unlisted.half") && all.contains("unlisted.b.half")));
}

TEST_CASE("a distributed checkpoint's .metadata is not taken for the checkpoint") {
  CHECK_ERROR(unsupported, "open it by its path",
              pytorch::open(Buffer(read_file(container("distributed") / ".metadata"))));
}

TEST_CASE("an unknown dtype in a distributed checkpoint blocks no other tensor") {
  const pytorch::StateDict tensors = open_distributed([](std::string_view name, const std::string& bytes) {
                                       return name == ".metadata" ? replaced(bytes, "float32", "float33") : bytes;
                                     }).state_dict();
  CHECK(tensors.size() == pytorch::open(container("distributed")).state_dict().size());
  CHECK(std::ranges::any_of(tensors, [](const auto& named) { return named.tensor.dtype_name() == "float33"; }));
  CHECK(std::ranges::any_of(tensors, [](const auto& named) { return !named.tensor.why_unreadable(); }));
}

TEST_CASE("faults in shards name the file") {
  const ScratchFolder folder;
  write_file(folder / "pointer", "version https://git-lfs.github.com/spec/v1\n");
  write_file(folder / "number", "I1\n.");
  CHECK_ERROR(io, "absent", open_index(folder, R"("grid": "absent")"));
  CHECK_ERROR(malformed, "tensor 'bias', file 'a'", open_index(folder, R"("bias": "a")"));
  CHECK_ERROR(unsupported, "git lfs pull' (file 'pointer')", open_index(folder, R"("grid": "pointer")"));
  CHECK_ERROR(malformed, "should be a dict", open_index(folder, R"("grid": "number")"));
  CHECK_ERROR(malformed, "another index", open_index(folder, R"("grid": "model.index.json")"));
  CHECK_ERROR(malformed, "the index of the shards", open_index(folder, R"("grid": 1)"));
}

TEST_CASE("a folder that is no checkpoint says so") {
  const ScratchFolder folder;
  CHECK_ERROR(unsupported, "no checkpoint", pytorch::open(folder.path()));
  write_file(folder / "config.json", "{}");
  CHECK_ERROR(unsupported, "no checkpoint", pytorch::open(folder.path()));
  fs::copy_file(container("zip.pt"), folder / "pytorch_model.bin");
  CHECK(listing_of(pytorch::open(folder.path())) == expected_listing("weights"));
}

TEST_CASE("an index in memory reaches its shards through the application") {
  const auto fetch_file = [](std::string_view name) { return Buffer(read_file(container("shards") / name)); };
  const Buffer index = fetch_file("pytorch_model.bin.index.json");
  CHECK_ERROR(unsupported, "open it by its path", pytorch::open(index));
  const auto sharded = brine::pytorch::open(index, {}, [&](std::string_view name) { return fetch_file(name); });
  CHECK(listing_of(sharded) == expected_listing("weights"));
}

TEST_CASE("faults in a distributed checkpoint name the file") {
  CHECK(listing_of(open_distributed([](std::string_view, std::string bytes) { return bytes; })) ==
        expected_listing("distributed"));
  CHECK_ERROR(truncated, "file '__0_0.distcp'", open_distributed([](std::string_view name, std::string bytes) {
                if (name != ".metadata") bytes.pop_back();
                return bytes;
              }));
  const pytorch::Checkpoint flipped = open_distributed([](std::string_view name, const std::string& bytes) {
    return name == ".metadata" ? bytes : replaced(bytes, std::string("\xC0\x3F\0\xC0", 4), "abcd");
  });
  CHECK_ERROR(checksum, "file '__0_0.distcp'", flipped.verify());
  CHECK_ERROR(malformed, "inside its folder", open_distributed([](std::string_view, const std::string& bytes) {
                return replaced(bytes, "__0_0.distcp", "../_0.distcp");
              }));
}

#ifndef _WIN32
TEST_CASE("shards may be links that lead anywhere, as in the Hugging Face cache") {
  const ScratchFolder folder;
  for (const fs::directory_entry& file : fs::directory_iterator(container("shards"))) {
    fs::create_symlink(file.path(), folder / file.path().filename());
  }
  CHECK(listing_of(pytorch::open(folder.path())) == expected_listing("weights"));
}

TEST_CASE("more shards than there are descriptors") {
  const ScratchFolder folder;
  const std::string shard = read_file(container("legacy2.pt"));
  std::string weight_map;
  for (int i = 1000; i < 1200; ++i) {
    write_file(folder / std::to_string(i), replaced(shard, "half", std::to_string(i)));
    weight_map += fmt::format(R"({0}"{1}": "{1}")", weight_map.empty() ? "" : ",", i);
  }

  struct FewDescriptors {
    FewDescriptors() {
      getrlimit(RLIMIT_NOFILE, &before);
      const rlimit few{64, before.rlim_max};
      setrlimit(RLIMIT_NOFILE, &few);
    }
    ~FewDescriptors() { setrlimit(RLIMIT_NOFILE, &before); }
    rlimit before{};
  } const limit;
  const pytorch::StateDict weights =
      open_index(folder, weight_map, GENERATE(FileAccess::map, FileAccess::read)).state_dict();
  CHECK(std::ranges::count_if(weights, [](const pytorch::NamedTensor& named) {
          return named.tensor.to_vector<float>() == std::vector{1.5F, -2.0F};
        }) == 200);
}
#endif

}  // namespace
}  // namespace brine::test
