#include <brine/file.hpp>
#include <brine/numpy.hpp>

#include <iostream>

#include "support/archives.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace brine::test {
namespace {

std::string_view text_in(Value bytes) { return chars_of(bytes.as<ByteSpan>()); }

bool counts_to_six(Value array) { return numpy::Array(array).to_vector<int>() == std::vector{0, 1, 2, 3, 4, 5}; }

bool is_damage(Value value) { return value.as<Object>().is_a("pickle", "UnpicklingError"); }

TEST_CASE("an archive of several files is a dict of their contents") {
  const std::string name = GENERATE(false, true) && BRINE_WITH_LIBARCHIVE ? "several.tar.gz" : "several.zip";
  const std::filesystem::path path = fixture("streams/" + name);
  const brine::LoadedFile file = brine::load_file_with_notes(path);
  for (const std::string& note : file.notes) std::cerr << note << '\n';
  CHECK(file.notes.empty());
  CHECK(file.format == Format::archive);

  const Value root = file.document.root();
  CHECK(root.size() == 10);
  for (const Value saved :
       {root["value.pkl"], root["old/text-protocol"], root["value.pkl.gz"], root["inner.zip"]["a.pkl"]}) {
    CHECK(saved["name"] == "run");
  }
  CHECK(counts_to_six(root["grid.npy"]));
  CHECK(counts_to_six(root["model"]["grid"]));
  CHECK(text_in(root["version"]) == "2.3.2");
  CHECK(text_in(root["notes.txt"]) == "N.B. some words");
  CHECK(text_in(root["notes.txt.gz"]).starts_with("\x1F\x8B"));
  CHECK(text_in(root["empty"]).empty());
}

TEST_CASE("stored members are not copied") {
  const Buffer zip = zip_of({{"notes", "some words"}, {"grid.npy", read_file(fixture("files/grid.npy"))}});
  const Document document = load_file(zip);
  for (const ByteSpan bytes :
       {document.root()["notes"].as<ByteSpan>(), numpy::Array(document.root()["grid.npy"]).stored_bytes()}) {
    CHECK((bytes.data() > zip.data() && bytes.data() < zip.data() + zip.size()));
  }
}

TEST_CASE("a damaged member does not block the rest, and is told") {
  const std::string pickle = read_file(fixture("files/value.pkl"));
  std::string zip = zip_of({{"cut", pickle.substr(0, 50)},
                            {"flipped.txt", "some words"},
                            {"pointer.pt", "version https://git-lfs.github.com/spec/v1\n"},
                            {"good", pickle}});
  zip[zip.find("some words")] ^= 1;
  const LoadedFile file = load_file_with_notes(Buffer(zip));
  const Value root = file.document.root();
  CHECK(root["good"]["name"] == "run");
  CHECK((is_damage(root["cut"]) && is_damage(root["flipped.txt"]) && is_damage(root["pointer.pt"])));
  REQUIRE(file.damaged.size() == 3);
  check_error(file.damaged[0], ErrorCode::truncated, "member 'cut'");
  check_error(file.damaged[1], ErrorCode::checksum, "member 'flipped.txt'");
  check_error(file.damaged[2], ErrorCode::unsupported, "Git LFS");
  CHECK(file.notes.size() == 3);
}

TEST_CASE("strict mode and the limits hold in every member") {
  for (const std::string pickle : {"cposix\nsystem\n.", "cposix\nsystem\n.\n", "\x80\2cposix\nsystem\n"}) {
    const Buffer zip = zip_of({{"a", "text"}, {"inner", zip_of({{"b", "text"}, {"c", pickle}})}});
    CHECK_ERROR(refused, "member 'inner/c'", load_file(zip, {.strict = true}));
  }
  std::string nested = "text";
  for (int depth = 0; depth < 6; ++depth) nested = zip_of({{"a", "text"}, {"b", nested}});
  CHECK_ERROR(over_limit, "'nesting'", load_file(Buffer(nested)));

  const std::string zeros = read_file(fixture("files/zeros.gzip"));
  CHECK_ERROR(over_limit, "'decompressed'",
              load_file(Buffer(zip_of({{"a", zeros}, {"b", zeros}})), {.limits = {.decompressed = 3'000'000}}));
}

TEST_CASE("a checkpoint in an archive is bytes to load_file, with a note") {
  const std::string checkpoint = read_file(fixture("containers/zip.pt"));
  const LoadedFile file = load_file_with_notes(Buffer(zip_of({{"a", "text"}, {"policy.pth", checkpoint}})));
  CHECK((text_in(file.document.root()["policy.pth"]) == checkpoint));
  REQUIRE(file.notes.size() == 1);
  CHECK(file.notes[0].starts_with("in 'policy.pth', a PyTorch zip checkpoint is kept as bytes"));
}

#if BRINE_WITH_LIBARCHIVE
TEST_CASE("a tar tells of its links, of a cut, and of what follows it") {
  const Source packed = Source::file(fixture("streams/link.tar.gz"));
  CHECK(load_file_with_notes(packed).notes ==
        std::vector<std::string>{"links in the archive were left out: 'latest.pkl'"});

  const std::string tar(chars_of(unpack(packed).read_all().bytes()));
  CHECK(load_file_with_notes(Buffer(tar + tar)).trailing_bytes == tar.size());
  const LoadedFile cut = load_file_with_notes(Buffer(tar.substr(0, tar.find("b.pkl") + 600)));
  CHECK(cut.document.root()["a.pkl"]["name"] == "run");
  CHECK(is_damage(cut.document.root()["b.pkl"]));
  REQUIRE(cut.damaged.size() == 1);
  check_error(cut.damaged[0], ErrorCode::truncated, "member 'b.pkl'");

  const LoadedFile between = load_file_with_notes(Buffer(tar.substr(0, tar.find("b.pkl"))));
  REQUIRE_FALSE(between.notes.empty());
  CHECK(between.notes.back().starts_with("the tar archive has no end mark"));
}
#endif

TEST_CASE("joblib before 0.10 is read with the files beside it") {
  const std::string name = GENERATE(as<std::string>(), "plain.pkl", "compressed.pkl", "large.pkl");
  const auto check_value = [&](Value value) {
    for (const char* key : {"grid", "columns", "matrix"}) CHECK(counts_to_six(value[key]));
    CHECK(numpy::Array(value["matrix"]).subclass().value().name() == "matrix");
    if (name != "large.pkl") CHECK(numpy::Array(value["things"]).objects()[1] == "two");
  };
  const LoadedFile file = load_file_with_notes(fixture("old_joblib/" + name));
  check_value(file.document.root());
  CHECK(file.notes.empty());

  Members members{{"about", "text"}};
  for (const auto& path : files_under(fixture("old_joblib"))) {
    members.emplace_back("run/" + path.filename().string(), read_file(path));
  }
  const LoadedFile archive = load_file_with_notes(Buffer(zip_of(members)));
  check_value(archive.document.root()["run/" + name]);
  CHECK(archive.notes.empty());
}

TEST_CASE("an array of old joblib whose file is missing, or is no array's, is an error") {
  const ScratchFolder folder;
  std::string pickle = read_file(fixture("old_joblib/plain.pkl"));
  write_file(folder / "plain.pkl", pickle);
  CHECK_ERROR(io, "plain.pkl_01.npy", load_file(folder / "plain.pkl"));
  CHECK_ERROR(unsupported, "load it by its path", load_file(Buffer(pickle)));
  write_file(folder / "plain.pkl", pickle.replace(pickle.find("_01.npy"), 7, "/passwd"));
  CHECK_ERROR(malformed, "keeps no array in a file named", load_file(folder / "plain.pkl"));
}

}  // namespace
}  // namespace brine::test
