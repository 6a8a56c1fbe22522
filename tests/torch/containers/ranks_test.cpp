#include "forms.hpp"

namespace brine::test {
namespace {

TEST_CASE("the files of all ranks give the tensors that PyTorch gathers") {
  const std::string name =
      GENERATE("ranks", "ranks-2.5", "ranks-2.10", "ranks-sharded", "metadata-per-rank", "safetensors-per-rank");
  CAPTURE(name);
  const std::string expected = read_file(form(name + ".txt"));
  const pytorch::Checkpoint checkpoint = pytorch::open(form(name));
  CHECK(checkpoint.format() == (name.starts_with("ranks") ? Format::ranks : Format::distributed));
  check_listing(checkpoint, expected);
  CHECK_NOTHROW(checkpoint.verify());
  check_listing(open_served(members_under(form(name))), expected);
  check_listing(open_bytes(zip_of(members_under(form(name), "step/"))), expected);
}

TEST_CASE("a missing rank is an error") {
  const auto open_without = [](const char* name, const char* part) {
    return open_served(without(members_under(form(name)), part));
  };
  for (const char* rank : {"rank_0", "rank_2", "rank_3"})
    CHECK_ERROR(malformed, "a rank is missing", open_without("ranks", rank));
  CHECK_ERROR(malformed, "a rank is missing", open_without("ranks-sharded", "rank-3"));
  CHECK_ERROR(malformed, "a rank is missing", open_without("metadata-per-rank", "__1"));
  CHECK_ERROR(malformed, "a rank is missing", open_without("metadata-per-rank", "__3.metadata"));
  CHECK_ERROR(malformed, "leave a gap", open_without("metadata-per-rank", "__3"));
  CHECK_ERROR(malformed, "a rank is missing", open_without("safetensors-per-rank", "shard-00002"));
  CHECK_ERROR(malformed, "shards are missing", open_without("safetensors-per-rank", "model-00002"));
  CHECK_ERROR(malformed, "leave a gap", open_without("safetensors-per-rank", "shard-00002-model-00001"));

  // With nothing in the names to go by, the mesh tells.
  Members renamed = members_under(form("ranks"));
  for (std::size_t rank = 0; rank < renamed.size(); ++rank) renamed[rank].first = fmt::format("part{}.pt", rank);
  check_listing(open_served(renamed), read_file(form("ranks.txt")));
  CHECK_ERROR(malformed, "has 4 ranks, and 3 of them", open_served(without(renamed, "part3")));
}

TEST_CASE("a partial placement is an error") {
  CHECK_ERROR(unsupported, "'Partial', so each rank holds only a partial result", pytorch::open(form("ranks-partial")));
}

TEST_CASE("what the ranks did not all save alike is kept for each") {
  const pytorch::Checkpoint checkpoint = pytorch::open(form("ranks"));
  CHECK(checkpoint.root()["step"] == 7);
  CHECK(checkpoint.root()["rank"]["rank_2"] == 2);
  CHECK(has_note(checkpoint, "'seed' and 'rank'"));
}

TEST_CASE("any rank's .metadata opens the whole, even where files cannot be listed") {
  const std::string expected = read_file(form("metadata-per-rank.txt"));
  check_listing(pytorch::open(form("metadata-per-rank") / "__2.metadata"), expected);
  const Folder::Open fetch = opener_of(members_under(form("metadata-per-rank")));
  check_listing(pytorch::open(fetch("__1.metadata"), {}, fetch), expected);
  check_listing(pytorch::open(Folder(fetch), "__3.metadata"), expected);
}

TEST_CASE("one rank's safetensors file says that it is a part") {
  for (const char* name :
       {"shard-00001-model-00001-of-00002.safetensors", "shard-00002-model-00001-of-00002.safetensors"}) {
    CHECK(has_note(pytorch::open(form("safetensors-per-rank") / name), "only one rank's part"));
  }
  const pytorch::Checkpoint whole = pytorch::open(form("safetensors-per-rank"));
  CHECK(has_note(whole, "the files of 4 ranks were joined"));
  CHECK(whole.metadata().size() == 1);
}

TEST_CASE("paths reach the values of a distributed checkpoint by their original nesting") {
  const pytorch::Checkpoint checkpoint = pytorch::open(form("metadata-per-rank"));
  CHECK(checkpoint.root()["optim.groups.1.lr"] == 0.25);
  CHECK(checkpoint.nested_root()["optim"]["groups"][1]["lr"] == 0.25);
  CHECK(checkpoint.nested_root()["model"]["rows"].is(checkpoint.root()["model.rows"]));
  CHECK(checkpoint.at("optim.groups[0].lr").value == 0.5);
  CHECK(checkpoint.at("model").value.size() == 2);
  CHECK_ERROR(not_found, "absent", checkpoint.at("model.absent"));
}

}  // namespace
}  // namespace brine::test
