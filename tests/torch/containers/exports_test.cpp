#include <brine/internal/examine.hpp>
#include <brine/pytorch/classes.hpp>

#include "forms.hpp"

namespace brine::test {
namespace {

TEST_CASE("exported programs and packages give the tensors that PyTorch reads") {
  const std::string file = GENERATE("exported-2.14.pt2", "exported-2.8.pt2", "exported-2.5.pt2", "two-models.pt2",
                                    "inductor.pt2", "package-one.pt", "package-traced.pt", "package-several.pt");
  CAPTURE(file);
  const std::string expected = read_file(form(file + ".txt"));
  const pytorch::Checkpoint checkpoint = pytorch::open(form(file));
  CHECK(checkpoint.format() == (file.ends_with(".pt2") ? Format::exported_program : Format::torch_package));
  check_listing(checkpoint, expected);
  CHECK(checkpoint.verify() > 0);

  RemoteFile remote(read_file(form(file)));
  check_listing(pytorch::open(remote.source()), expected);
  check_listing(open_served(members_of_zip(form(file))), expected);
  check_listing(detail::open_to_examine(Source::file(form(file))), expected);
}

TEST_CASE("AOTInductor's weights are found in its library, behind it and beside it") {
  const std::string file = GENERATE("inductor-library.pt2", "inductor-appended.pt2", "inductor-blob.pt2");
  CAPTURE(file);
  const pytorch::Checkpoint checkpoint = pytorch::open(form(file));
  check_listing(checkpoint, read_file(form("inductor-compiled.txt")));
  CHECK(checkpoint.state_dict().hidden() == 1);
  CHECK(has_note(checkpoint, "some may be absent"));

  // A table that does not fit the bytes gives no weights rather than wrong ones.
  Members members = members_of_zip(form(file));
  for (auto& [name, content] : members) {
    if (name.ends_with("wrapper.cpp")) content = replaced(content, "data_size = 64", "data_size = 32");
  }
  CHECK_ERROR(unsupported, "without weights", open_bytes(zip_of(members)));
}

TEST_CASE("an exported program keeps its constants hidden, and its weights tied") {
  const pytorch::Checkpoint checkpoint = pytorch::open(form(GENERATE("exported-2.14.pt2", "exported-2.8.pt2")));
  CHECK(checkpoint.notes().empty());
  const pytorch::StateDict weights = checkpoint.state_dict();
  CHECK(weights.hidden() == 1);
  CHECK(checkpoint.state_dict(pytorch::Listing::all).contains("constants.scratch"));
  CHECK(weights.at("fc.weight").storage()->identity() == weights.at("tied.weight").storage()->identity());
  CHECK(weights.at("fc.weight").is_parameter());
  CHECK_FALSE(weights.at("grid").is_parameter());
}

TEST_CASE("opening an exported program reads none of its weights") {
  const std::string large(1U << 20U, 'x');
  RemoteFile remote(
      zip_of(with(members_of_zip(form("exported-2.14.pt2")), {{"exported-2.14/data/weights/weight_0", large}})));
  CHECK(pytorch::open(remote.source()).state_dict().size() == 7);
  CHECK(remote.bytes_read < large.size() / 4);
}

TEST_CASE("an exported tensor subclass lists the tensors inside it") {
  const pytorch::StateDict weights = pytorch::open(form("subclass.pt2")).state_dict();
  CHECK(weights.at("weight.b").to_vector<float>() == std::vector<float>{4, 5, 6, 4, 5, 6});

  const pytorch::Checkpoint damaged = open_bytes(
      zip_of(with(members_of_zip(form("subclass.pt2")), {{"subclass/data/weights/weight_0", "\x80\2\xFF"}})));
  CHECK(has_note(damaged, "was not read"));
  CHECK(damaged.state_dict().at("weight").why_unreadable());
  CHECK(damaged.state_dict().at("bias").to_vector<float>() == weights.at("bias").to_vector<float>());
  CHECK_ERROR(malformed, "tensor 'weight'", damaged.verify());
}

TEST_CASE("an exported weight that has no bytes is not zeros") {
  const pytorch::Tensor weight = pytorch::open(form("meta.pt2")).state_dict().at("weight");
  CHECK(weight.is_meta());
  CHECK(std::ranges::equal(weight.shape(), std::array{2, 3}));
}

TEST_CASE("an exported program's table is checked") {
  const Members members = members_of_zip(form("exported-2.14.pt2"));
  const std::string table = "exported-2.14/data/weights/model_weights_config.json";
  const auto open_edited = [&](std::string_view from, std::string_view to) {
    const std::string text = std::ranges::find(members, table, &Members::value_type::first)->second;
    return open_bytes(zip_of(with(members, {{table, replaced(text, from, to)}})));
  };
  CHECK_ERROR(malformed, "no member", open_bytes(zip_of(without(members, "weight_0"))));
  CHECK_ERROR(malformed, "inside its folder", open_edited("weight_0", "../../version"));
  CHECK_ERROR(malformed, "storage",
              open_edited(R"("storage_offset": {"as_int": 0})", R"("storage_offset": {"as_int": 99})"));
  CHECK_ERROR(unsupported, "version '1'", open_bytes(zip_of(with(members, {{"exported-2.14/archive_version", "1"}}))));
  const pytorch::StateDict odd = open_edited(R"("dtype": 7)", R"("dtype": 99)").state_dict();
  CHECK(std::ranges::count_if(odd, [](const auto& named) { return named.tensor.why_unreadable().has_value(); }) == 1);
}

TEST_CASE("what an archive of one model holds beside it is told") {
  CHECK(has_note(pytorch::open(form("two-models.pt2")), "'extra/labels.txt'"));
  CHECK(has_note(pytorch::open(form("package-one.pt")), "'config/labels.txt'"));
}

TEST_CASE("the pickles of a package share their storages") {
  const pytorch::Checkpoint package = pytorch::open(form("package-several.pt"));
  CHECK(chars_of(package.root()["config/labels.txt"].as<ByteSpan>()) == "cat dog");
  const pytorch::StateDict weights = package.state_dict();
  for (const char* name : {"models/head.weight", "models/script.pkl.weight"}) {
    CHECK(weights.at(name).storage()->identity() == weights.at("models/whole.pkl.0.weight").storage()->identity());
  }
}

TEST_CASE("a packaged pickle whose name is not UTF-8 gets a key of bytes") {
  Members members = members_of_zip(form("package-several.pt"));
  std::ranges::find(members, "package-several/models/head", &Members::value_type::first)->first += "\xE9";
  const pytorch::Checkpoint package = open_bytes(zip_of(members));
  const auto is_bytes = [](Entry entry) { return entry.key.kind() == Kind::bytes; };
  CHECK(std::ranges::count_if(package.root().as<Entries>(), is_bytes) == 1);
  CHECK(package.state_dict().size() == pytorch::open(form("package-several.pt")).state_dict().size());
}

TEST_CASE("TorchScript may have enums, strings that are not UTF-8, and meta tensors") {
  const pytorch::Checkpoint script = pytorch::open(form("script-odd.pt"));
  CHECK(script.root().attr("mode").as<Object>().args()[0] == "exact");
  CHECK(script.root().attr("level").as<Object>().args()[0] == 2);
  CHECK(chars_of(script.root().attr("text").as<ByteSpan>()) == "\xFF\xFE");
  CHECK(script.state_dict().at("later").is_meta());
  CHECK(script.state_dict().at("weight").to_vector<float>() == std::vector{1.5F, -2.0F});
}

}  // namespace
}  // namespace brine::test
