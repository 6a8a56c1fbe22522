#include <brine/internal/crc32.hpp>
#include <brine/internal/endian.hpp>
#include <brine/internal/zip.hpp>

#include <map>

#include "support/archives.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace brine::test {
namespace {

using detail::ZipArchive;
using detail::ZipMember;

ZipArchive index_of(std::string zip) { return {Buffer(std::move(zip)), {}}; }

std::string content_of(const ZipArchive& zip, std::string_view name) {
  const ZipMember* const member = zip.find(name);
  REQUIRE(member != nullptr);
  return std::string(chars_of(zip.read(*member).bytes()));
}

/// A zip of "a" and "b", with a field changed in the directory entry of "b".
template <class T>
std::string with_field(std::size_t offset, T value) {
  std::string zip = zip_of({{"a", "first"}, {"b", "second"}});
  detail::store_little(&zip[zip.rfind("PK\1\2") + offset], value);
  return zip;
}

TEST_CASE("CRC-32 gives the standard check value, whole or in pieces") {
  CHECK(detail::crc32(bytes_of("123456789")) == 0xCBF43926);
  CHECK(detail::crc32(bytes_of("6789"), detail::crc32({}, detail::crc32(bytes_of("12345")))) == 0xCBF43926);
}

TEST_CASE("written members read back, aligned") {
  const Members members{{"m/data.pkl", "123456789"}, {"m/empty", ""}, {"größe", std::string(3'000'000, 'x')}};
  const ZipArchive zip = index_of(zip_of(members));
  REQUIRE(zip.members().size() == 3);
  for (const auto& [name, content] : members) {
    CHECK((content_of(zip, name) == content));
    CHECK(zip.content_offset(*zip.find(name)) % 64 == 0);
  }
  CHECK(zip.members()[0].crc == 0xCBF43926);
  CHECK(zip.verify() == 2);
  CHECK(zip.find("m/data") == nullptr);
}

TEST_CASE("a member must get the bytes that were promised") {
  detail::ZipWriter writer([](ByteSpan) {});
  CHECK_ERROR(invalid_argument, "3 bytes, but got 2",
              writer.add("a", 3, [](const Writer& out) { out(bytes_of("ab")); }));
}

TEST_CASE("more members than 16 bits can count") {
  Members members;
  for (int i = 0; i < 66'000; ++i) members.emplace_back(std::to_string(i), i == 65'999 ? "last" : "");
  const ZipArchive zip = index_of(zip_of(members));
  CHECK(zip.members().size() == 66'000);
  CHECK(content_of(zip, "65999") == "last");
  CHECK_ERROR(over_limit, "'memory'", ZipArchive(zip.source(), {.memory = 1'000'000}));
}

TEST_CASE("sizes and offsets beyond 4 GiB") {
  const std::vector<std::byte> zeros(1U << 20U);
  constexpr std::uint64_t large = 4097ULL << 20U;
  std::map<std::uint64_t, std::string> records;  // all but the zeros
  std::uint64_t size = 0;
  detail::ZipWriter writer([&](ByteSpan bytes) {
    if (bytes.size() < zeros.size()) records[size] = chars_of(bytes);
    size += bytes.size();
  });
  writer.add("large", large, [&](const Writer& out) {
    for (std::uint64_t done = 0; done < large; done += zeros.size()) out(zeros);
  });
  writer.add("far", bytes_of("away"));
  writer.finish();

  const auto read_at = [&](std::uint64_t offset, std::span<std::byte> out) {
    std::ranges::fill(out, std::byte{});
    for (const auto& [start, record] : records) {
      for (std::size_t i = 0; i < record.size(); ++i) {
        if (start + i - offset < out.size()) out[start + i - offset] = static_cast<std::byte>(record[i]);
      }
    }
  };
  const ZipArchive zip({size, read_at}, {});
  CHECK(zip.open(*zip.find("large")).size() == large);
  CHECK(zip.find("large")->crc == 0xC6A48B28);  // by Python's zlib.crc32
  CHECK(content_of(zip, "far") == "away");
  CHECK(zip.content_offset(*zip.find("far")) > large);
}

TEST_CASE("names are strings with one kind of slash, and clutter is left out") {
  const ZipArchive zip = index_of(zip_of(
      {{"m\\a", "1"}, {"m/", ""}, {"__MACOSX/m/._a", "2"}, {"../b", "3"}, {"./c", "4"}, {"__MACOSX/data.pkl", "5"}}));
  CHECK(zip.members().size() == 4);
  CHECK(content_of(zip, "c") == "4");
  CHECK(content_of(zip, "m/a") == "1");
  CHECK(content_of(zip, "../b") == "3");
}

TEST_CASE("a comment or padding may follow the directory") {
  std::string zip = zip_of({{"a", "first"}});
  CHECK(content_of(index_of(zip + std::string(100, '\0')), "a") == "first");
  const std::string comment = "PK\5\6" + std::string(18, '\0') + "more";
  detail::store_little(&zip[zip.size() - 2], static_cast<std::uint16_t>(comment.size()));
  CHECK(content_of(index_of(zip + comment), "a") == "first");
}

TEST_CASE("of zips that lie back to back, the first is read") {
  const std::string second = zip_of({{"a", "second"}});
  const ZipArchive zip = index_of(zip_of({{"a", "first"}}) + second + second);
  CHECK(content_of(zip, "a") == "first");
  CHECK(zip.rest().size() == 2 * second.size());
}

TEST_CASE("a directory that lies is refused") {
  constexpr std::size_t size_at = 24;
  constexpr std::size_t start_at = 42;
  CHECK_ERROR(malformed, "two members of one name (member 'm/a')", index_of(zip_of({{"m/a", "1"}, {"m\\a", "2"}})));
  CHECK_ERROR(malformed, "overlaps", index_of(with_field(start_at, 0U)));
  CHECK_ERROR(malformed, "outside the archive's data (member 'b')", index_of(with_field(start_at, 0xFFFFFF00U)));
  CHECK_ERROR(malformed, "two different sizes", index_of(with_field(size_at, 5U)));
  CHECK_ERROR(malformed, "past the end of its directory", index_of(with_field(28, std::uint16_t{500})));

  const std::string one = zip_of({{"a", "first"}});
  CHECK_ERROR(truncated, "truncated", index_of(one.substr(0, one.size() - 1) + one));
  const std::string outer = zip_of({{"first", one}, {"second", one}});
  CHECK_ERROR(malformed, "not where its end record says", index_of(outer.substr(0, outer.rfind(one) + one.size())));
  CHECK_ERROR(truncated, "truncated", index_of(one.substr(0, one.size() - 1)));
}

TEST_CASE("faults in a member show when it is read, and spare the others") {
  const auto check_fault = [](std::string bytes, ErrorCode code, std::string_view words) {
    const ZipArchive zip = index_of(std::move(bytes));
    CHECK(content_of(zip, "a") == "first");
    check_error(error_of([&] { content_of(zip, "b"); }), code, words);
    CHECK(error_of([&] { zip.verify(); }).location().member == "b");
  };
  check_fault(with_field(16, 1U), ErrorCode::checksum, "records 00000001");
  check_fault(with_field(8, std::uint16_t{1}), ErrorCode::unsupported, "encrypted");
  check_fault(with_field(10, std::uint16_t{9}), ErrorCode::unsupported, "Deflate64");

  std::string long_header = zip_of({{"a", "first"}, {"b", "second"}});
  long_header[long_header.rfind("PK\3\4") + 29] = 1;
  check_fault(long_header, ErrorCode::malformed, "overlaps what follows");
}

TEST_CASE("a deflated member must have the size that it declares") {
  std::string bytes = read_file(fixture("files/zeros.zip"));
  detail::store_little(&bytes[bytes.rfind("PK\1\2") + 24], GENERATE(1000U, 3'000'000U));
  CHECK_ERROR(malformed, "does not unpack to its", content_of(index_of(bytes), "zeros.pkl"));
}

}  // namespace
}  // namespace brine::test
