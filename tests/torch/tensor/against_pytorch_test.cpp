// Every kind of tensor, against what PyTorch reads in the same file.

#include <brine/internal/crc32.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "helpers.hpp"

namespace brine::test {
namespace {

using pytorch::Tensor;

std::vector<Names> expected_rows(const std::string& name) {
  std::vector<Names> rows;
  std::istringstream lines(read_file(fixture("tensors/" + name + ".tsv")));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line);
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, '\t');) rows.back().push_back(cell);
  }
  return rows;
}

std::string shape_text(const Tensor& tensor) {
  std::string text;
  for (const std::int64_t size : tensor.shape()) text += (text.empty() ? "" : ", ") + std::to_string(size);
  return '[' + text + ']';
}

std::string checksum(ByteSpan bytes) { return fmt::format("{:08x}", detail::crc32(bytes)); }

/// Each way to read a tensor as `dtype` gives the bytes with this checksum.
void check_reads(const Tensor& tensor, DType dtype, const std::string& expected) {
  std::vector<std::byte> whole(tensor.size_bytes(dtype));
  tensor.read(whole, dtype, {.threads = 2});
  CHECK(checksum(whole) == expected);

  std::vector<std::byte> streamed;
  tensor.stream([&](ByteSpan piece) { streamed.insert(streamed.end(), piece.begin(), piece.end()); }, dtype);
  CHECK(checksum(streamed) == expected);

  const std::uint64_t count = tensor.element_count();
  const std::uint64_t step = count > 1000 ? 1000004 : brine::size_bytes(dtype, 4) < 4 ? 4 : 7;
  std::vector<std::byte> ranges(whole.size(), std::byte{0xAA});
  for (std::uint64_t first = 0; first < count; first += step) {
    const auto part = std::span(ranges).subspan(brine::size_bytes(dtype, first),
                                                brine::size_bytes(dtype, std::min(step, count - first)));
    tensor.read_range(first, part, dtype);
  }
  CHECK(checksum(ranges) == expected);
}

void check_against_pytorch(const std::string& name, const pytorch::StateDict& tensors) {
  const std::vector<Names> rows = expected_rows(name);
  Names names;
  for (const Names& row : rows) names.push_back(row[0]);
  REQUIRE(!names.empty());
  REQUIRE(names_in(tensors) == names);

  for (const Names& row : rows) {
    INFO(name << ": " << row[0]);
    const Tensor& tensor = tensors.at(row[0]);
    CHECK(tensor.dtype_name() == row[1]);
    CHECK(shape_text(tensor) == row[2]);
    REQUIRE(tensor.why_unreadable().has_value() == (row[3] == "-"));
    if (row[3] == "-") continue;
    CHECK(fmt::format("{:08x}", tensor.crc32()) == row[3]);
    CHECK(checksum(tensor.bytes().bytes()) == row[3]);
    check_reads(tensor, tensor.dtype(), row[3]);
    if (row[4] != "-") check_reads(tensor, DType::float32, row[4]);
  }
}

const Names checkpoints = {"dtypes.pt",  "views.pt",     "sparse.pt", "quantized.pt",        "nested.pt",
                           "special.pt", "old_forms.pt", "module.pt", "quantized_module.pt", "script.pt",
                           "plain.pkl",  "chunks",       "fx.pt"};

TEST_CASE("tensors of a mapped file read as in PyTorch") {
  for (const std::string& name : checkpoints) check_against_pytorch(name, tensors_in(name));
}

TEST_CASE("tensors of a file that is read in ranges read as in PyTorch") {
  for (const std::string& name : checkpoints) {
    check_against_pytorch(name, pytorch::open(fixture("tensors/" + name), {}, FileAccess::read).state_dict());
  }
}

TEST_CASE("chunks must tile their tensor exactly") {
  CHECK_ERROR(malformed, "leave a gap at element 20", tensors_in("chunks_with_gap"));
  CHECK_ERROR(malformed, "overlap at element 5", tensors_in("chunks_with_overlap"));
}

}  // namespace
}  // namespace brine::test
