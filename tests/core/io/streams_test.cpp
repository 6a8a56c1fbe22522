#include <brine/file.hpp>
#include <brine/internal/sources.hpp>
#include <brine/internal/zip.hpp>

#include <algorithm>
#include <random>

#include "support/archives.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace brine::test {
namespace {

constexpr std::uint64_t row_size = 1U << 20U;
constexpr std::uint64_t rows_start = 128;
constexpr std::uint64_t rows_size = rows_start + 40 * row_size;

/// Each row of the array is filled with its number.
bool holds_rows(ByteSpan bytes, std::uint64_t offset) {
  while (!bytes.empty()) {
    const std::uint64_t element = offset - rows_start;
    const std::size_t count = std::min<std::uint64_t>(bytes.size(), row_size - element % row_size);
    if (chars_of(bytes.first(count)) != std::string(count, static_cast<char>(element / row_size))) return false;
    bytes = bytes.subspan(count);
    offset += count;
  }
  return true;
}

Source rows_in(const Source& file) {
  if (detect_format(file).format != Format::npz) return unpack(file);
  const detail::ZipArchive zip(file, {});
  return zip.open(*zip.find("rows.npy"));
}

std::vector<std::string> files_of_rows() {
  if (!BRINE_WITH_LIBARCHIVE) return {"streams/rows.npy.gz", "streams/rows.npz"};
  return {"streams/rows.npy.gz", "streams/rows.npz", "streams/rows.npy.zst"};
}

TEST_CASE("flushes, empty streams, padding and skippable frames decode as each format's own tool has them") {
  std::string content;
  for (int i = 0; i < 100; ++i) content += read_file(fixture("streams/period.bin"));
  for (const std::filesystem::path& path : files_under(fixture("streams/shapes"))) {
    const std::string codec = path.extension().string().substr(1);
    if (!BRINE_WITH_LIBARCHIVE && codec != "gzip" && codec != "zlib") continue;
    CAPTURE(path);
    const Source source = Source::file(path);
    CHECK(name_of(detect_format(source).format) == codec);
    std::vector<std::string> notes;
    CHECK((chars_of(unpack(source, {}, &notes).read_all().bytes()) == content));
    CHECK(notes.empty());
  }
}

TEST_CASE("large content stays compressed, and any order of reads gives its bytes in a few passes") {
  const std::string name = GENERATE(from_range(files_of_rows()));
  CAPTURE(name);
  RemoteFile file(read_file(fixture(name)));
  const Source rows = rows_in(file.source());
  REQUIRE(rows.size() == rows_size);
  CHECK(!rows.is_in_memory());
  CHECK(!rows.offset());

  file.bytes_read = 0;
  std::mt19937_64 random(1);
  for (int i = 0; i < 200; ++i) {
    const std::uint64_t offset = rows_start + random() % (rows_size - rows_start);
    const std::uint64_t length = std::min(rows_size - offset, random() % (i % 20 == 0 ? 3 * row_size : 5000));
    std::vector<std::byte> copy(length);
    rows.read_into(offset, copy);
    REQUIRE(holds_rows(copy, offset));
    REQUIRE(holds_rows(rows.read(offset, length).bytes(), offset));
  }
  // After a few passes the content is kept, and the file is left alone.
  const std::size_t reads = file.reads;
  for (std::uint64_t row = 40; row-- > 0;) CHECK(rows.read(rows_start + row * row_size, 1).data()[0] == std::byte(row));
  CHECK(file.reads == reads);
}

TEST_CASE("large content can be read whole, or held in place") {
  const Source rows = rows_in(Source::file(fixture(GENERATE(from_range(files_of_rows())))));
  CHECK(holds_rows(rows.read_all().slice(rows_start).bytes(), rows_start));
  std::vector<std::byte> copy(rows_size);
  rows.read_into(0, copy);
  CHECK(holds_rows(ByteSpan(copy).subspan(rows_start), rows_start));

  const Source last = rows.slice(rows_size - row_size, row_size);
  const ByteSpan held = detail::Sources::held(last).value().bytes();
  CHECK(holds_rows(held, rows_size - row_size));
  CHECK(last.read_all().data() == held.data());
}

TEST_CASE("no byte of a large member is handed out before its CRC has held") {
  std::string bytes = read_file(fixture("streams/rows.npz"));
  bytes[bytes.find("PK\1\2") + 16] ^= 1;
  const Source rows = rows_in(Buffer(bytes));
  CHECK_ERROR(checksum, "member 'rows.npy'", rows.read(0, 1));
  CHECK_ERROR(checksum, "member 'rows.npy'", rows.read_all());
}

TEST_CASE("a deflate stream is charged once for each byte") {
  for (const std::string name : {"streams/rows.npy.gz", "streams/rows.npz"}) {
    CHECK_NOTHROW(load_file(fixture(name), {.limits = {.decompressed = rows_size + 200}}));
    CHECK_ERROR(over_limit, "'decompressed'", load_file(fixture(name), {.limits = {.decompressed = rows_size - 1}}));
  }
}

TEST_CASE("compressed data inside compressed data pays for its own size") {
  const std::filesystem::path path = fixture("streams/empty-streams.gz.gz");
  CHECK_ERROR(empty, "once it is decompressed", load_file(path));
  CHECK_ERROR(over_limit, "'work'", load_file(path, {.limits = {.work = 1'000'000}}));
}

TEST_CASE("what follows the first object is told, however the file is packed") {
  const auto notes_of = [](const std::string& bytes) {
    const LoadedFile contents = load_file_with_notes(Buffer(bytes));
    REQUIRE(contents.notes.size() == 1);
    return std::pair(contents.trailing_bytes, contents.notes.front());
  };
  const auto file = [](const std::string& name) { return read_file(fixture("files/" + name)); };
  const std::string pickle = file("value.pkl");
  CHECK(load_file_with_notes(Buffer(file("value.gzip"))).notes.empty());
  for (const std::string& twice : {pickle + pickle, file("value.gzip") + file("value.gzip"),
                                   file("pandas.zip") + pickle, zip_of({{"a.pkl", pickle + pickle}})}) {
    const auto [count, note] = notes_of(twice);
    CHECK(count == pickle.size());
    CHECK(note.ends_with("they start with another pickle"));
  }
  CHECK(notes_of(file("value.zlib") + file("value.zlib")).second.ends_with("zlib-compressed data"));
  CHECK(notes_of(file("grid.npy") + file("grid.npy")).second.ends_with("a NumPy array (.npy)"));
  CHECK(notes_of(file("pandas.zip") + file("stored.npz") + file("stored.npz")).first == 2 * file("stored.npz").size());
  CHECK(notes_of(pickle + '\n').second == "1 byte after the end of the first object was not read");
  if (BRINE_WITH_LIBARCHIVE) CHECK(notes_of(file("value.bzip2") + "junk").first == 4);
}

TEST_CASE("MessagePack is named") {
  for (const std::string name : {"map", "list"}) {
    const std::string bytes = read_file(fixture("streams/" + name + ".msgpack"));
    CHECK_ERROR(unsupported, "the file is MessagePack data", load_file(Buffer(bytes)));
    CHECK(detect_format(Buffer(bytes + bytes)).description == "MessagePack data");
    CHECK(detect_format(Buffer(bytes.substr(0, bytes.size() - 1))).description != "MessagePack data");
  }
}

}  // namespace
}  // namespace brine::test
