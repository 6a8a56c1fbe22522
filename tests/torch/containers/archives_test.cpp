#include <brine/internal/examine.hpp>

#include "forms.hpp"

namespace brine::test {
namespace {

constexpr const char* calls_system = "\x80\2cposix\nsystem\n.";

bool names_system(const pytorch::Checkpoint& checkpoint) {
  return std::ranges::any_of(checkpoint.globals(), [](Global global) { return global.name() == "system"; });
}

TEST_CASE("an archive of several files is a dict of them") {
  const std::string archive =
      zip_of({{"data", "{}"},
              {"policy.pth", read_file(container("zip.pt"))},
              {"old/legacy.pt", read_file(container("legacy2.pt"))},
              {"a.pt", read_file(container("script.pt"))},
              {"b.pt", read_file(container("script.pt"))},
              {"inner.zip", zip_of({{"w.safetensors", read_file(container("weights.safetensors"))}, {"n", "I1\n."}})}});
  RemoteFile remote(archive);
  const pytorch::Checkpoint checkpoint = GENERATE(true, false) ? open_bytes(archive) : pytorch::open(remote.source());
  CHECK(checkpoint.format() == Format::archive);
  CHECK(checkpoint.notes().empty());
  CHECK(chars_of(checkpoint.root()["data"].as<ByteSpan>()) == "{}");
  check_listing(checkpoint, prefixed("policy.pth.", expected_listing("weights")) +
                                prefixed("old/legacy.pt.", expected_listing("weights")) +
                                prefixed("a.pt.", expected_listing("script")) +
                                prefixed("b.pt.", expected_listing("script")) +
                                prefixed("inner.zip.w.safetensors.", expected_listing("safetensors")));
  const pytorch::Position position = checkpoint.state_dict().at("policy.pth.half").position().value();
  CHECK(archive.substr(position.offset, 4) == std::string("\xC0\x3F\x00\xC0", 4));
  CHECK_NOTHROW(checkpoint.verify());
}

#if BRINE_WITH_LIBARCHIVE
TEST_CASE("so is a compressed tar") {
  const pytorch::Checkpoint nemo = pytorch::open(form("model.nemo"));
  check_listing(nemo, read_file(form("model.nemo.txt")));
  CHECK(chars_of(nemo.root()["model_config.yaml"].as<ByteSpan>()) == "size: 3\n");
}
#endif

TEST_CASE("opening an archive reads none of its stored tensors") {
  const std::string large(1U << 20U, '\n');
  const std::string header =
      fmt::format(R"({{"t": {{"dtype": "U8", "shape": [{0}], "data_offsets": [0, {0}]}}}})", large.size());
  RemoteFile remote(
      zip_of({{"a", static_cast<char>(header.size()) + std::string(7, '\0') + header + large}, {"b", "text"}}));
  CHECK(pytorch::open(remote.source()).state_dict().at("a.t").size_bytes() == large.size());
  CHECK(remote.bytes_read < large.size() / 4);
}

TEST_CASE("a damaged member does not block the rest, but a refused one does") {
  const std::string good = read_file(container("zip.pt"));
  const std::string archive = zip_of({{"cut.pt", good.substr(0, good.size() / 2)}, {"good.pt", good}});
  const pytorch::Checkpoint checkpoint = open_bytes(archive);
  check_listing(checkpoint, prefixed("good.pt.", expected_listing("weights")));
  CHECK(has_note(checkpoint, "cut.pt"));
  CHECK_ERROR(truncated, "cut.pt", checkpoint.verify());
  CHECK_ERROR(truncated, "cut.pt", detail::open_to_examine(Buffer(std::string(archive))));
  CHECK_ERROR(refused, "system", open_bytes(zip_of({{"a.pkl", calls_system}, {"good.pt", good}}), {.strict = true}));
}

TEST_CASE("members that belong together are joined") {
  const Members shards = with(members_under(container("shards"), "model/"), {{"model/config.json", "{}"}});
  const pytorch::Checkpoint alone = open_bytes(zip_of(shards));
  CHECK(alone.format() == Format::shards);
  CHECK(std::ranges::equal(alone.wrappers(), std::array{Format::zip}));
  CHECK(listing_of(alone) == expected_listing("weights"));
  CHECK(has_note(alone, "not 'model/config.json'"));

  const Members both = with(shards, members_under(container("distributed"), "weights/"));
  const std::string others = prefixed("weights.", expected_listing("distributed"));
  check_listing(open_bytes(zip_of(both)), prefixed("model.", expected_listing("weights")) + others);

  const pytorch::Checkpoint lacking = open_bytes(zip_of(without(both, "2-of-2.bin")));
  CHECK(has_note(lacking, "were not joined"));
  CHECK(lacking.root().find("model/pytorch_model-1-of-2.bin"));
  check_listing(open_bytes(zip_of(with(members_of_zip(container("zip.pt")), members_of_zip(container("script.pt"))))),
                prefixed("zip.", expected_listing("weights")) + prefixed("script.", expected_listing("script")));
}

TEST_CASE("an index in an archive cannot climb out of its folder") {
  const Members members{{"m/model.index.json", R"({"weight_map": {"grid": "../a.pt"}})"},
                        {"a.pt", read_file(container("zip.pt"))}};
  check_listing(open_bytes(zip_of(members)), prefixed("a.pt.", expected_listing("weights")));
}

TEST_CASE("checkpoints inside checkpoints end at the nesting limit") {
  std::string inner = read_file(container("zip.pt"));
  for (int level = 0; level < 8; ++level) {
    inner = zip_of({{"serialized_exported_program.json", "{}"}, {"serialized_state_dict.pt", inner}});
  }
  CHECK_ERROR(over_limit, "'nesting'", open_bytes(inner));
}

TEST_CASE("a checkpoint that was appended is told of, and can be opened") {
  const std::string first = GENERATE("zip.pt", "legacy2.pt", "plain.pkl");
  const std::string second = GENERATE("script.pt", "legacy-views.pt");
  CAPTURE(first, second);
  const pytorch::Checkpoint checkpoint = open_bytes(read_file(container(first)) + read_file(container(second)));
  CHECK(listing_of(checkpoint) == expected_listing("weights"));
  CHECK(checkpoint.notes().size() == 1);
  CHECK(checkpoint.trailing_bytes() == std::filesystem::file_size(container(second)));
  CHECK(listing_of(pytorch::open(checkpoint.rest())) == expected_listing(second == "script.pt" ? "script" : "views"));
}

TEST_CASE("a checkpoint may be called __MACOSX") {
  Members members = members_of_zip(container("zip.pt"));
  for (auto& [name, content] : members) name = replaced(name, "zip/", "__MACOSX/");
  CHECK(listing_of(open_bytes(zip_of(members))) == expected_listing("weights"));
}

TEST_CASE("examining finds the pickles that opening has no use for") {
  const auto beside = [](const std::filesystem::path& file, const std::string& name, const std::string& content) {
    Members members = members_of_zip(file);
    const std::string root = members.front().first.substr(0, members.front().first.find('/') + 1);
    return zip_of(with(members, {{root + name, content}}));
  };
  const std::string saved = edited_zip("zip.pt", "zip/data.pkl", calls_system);
  const std::string plain = read_file(container("plain.pkl"));
  const std::string file =
      GENERATE_COPY(beside(container("zip.pt"), "extra/notes", calls_system),
                    beside(container("mobile.ptl"), "bytecode.pkl", calls_system),
                    beside(container("script.pt"), "code/__torch__.py.debug_pkl", calls_system),
                    beside(container("model-json.pt"), "more.pkl", calls_system),
                    beside(form("exported-2.14.pt2"), "data/sample_inputs/model.pt", saved),
                    beside(form("package-one.pt"), "more/a.pt", saved),
                    zip_of(with(members_under(container("shards")), {{"args", calls_system}})),
                    plain + plain + calls_system, read_file(container("legacy2.pt")) + saved,
                    read_file(container("zip.pt")) + saved, zip_of({{"a", "text"}, {"b.pkl", plain + calls_system}}));
  CHECK_FALSE(names_system(open_bytes(file)));
  CHECK(names_system(detail::open_to_examine(Buffer(std::string(file)))));
}

TEST_CASE("a subfolder whose name is not UTF-8 gets a key of bytes") {
  const std::string model = read_file(container("zip.pt"));
  const pytorch::Checkpoint checkpoint =
      pytorch::open(served({{"caf\xE9/model.pt", model}, {"plain/model.pt", model}}));
  const auto is_bytes = [](Entry entry) { return entry.key.kind() == Kind::bytes; };
  CHECK(std::ranges::count_if(checkpoint.root().as<Entries>(), is_bytes) == 1);
  CHECK(checkpoint.state_dict().size() == 2 * open_bytes(model).state_dict().size());
}

TEST_CASE("examining says what it left out") {
  CHECK(has_note(detail::open_to_examine(Source::file(container("mobile.ptl"))), "code was not examined: 'code/"));
  CHECK(has_note(detail::open_to_examine(Buffer(read_file(container("legacy2.pt")) + "\xFF\xFF")),
                 "2 bytes after the end"));
  CHECK(notes_of(detail::open_to_examine(Source::file(container("zip.pt")), {.strict = true})).empty());
}

}  // namespace
}  // namespace brine::test
