#include <brine/pytorch/classes.hpp>

#include <thread>

#include "listing.hpp"

namespace brine::test {
namespace {

struct Sample {
  std::string file;
  Format format;
  std::string listing;
};

std::vector<Sample> samples() {
  std::vector<Sample> all{
      {"zip.pt", Format::pytorch_zip, "weights"},
      {"zip.pt.gz", Format::pytorch_zip, "weights"},
      {"zip.pt.zip", Format::pytorch_zip, "weights"},
      {"desktop.zip", Format::pytorch_zip, "weights"},
      {"rootless.zip", Format::pytorch_zip, "weights"},
      {"big-endian.pt", Format::pytorch_zip, "weights"},
      {"no-crc.pt", Format::pytorch_zip, "weights"},
      {"legacy1.pt", Format::pytorch_legacy, "weights"},
      {"legacy2.pt", Format::pytorch_legacy, "weights"},
      {"legacy4.pt", Format::pytorch_legacy, "weights"},
      {"legacy-views.pt", Format::pytorch_legacy, "views"},
      {"plain.pkl", Format::pickle, "weights"},
      {"script.pt", Format::torchscript, "script"},
      {"mobile.ptl", Format::torchscript_mobile, "script"},
      {"model-json.pt", Format::torchscript, "model-json"},
      {"weights.safetensors", Format::safetensors, "safetensors"},
      {"shards", Format::shards, "weights"},
      {"shards/pytorch_model.bin.index.json", Format::shards, "weights"},
      {"safetensors-shards", Format::shards, "weights"},
      {"distributed", Format::distributed, "distributed"},
      {"distributed/.metadata", Format::distributed, "distributed"},
  };
  if (BRINE_WITH_LIBARCHIVE) all.push_back({"tar.pt", Format::pytorch_tar, "views"});
  return all;
}

TEST_CASE("every container gives the tensors that PyTorch reads") {
  const Sample sample = GENERATE(from_range(samples()));
  const FileAccess access = GENERATE(FileAccess::map, FileAccess::read);
  CAPTURE(sample.file, access);
  const pytorch::Checkpoint checkpoint = pytorch::open(container(sample.file), {}, access);
  CHECK(checkpoint.format() == sample.format);
  CHECK(listing_of(checkpoint) == expected_listing(sample.listing));
  CHECK(checkpoint.trailing_bytes() == 0);
  CHECK_NOTHROW(checkpoint.verify());
}

TEST_CASE("a position is where the bytes lie") {
  const std::string file = GENERATE("zip.pt", "legacy2.pt", "weights.safetensors", "shards", "distributed");
  CAPTURE(file);
  const pytorch::Tensor half = pytorch::open(container(file)).state_dict().include("half").begin()->tensor;
  const pytorch::Position position = half.position().value();
  CHECK(read_file(position.file).substr(position.offset, 4) == std::string("\xC0\x3F\x00\xC0", 4));  // 1.5, -2
}

TEST_CASE("a NumPy array has a position too") {
  const auto path = fixture("files/grid.npy");
  CHECK(pytorch::open(path).state_dict().at("tensor").position().value().offset == read_file(path).size() - 24);
}

TEST_CASE("bytes that had to be unpacked have no position") {
  const std::string file = GENERATE("zip.pt.gz", "desktop.zip");
  CHECK_FALSE(pytorch::open(container(file)).state_dict().at("grid").position());
}

TEST_CASE("a checkpoint says what was around it, what it names and what follows it") {
  const pytorch::Checkpoint compressed = pytorch::open(container("zip.pt.gz"));
  CHECK(std::ranges::equal(compressed.wrappers(), std::array{Format::gzip}));
  CHECK(pytorch::open(fixture("files/zlib.joblib")).format() == Format::joblib);

  const pytorch::Checkpoint shards = pytorch::open(container("shards"));
  for (const char* name : {"FloatStorage", "BFloat16Storage"}) {  // one is in both shards, one only in the second
    CHECK(std::ranges::count_if(shards.globals(), [&](Global global) { return global.is("torch", name); }) == 1);
  }
  for (const char* file : {"legacy2.pt", "plain.pkl", "weights.safetensors"}) {
    CHECK(open_bytes(read_file(container(file)) + "abc").trailing_bytes() == 3);
  }
}

TEST_CASE("values that are no tensors are in the graph") {
  const pytorch::Checkpoint distributed = pytorch::open(container("distributed"));
  CHECK(distributed.root()["epoch"] == 3);
  const pytorch::Checkpoint safetensors = pytorch::open(container("weights.safetensors"));
  CHECK(safetensors.root()["__metadata__"]["format"] == "pt");
  const pytorch::Checkpoint legacy = pytorch::open(container("legacy-views.pt"));
  CHECK(legacy.root()["layer"].as<Global>().name() == "Linear");
}

TEST_CASE("TorchScript's plain attributes and constants are hidden, not lost") {
  const pytorch::Checkpoint script = pytorch::open(container("script.pt"));
  CHECK(script.state_dict().hidden() == 1);
  CHECK(script.state_dict(pytorch::Listing::all).at("scale").to_vector<float>() == std::vector<float>{2, 2, 2});

  const pytorch::Checkpoint frozen = pytorch::open(container("frozen.pt"));
  CHECK(frozen.state_dict().empty());
  CHECK(frozen.state_dict(pytorch::Listing::all).size() == 4);

  const pytorch::Checkpoint old = pytorch::open(container("model-json-constant.pt"));
  CHECK(old.state_dict().hidden() == 1);
  CHECK(old.state_dict(pytorch::Listing::all).at("constants.0").to_vector<float>() == std::vector<float>{2, 3});
}

TEST_CASE("the application's classes and ids work beside torch's") {
  Registry classes;
  classes.add("geo", "Point", [](Object point) { return point.args()[0].as<int>(); });
  const LoadOptions options{.classes = &classes, .strict = true, .persistent_load = [](Value id, Builder&) {
                              return id.as<std::string>() + "!";
                            }};
  const std::string pickle = "(cgeo\nPoint\n(I7\ntRPkey\n(Vstorage\nctorch\nLongStorage\nV1\nVcpu\nI1\ntQl.";
  const pytorch::Checkpoint checkpoint = open_bytes(edited_zip("zip.pt", "zip/data.pkl", pickle), options);
  CHECK(checkpoint.root()[0].native<int>() == 7);
  CHECK(checkpoint.root()[1].native<std::string>() == "key!");
  CHECK(checkpoint.state_dict().at("2").to_vector<std::int64_t>() == std::vector<std::int64_t>{7});
  CHECK_ERROR(refused, "geo.Point", open_bytes(edited_zip("zip.pt", "zip/data.pkl", pickle), {.strict = true}));
}

TEST_CASE("strict mode accepts what PyTorch's own containers name") {
  const std::string file = GENERATE("zip.pt", "legacy2.pt", "plain.pkl", "shards", "distributed", "model-json.pt");
  CHECK_FALSE(pytorch::open(container(file), {.strict = true}).state_dict().empty());
}

TEST_CASE("the main pickle can be had without loading it") {
  CHECK(chars_of(pytorch::read_pickle(Buffer(edited_zip("zip.pt", "zip/data.pkl", "junk"))).bytes()) == "junk");
  const Document legacy = load(pytorch::read_pickle(Source::file(container("legacy2.pt"))));
  CHECK(legacy.root().size() == 5);
  CHECK_ERROR(unsupported, "safetensors", pytorch::read_pickle(Source::file(container("weights.safetensors"))));
  CHECK_ERROR(unsupported, "HTML", pytorch::read_pickle(Buffer(std::string("<html>"))));
}

TEST_CASE("listing a remote zip takes a handful of reads, and a tensor two more") {
  Members members{{"m/data.pkl", "("}, {"m/version", "3\n"}, {"m/byteorder", "little"}};
  for (int i = 0; i < 500; ++i) {
    members[0].second += fmt::format("(Vstorage\nctorch\nByteStorage\nV{}\nVcpu\nI4000\ntQ", i);
    members.emplace_back(fmt::format("m/data/{}", i), std::string(4000, static_cast<char>(i % 100)));
  }
  members[0].second += "l.";
  RemoteFile remote(zip_of(members));
  const auto size = remote.source().size();
  const auto fetch = [source = remote.source()](std::uint64_t offset, std::span<std::byte> out) {
    source.read_into(offset, out);
  };

  const brine::Source source(size, [&](std::uint64_t offset, std::span<std::byte> out) { fetch(offset, out); });
  const auto weights = brine::pytorch::open(source).state_dict();
  CHECK(weights.size() == 500);
  const std::size_t to_list = remote.reads;
  CHECK(to_list <= 7);
  CHECK(remote.bytes_read < 200'000);
  CHECK(weights.at("342").to_vector<std::uint8_t>() == std::vector<std::uint8_t>(4000, 42));
  CHECK(remote.reads == to_list + 2);
}

TEST_CASE("threads may read one checkpoint") {
  const std::string file = GENERATE("zip.pt", "desktop.zip", "legacy2.pt");
  const pytorch::Checkpoint checkpoint = pytorch::open(container(file), {}, FileAccess::read);
  std::vector<std::string> listings(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(listings.size());
    for (std::string& listing : listings) threads.emplace_back([&] { listing = listing_of(checkpoint); });
  }
  for (const std::string& listing : listings) CHECK(listing == expected_listing("weights"));
}

TEST_CASE("a tensor outlives its checkpoint") {
  const auto path = container("zip.pt");
  const brine::pytorch::Checkpoint checkpoint = brine::pytorch::open(path);
  const brine::pytorch::StateDict weights = checkpoint.state_dict();
  const std::vector<float> column = weights.at("column").to_vector<float>();
  CHECK(column == std::vector<float>{1, 5, 9});

  const pytorch::Tensor grid = pytorch::open(path).state_dict().at("grid");
  CHECK(grid.view<float>()[11] == 11);
  CHECK(grid.storage()->member() == "zip/data/0");
}

}  // namespace
}  // namespace brine::test
