// Sizes beyond 32 bits, and files that are replaced while they are mapped.

#include <brine/brine.hpp>
#include <brine/detail/sizes.hpp>
#include <brine/internal/output_file.hpp>
#include <brine/pytorch.hpp>

#include <array>
#include <fstream>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace brine::test {
namespace {

using namespace std::string_literals;

TEST_CASE("a length or an index is never cut to 32 bits") {
  CHECK_ERROR(truncated, "truncated", load(Buffer("\x80\x04\x8e\x03\0\0\0\x01\0\0\0abc."s)));
  CHECK_ERROR(truncated, "truncated", load(Buffer("\x80\x04\x95\x02\0\0\0\x01\0\0\0N."s)));
  CHECK_ERROR(malformed, "4294967296", load(Buffer("Np0\ng4294967296\n."s)));
  CHECK_ERROR(malformed, "is no index", load(Buffer("(NlI4294967296\nNs."s)));

  Builder builder;
  CHECK_THROWS_AS(builder.make(python::Range{0, (std::int64_t{1} << 32) + 2}).as<std::vector<std::int64_t>>(), Error);
}

// Elsewhere, the hole in the file would take no room on the disk.
#ifndef _WIN32
TEST_CASE("a checkpoint may be larger than the address space") {
  constexpr std::uint64_t size = (std::uint64_t{5} << 30U) + 2;
  const std::string header = R"({"big":{"dtype":"U8","shape":[5368709122],"data_offsets":[0,5368709122]},)"
                             R"("end":{"dtype":"U8","shape":[2],"data_offsets":[5368709122,5368709124]}})";
  const ScratchFolder folder;
  const auto path = folder / "large.safetensors";
  write_file(path, static_cast<char>(header.size()) + std::string(7, '\0') + header);
  std::filesystem::resize_file(path, 8 + header.size() + size - 2);
  std::ofstream(path, std::ios::binary | std::ios::app) << "\1\2\3\4";

  CHECK(Source::file(path).is_in_memory() == !detail::is_32_bit);
  const pytorch::StateDict tensors = pytorch::open(path).state_dict();
  CHECK(tensors.at("end").to_vector<std::uint8_t>() == std::vector<std::uint8_t>{3, 4});
  std::array<std::uint8_t, 3> last{};
  tensors.at("big").read_range(size - last.size(), std::as_writable_bytes(std::span(last)), DType::uint8);
  CHECK(last == std::array<std::uint8_t, 3>{0, 1, 2});

  if constexpr (detail::is_32_bit) {
    CHECK_ERROR(unsupported, "32-bit", tensors.at("big").bytes());
    CHECK_ERROR(unsupported, "32-bit", tensors.at("big").to_vector<std::uint8_t>());
    CHECK_ERROR(unsupported, "32-bit", Source::file(path).read_all());
  }
}
#endif

TEST_CASE("a file is replaced while it is mapped, and the mapping keeps the old bytes") {
  const ScratchFolder folder;
  write_file(folder / "a", "old");
  {
    const Source mapped = Source::file(folder / "a");
    REQUIRE(mapped.is_in_memory());
    detail::OutputFile file(folder / "a");
    file.write(bytes_of("newer"s));
    file.commit();
    CHECK(read_file(folder / "a") == "newer");
    CHECK(chars_of(mapped.read_all().bytes()) == "old");
  }
  CHECK(files_under(folder.path()).size() == 1);
}

TEST_CASE("shards are replaced while they are mapped") {
  const ScratchFolder folder;
  const auto written =
      pytorch::save_shards(pytorch::open(fixture("c/model.pt")).state_dict(), folder / "model.safetensors", 1);
  REQUIRE(written.size() > 2);
  const std::string first = read_file(written.front());
  CHECK(pytorch::save_shards(pytorch::open(folder.path()).state_dict(), folder / "model.safetensors", 1) == written);
  CHECK(read_file(written.front()) == first);
  CHECK(files_under(folder.path()).size() == written.size());
}

}  // namespace
}  // namespace brine::test
