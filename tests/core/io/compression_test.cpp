#include <brine/file.hpp>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace brine::test {
namespace {

bool is_the_saved_value(Value value) {
  const auto squares = value["squares"].as<Items>();
  std::int64_t n = 0;
  for (const Value square : squares) {
    if (square != n * n) return false;
    ++n;
  }
  return n == 100 && value["name"] == "run";
}

std::vector<std::string> compressions() {
  if (!BRINE_WITH_LIBARCHIVE) return {"gzip", "zlib"};
  return {"gzip", "zlib", "bzip2", "xz", "lzma", "zstd", "lz4"};
}

/// Whether damaged bytes are refused, or else give the value unharmed.
bool is_refused_or_intact(std::string bytes) {
  std::optional<Document> document;
  try {
    document = load_file(Buffer(std::move(bytes)));
  } catch (const Error&) {
    return true;
  }
  return is_the_saved_value(document->root());
}

TEST_CASE("each compression is recognized and undone") {
  const std::string name = GENERATE(from_range(compressions()));
  CAPTURE(name);
  const Source source = Source::file(fixture("files/value." + name), GENERATE(FileAccess::map, FileAccess::read));
  CHECK(name_of(detect_format(source).format) == name);
  const Document document = load_file(source);
  CHECK(is_the_saved_value(document.root()));
}

TEST_CASE("streams that follow each other are joined") {
  const std::string name = GENERATE(from_range(compressions()));
  CAPTURE(name);
  if (name == "zlib" || name == "lzma") return;  // these formats have one stream
  const Document document = load_file(fixture("files/two-streams." + name));
  CHECK(is_the_saved_value(document.root()));
}

TEST_CASE("no flipped bit gives a wrong value") {
  std::vector<std::string> files{"value.gzip", "value.zlib", "pandas.zip"};
  if (BRINE_WITH_LIBARCHIVE) {
    files.insert(files.end(), {"value.bzip2", "value.xz", "value.zstd", "value.lz4", "linked-blocks.lz4"});
  }
  for (const std::string& file : files) {
    const std::string bytes = read_file(fixture("files/" + file));
    for (std::size_t at = 0; at < bytes.size(); ++at) {
      std::string damaged = bytes;
      damaged[at] = static_cast<char>(damaged[at] ^ (1 << at % 8));
      CAPTURE(file, at);
      CHECK(is_refused_or_intact(damaged));
    }
  }
}

TEST_CASE("a stream that is cut short is refused, even if only its checksum is missing") {
  const std::string name = GENERATE(from_range(compressions()));
  const std::string bytes = read_file(fixture("files/value." + name));
  for (std::size_t size = 16; size < bytes.size(); ++size) {
    CAPTURE(name, size);
    CHECK_ERROR(truncated, name + " data is truncated", load_file(Buffer(bytes.substr(0, size))));
  }
}

TEST_CASE("a wrong gzip CRC is a checksum error") {
  std::string bytes = read_file(fixture("files/value.gzip"));
  bytes[bytes.size() - 8] ^= 1;
  CHECK_ERROR(checksum, "gzip data is damaged", load_file(Buffer(bytes)));
}

TEST_CASE("a bomb stops at the limit") {
  std::vector<std::string> names = compressions();
  names.emplace_back("zip");
  for (const std::string& name : names) {
    CAPTURE(name);
    const auto path = fixture("files/zeros." + name);
    CHECK_ERROR(over_limit, "'decompressed'", load_file(path, {.limits = {.decompressed = 1'000'000}}));
    const Document document = load_file(path, {.limits = {.decompressed = 2'100'000}});
    CHECK(document.root().as<ByteSpan>().size() == 2'000'000);
  }
  CHECK_ERROR(unsupported, "more than 4 times", load_file(fixture("files/five-layers.zlib")));
}

TEST_CASE("an archive around one file is undone too") {
  const Document document = load_file(fixture("files/pandas.zip"));
  CHECK(is_the_saved_value(document.root()));
  CHECK_ERROR(unsupported, "LZMA", load_file(fixture("files/lzma-member.zip")));
  CHECK_ERROR(empty, "once it is decompressed", load_file(fixture("files/nothing.gzip")));
}

#if BRINE_WITH_LIBARCHIVE
TEST_CASE("a huge dictionary is refused before it is allocated") {
  CHECK_ERROR(over_limit, "'memory'", load_file(fixture("files/huge-dictionary.xz")));
  CHECK_ERROR(over_limit, "'memory'", load_file(fixture("files/huge-dictionary-later.xz")));
  std::string lzma = read_file(fixture("files/value.lzma"));
  lzma[4] = '\x40';
  CHECK_ERROR(over_limit, "'memory'", load_file(Buffer(lzma)));
}

TEST_CASE("bzip2 is charged as work") {
  CHECK_ERROR(over_limit, "'work'", load_file(fixture("files/zeros.bzip2"), {.limits = {.work = 1'000'000}}));
  CHECK_NOTHROW(load_file(fixture("files/zeros.gzip"), {.limits = {.work = 1'000'000}}));
  // Long runs are fast, and so the second half of these 2 MB is free.
  CHECK_NOTHROW(load_file(fixture("files/zeros.bzip2"), {.limits = {.work = 8'000'000}}));
}

TEST_CASE("compression and archives may lie in layers") {
  for (const std::string file : {"value.tar.gz", "bzip2-member.zip"}) {
    const Document document = load_file(fixture("files/" + file));
    CHECK(is_the_saved_value(document.root()));
  }
  CHECK(load_file_with_notes(fixture("files/notes.tar.gz")).format == Format::archive);
  CHECK_ERROR(over_limit, "'memory'", load_file(fixture("files/huge-dictionary-inside.bzip2")));
  CHECK_ERROR(empty, "once it is decompressed", load_file(fixture("files/nothing.xz")));
}

TEST_CASE("a zstd window beyond the memory limit is refused, and not called damage") {
  std::string bytes = read_file(fixture("files/value.zstd"));
  bytes[5] = '\xA0';  // 1 GiB
  CHECK_ERROR(unsupported, "larger window", load_file(Buffer(bytes)));
}
#else
TEST_CASE("without libarchive, its formats say what is missing") {
  CHECK_ERROR(unsupported, "reading xz needs libarchive", load_file(fixture("files/value.xz")));
  CHECK_ERROR(unsupported, "reading tar needs libarchive", load_file(fixture("files/value.tar.gz")));
}
#endif

}  // namespace
}  // namespace brine::test
