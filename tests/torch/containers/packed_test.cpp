#include <brine/numpy.hpp>

#include "listing.hpp"

namespace brine::test {
namespace {

constexpr std::size_t packed_row_size = 1U << 20U;

std::uint64_t crc_of_rows() { return std::stoul(read_file(fixture("streams/rows.txt"))); }

TEST_CASE("large compressed tensors are streamed, and can still be viewed") {
  const std::string name = GENERATE(as<std::string>(), "rows.pt.gz", "rows.npy.gz", "rows.npz");
  CAPTURE(name);
  const pytorch::StateDict tensors = pytorch::open(fixture("streams/" + name)).state_dict();
  const pytorch::Tensor rows = tensors.begin()->tensor;
  CHECK(std::ranges::equal(rows.shape(), std::array<std::int64_t, 2>{40, packed_row_size}));
  CHECK(rows.crc32() == crc_of_rows());
  const std::span<const std::uint8_t> elements = rows.view<std::uint8_t>();
  CHECK((elements[packed_row_size - 1] == 0 && elements[packed_row_size] == 1 && elements.back() == 39));
}

TEST_CASE("what a file unpacks to leaves less memory for the operations on it") {
  const auto memory_left = [](std::uint64_t decompressed) {
    const Limits limits{.memory = 900'000, .decompressed = decompressed};
    return pytorch::open(fixture("files/zeros.gzip"), {.limits = limits}).limits().memory.floor;  // of 2 MB
  };
  CHECK(memory_left(2'001'000) / 1000 == 300);
  CHECK(memory_left(Limits::none) == 900'000);
}

TEST_CASE("listing a large .npz reads only its headers, and its root has the arrays") {
  std::string bytes = read_file(fixture("streams/rows.npz"));
  const bool is_in_archive = GENERATE(false, true);
  RemoteFile file(is_in_archive ? zip_of({{"notes", "text"}, {"a.npz", bytes}}) : bytes);
  const pytorch::Checkpoint checkpoint = pytorch::open(file.source());
  const pytorch::StateDict tensors = checkpoint.state_dict();
  CHECK(tensors.size() == 2);

  const std::size_t read_for_listing = file.bytes_read;
  const Value root = is_in_archive ? checkpoint.root()["a.npz"] : checkpoint.root();
  CHECK(file.bytes_read > read_for_listing);
  CHECK(numpy::Array(root["rows"]).at({17, 5}).as<int>() == 17);
  CHECK(checkpoint.state_dict().begin()->tensor.crc32() == crc_of_rows());
}

TEST_CASE("damage in a large .npz shows wherever its numbers are asked for") {
  std::string bytes = read_file(fixture("streams/rows.npz"));
  bytes[bytes.find("PK\1\2") + 16] ^= 1;
  const pytorch::Checkpoint checkpoint = open_bytes(bytes);
  const pytorch::StateDict tensors = checkpoint.state_dict();
  CHECK(tensors.at("grid").to_vector<int>() == std::vector{0, 1, 2, 3, 4, 5});
  CHECK_ERROR(checksum, "member 'rows.npy'", tensors.at("rows").crc32());
  CHECK_ERROR(checksum, "member 'rows.npy'", checkpoint.root());
  CHECK_ERROR(checksum, "member 'rows.npy'", checkpoint.verify());
}

}  // namespace
}  // namespace brine::test
