#include <brine/dump.hpp>
#include <brine/internal/zip.hpp>
#include <brine/pytorch/convert_file.hpp>

#include <set>

#include "support/catch.hpp"
#include "support/content.hpp"
#include "support/fixtures.hpp"

namespace brine::test {
namespace {

std::optional<std::string> content_unless_refused(const Source& source) {
  try {
    return content_of(pytorch::open(source));
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// Whether a fixture is meant to open from its bytes alone. Those that only say what to expect are not.
bool should_open(const std::filesystem::path& file) {
  static const std::string listed = read_file(fixture("refused.txt"));
  static const std::set<std::filesystem::path> descriptions{".csv", ".json", ".jsonl", ".tsv", ".txt"};
  const auto is_listed = [](const std::filesystem::path& path) {
    return listed.find("\n" + path.generic_string() + "\n") != std::string::npos;
  };
  const std::filesystem::path name = file.lexically_relative(fixture(""));
  return !descriptions.contains(file.extension()) && !is_listed(name) && !is_listed(name.parent_path() / "");
}

/// Fails the test unless the fixture opens exactly if it should.
std::optional<std::string> content_of_fixture(const std::filesystem::path& file, const Buffer& bytes) {
  std::optional<std::string> content;
  try {
    content = content_of(pytorch::open(bytes));
  } catch (const Error& error) {
    const bool is_left_out = !BRINE_WITH_LIBARCHIVE && error.message().find("libarchive") != std::string::npos;
    if (should_open(file) && !is_left_out) FAIL_CHECK(file << " is not in refused.txt, but gives: " << error.what());
  }
  if (content && !should_open(file)) FAIL_CHECK(file << " opens; take it out of refused.txt");
  return content;
}

/// Cuts each fixture that opens by itself at about `cuts` places.
void truncate_fixtures(std::size_t cuts) {
  std::size_t files = 0;
  for (const std::filesystem::path& file : files_under(fixture(""))) {
    // These take long to unpack, and have tests of their own.
    if (file.stem() == "zeros" || (file.stem() == "rows" && file.parent_path().filename() == "streams")) continue;
    const Buffer bytes = read_file(file);
    const std::optional<std::string> whole = content_of_fixture(file, bytes);
    if (!whole || file.extension() == ".distcp") continue;  // each part of a .distcp is a whole checkpoint
    ++files;
    for (std::size_t missing = 1; missing <= bytes.size(); missing += 1 + bytes.size() / cuts) {
      const std::optional<std::string> cut =
          content_unless_refused(Buffer::copy(bytes.bytes().first(bytes.size() - missing)));
      if (cut && cut != whole) FAIL_CHECK(file << " reads differently without its last " << missing << " bytes");
    }
  }
  CHECK(files > 100);
}

TEST_CASE("a truncated fixture is an error or an intact result") { truncate_fixtures(6); }

TEST_CASE("every truncation of every fixture is an error or an intact result", "[.exhaustive]") {
  truncate_fixtures(SIZE_MAX);
}

TEST_CASE("a flipped bit in any zip member fails the check, and never reaches a converted file") {
  const std::string name = GENERATE("containers/zip.pt", "containers/desktop.zip", "containers/script.pt",
                                    "containers/model-json.pt", "tensors/quantized.pt", "files/stored.npz");
  const std::string bytes = read_file(fixture(name));
  const ScratchFolder folder;
  const std::filesystem::path output = folder / GENERATE("out.pt", "out.safetensors");
  const auto converted = [&](const std::string& input) -> std::optional<std::string> {
    try {
      pytorch::convert_file(Source(Buffer(input)), output, {.save = {.dtype = DType::float32}});
      return read_file(output);
    } catch (const Error&) {
      return std::nullopt;
    }
  };
  const std::optional<std::string> intact = converted(bytes);
  REQUIRE(intact);

  const detail::ZipArchive zip(Buffer(bytes), {});
  for (const detail::ZipMember& member : zip.members()) {
    if (!member.has_crc()) continue;
    CAPTURE(name, member.name, output.extension());
    std::string damaged = bytes;
    damaged[zip.content_offset(member) + member.packed_size / 2] ^= 1;
    CHECK_THROWS_AS(pytorch::open(Buffer(damaged)).verify(), Error);
    CHECK(converted(damaged).value_or(*intact) == *intact);
  }
}

/// Fails each call of a callback in turn; `action` calls `fail_in_turn` from it.
void fail_each_call(const std::function<void(const std::function<void()>& fail_in_turn)>& action) {
  std::size_t calls = 0;
  action([&] { ++calls; });
  REQUIRE(calls > 0);
  for (std::size_t failing = 0; failing < calls; ++failing) {
    CAPTURE(failing);
    std::size_t call = 0;
    CHECK_ERROR(io, "the device is gone", action([&] {
                  if (call++ == failing) throw Error(ErrorCode::io, "the device is gone");
                }));
  }
}

TEST_CASE("a source that fails at any read fails the load") {
  std::vector<std::string> names{"zip.pt",     "desktop.zip",         "zip.pt.gz",
                                 "legacy2.pt", "weights.safetensors", "plain.pkl"};
  if (BRINE_WITH_LIBARCHIVE) names.emplace_back("tar.pt");
  const std::string name = GENERATE_COPY(from_range(names));
  CAPTURE(name);
  const std::string bytes = read_file(fixture("containers/" + name));
  fail_each_call([&](const std::function<void()>& fail_in_turn) {
    content_of(pytorch::open(Source(bytes.size(), [&](std::uint64_t offset, std::span<std::byte> out) {
      fail_in_turn();
      std::ranges::copy(bytes_of(bytes).subspan(offset, out.size()), out.begin());
    })));
  });
}

TEST_CASE("a writer that fails at any write fails the save") {
  const pytorch::Checkpoint checkpoint = pytorch::open(fixture("containers/zip.pt"));
  fail_each_call([&](const std::function<void()>& fail_in_turn) {
    const Writer output = [&](ByteSpan) { fail_in_turn(); };
    pytorch::save(checkpoint.state_dict(), output);
    pytorch::save_safetensors(checkpoint.state_dict(), output);
    dump(checkpoint.root(), output);
    to_json(checkpoint.root(), output);
  });
}

}  // namespace
}  // namespace brine::test
