#include <brine/pytorch/dlpack.hpp>

#include <algorithm>
#include <array>
#include <numeric>

#include "helpers.hpp"

namespace brine::test {
namespace {

using pytorch::Layout;
using pytorch::Storage;
using pytorch::Tensor;
using Floats = std::vector<float>;

TEST_CASE("a view describes itself, and outlives its checkpoint") {
  const auto tensors = tensors_in("views.pt");
  const Tensor& window = tensors.at("window");
  CHECK(integers(window.shape()) == Integers{2, 2, 2, 3});
  CHECK(integers(window.strides()) == Integers{60, 20, 5, 2});
  CHECK(window.storage_offset() == 25);
  CHECK(window.size_bytes() == 96);
  CHECK(!window.is_contiguous());
  CHECK(window.device() == "cpu");
  CHECK(window.storage()->identity() == tensors.at("whole").storage()->identity());
  CHECK(window.storage()->member() == "archive/data/0");
  CHECK(window.storage()->size_bytes() == 480);

  CHECK(!window.is_parameter());
  CHECK(tensors.at("parameter").requires_grad());
  CHECK(tensors.at("frozen").is_parameter());
  CHECK(!tensors.at("frozen").requires_grad());
  CHECK(tensors.at("conj").is_conj());
  CHECK(tensors.at("neg").is_neg());
}

TEST_CASE("a position is that of the first element, where the file holds it as it is") {
  const auto tensors = tensors_in("views.pt");
  const pytorch::Position position = *tensors.at("row").position();
  CHECK(position.file == fixture("tensors/views.pt"));
  const Floats row{115, 116, 117, 118, 119};
  CHECK(read_file(position.file).substr(position.offset, 20) == chars_of(std::as_bytes(std::span(row))));
  CHECK(!tensors.at("conj").position());
  CHECK(!tensors_in("sparse.pt").at("coo").position());
}

TEST_CASE("a typed view is given only where it is right") {
  const auto tensors = tensors_in("views.pt");
  CHECK(tensors.at("row").view<float>().data() == tensors.at("whole").view<float>().data() + 115);
  CHECK(tensors.at("empty").view<float>().empty());
  CHECK(!tensors.at("permuted").can_view<float>());
  CHECK(!tensors.at("neg").can_view<float>());
  CHECK_ERROR(wrong_type, "float32", tensors.at("row").view<double>());
  const Tensor sparse = tensors_in("sparse.pt").at("coo");
  CHECK_ERROR(unsupported, "copied", sparse.view<float>());

  const Tensor misaligned(Buffer(std::vector<std::byte>(9)).slice(1), DType::float32, {2});
  CHECK_ERROR(unsupported, "align", misaligned.view<float>());
  CHECK(misaligned.to_vector<float>() == Floats{0, 0});
}

TEST_CASE("a caller's memory makes a tensor") {
  const Tensor matrix(Floats{1, 2, 3, 4, 5, 0}, {2, 3});
  const Tensor transposed(*matrix.storage(), DType::float32, {3, 2}, {1, 3});
  CHECK(transposed.to_vector<std::int64_t>() == Integers{1, 4, 2, 5, 3, 0});
  CHECK(transposed.to_vector<bool>() == std::vector{true, true, true, true, true, false});
  CHECK(integers(Tensor(*matrix.storage()).shape()) == Integers{6});

  CHECK_ERROR(invalid_argument, "takes 8 bytes, not 12", Tensor(Floats{1, 2, 3}, {2}));
  CHECK_ERROR(invalid_argument, "needs 28 bytes", Tensor(*matrix.storage(), DType::float32, {2, 3}, {3, 1}, 1));
  CHECK_ERROR(invalid_argument, "whole number", Storage(Buffer(std::string("abc")), DType::int16));
}

TEST_CASE("a buffer or range of the wrong size is refused") {
  const Tensor tensor(Floats{1, 2, 3}, {3});
  std::array<float, 2> two{};
  const auto bytes = std::as_writable_bytes(std::span(two));
  CHECK_ERROR(mismatch, "takes 12 bytes", tensor.read(std::span(two)));
  CHECK_ERROR(invalid_argument, "no range", tensor.read_range(2, bytes, DType::float32));
  CHECK_ERROR(invalid_argument, "no range", tensor.read_range(0, bytes.first(5), DType::float32));
  CHECK_ERROR(invalid_argument, "no range", tensor.read_range(4, {}, DType::float32));
  CHECK_ERROR(invalid_argument, "outside", tensor.storage()->bytes(8, 5));
  CHECK_ERROR(unsupported, "cannot be converted", tensors_in("dtypes.pt").at("bits8").to_vector<float>());
}

TEST_CASE("a range fetches only what it needs") {
  const std::string file = read_file(fixture("tensors/views.pt"));
  std::size_t fetched = 0;
  const Source source(file.size(), [&](std::uint64_t offset, std::span<std::byte> out) {
    fetched += out.size();
    std::ranges::copy(bytes_of(file).subspan(offset, out.size()), out.begin());
  });
  const auto tensors = pytorch::open(source).state_dict();
  CHECK(tensors.at("whole").position().has_value());  // has the member's header read

  std::array<double, 3> three{};
  fetched = 0;
  tensors.at("whole").read_range(59, std::as_writable_bytes(std::span(three)), DType::float64);
  CHECK(three == std::array<double, 3>{59, 60, 61});
  CHECK(fetched == 3 * sizeof(float));

  fetched = 0;
  tensors.at("window").read_range(15, std::as_writable_bytes(std::span(three)), DType::float64);
  CHECK(three == std::array<double, 3>{90, 92, 94});
  CHECK(fetched == 5 * sizeof(float));
  CHECK_ERROR(unsupported, "not mapped", tensors.at("whole").view<float>());
}

TEST_CASE("a large tensor streams in pieces") {
  std::vector<std::int32_t> elements(1500 * 1000);
  std::iota(elements.begin(), elements.end(), 0);
  const Tensor transposed(*Tensor(std::move(elements), {1500, 1000}).storage(), DType::int32, {1000, 1500}, {1, 1000});
  std::size_t pieces = 0;
  std::int32_t next = 0;
  std::size_t wrong = 0;
  const auto check_piece = [&](ByteSpan piece) {
    ++pieces;
    for (const std::int32_t value : std::span(reinterpret_cast<const std::int32_t*>(piece.data()), piece.size() / 4)) {
      wrong += value != next % 1500 * 1000 + next / 1500;
      ++next;
    }
  };
  transposed.stream(check_piece, DType::int32);
  CHECK(pieces > 1);
  CHECK(next == 1500 * 1000);
  CHECK(wrong == 0);
}

TEST_CASE("a damaged storage fails its check") {
  std::string file = read_file(fixture("tensors/views.pt"));
  const Tensor sound = tensors_in("views.pt").at("row");
  sound.storage()->verify();
  file[sound.position()->offset] ^= 1;
  const Tensor damaged = pytorch::open(Source(Buffer(file))).state_dict().at("row");
  CHECK_ERROR(checksum, "archive/data/0", damaged.storage()->verify());
}

TEST_CASE("a sparse tensor gives its parts") {
  const auto tensors = tensors_in("sparse.pt");
  CHECK(tensors.at("bsc").layout() == Layout::sparse_bsc);
  const pytorch::SparseParts csr = *tensors.at("csr").sparse_parts();
  CHECK(csr.compressed_indices->to_vector<std::int64_t>() == Integers{0, 2, 4, 4, 5});
  CHECK(csr.indices.to_vector<std::int64_t>() == Integers{0, 1, 1, 5, 3});
  CHECK(integers(csr.values.shape()) == Integers{5});
  CHECK(!tensors.at("coo").sparse_parts()->compressed_indices);
  CHECK(!csr.values.sparse_parts());
}

TEST_CASE("a quantized tensor gives its parts") {
  const auto tensors = tensors_in("quantized.pt");
  const pytorch::Quantization whole = *tensors.at("qint8").quantization();
  CHECK(whole.scales.to_vector<double>() == std::vector{0.37});
  CHECK(whole.zero_points.to_vector<std::int64_t>() == Integers{2});
  CHECK(!whole.axis);
  CHECK(whole.integers.dtype() == DType::int8);
  CHECK(whole.integers.crc32() == tensors.at("qint8").crc32());
  CHECK(tensors.at("channels").quantization()->axis == std::size_t{1});

  const Tensor& packed = tensors.at("quint4x2");
  const auto bytes = packed.quantization()->integers.to_vector<int>();
  const auto nibbles = packed.to_vector<int>();
  REQUIRE(bytes.size() == 23);
  REQUIRE(nibbles.size() == 45);
  for (std::size_t i = 0; i < 22; ++i) CHECK(bytes[i] == nibbles[2 * i] + 16 * nibbles[2 * i + 1]);
  CHECK_ERROR(unsupported, "no scale", Tensor(*packed.storage()).to_vector<float>());
}

TEST_CASE("a tensor with no elements to give says why") {
  const auto tensors = tensors_in("special.pt");
  CHECK(tensors.at("meta").is_meta());
  CHECK_ERROR(no_data, "meta device", tensors.at("meta").to_vector<float>());
  CHECK_ERROR(unsupported, "Wrapper", tensors.at("wrapper").crc32());
  CHECK_ERROR(wrong_type, "nested", tensors.at("buffer").components());
}

TEST_CASE("DLPack gets a writable copy, or the input's own bytes") {
  const auto tensors = tensors_in("views.pt");
  const auto copy = pytorch::to_dlpack(tensors.at("window"), {.dtype = DType::int64});
  const DLTensor& exported = copy->dl_tensor;
  CHECK(exported.device.device_type == kDLCPU);
  CHECK(exported.dtype.code == kDLInt);
  CHECK(exported.dtype.bits == 64);
  CHECK(Integers(exported.shape, exported.shape + exported.ndim) == Integers{2, 2, 2, 3});
  CHECK(Integers(exported.strides, exported.strides + exported.ndim) == Integers{12, 6, 3, 1});
  CHECK(reinterpret_cast<std::uintptr_t>(exported.data) % 256 == 0);
  CHECK(static_cast<const std::int64_t*>(exported.data)[23] == 114);

  const Tensor& row = tensors.at("row");
  CHECK(pytorch::to_dlpack(row, {.share = true})->dl_tensor.data == row.view<float>().data());
  CHECK(pytorch::to_dlpack(row)->dl_tensor.data != row.view<float>().data());
  CHECK_ERROR(unsupported, "qint8", pytorch::to_dlpack(tensors_in("quantized.pt").at("qint8")));
}

TEST_CASE("float16 and bfloat16 have element types") {
  const Tensor halves(std::vector{Float16(1.5F), Float16(-65504.0F)}, {2});
  CHECK(halves.dtype() == DType::float16);
  CHECK(halves.view<Float16>()[0].bits() == 0x3E00);
  CHECK(static_cast<float>(halves.view<Float16>()[1]) == -65504.0F);
  CHECK(halves.to_vector<BFloat16>()[1].bits() == 0xC780);
  CHECK_ERROR(wrong_type, "bfloat16", halves.view<BFloat16>());
  CHECK(find_dtype("bf16") == dtype_of<BFloat16>);
}

TEST_CASE("a tensor of one element gives that as a number") {
  CHECK(Tensor(std::vector{0.5F}, {}).item<double>() == 0.5);
  CHECK_ERROR(mismatch, "shape [2]", Tensor(std::vector{1, 2}, {2}).item<int>());
}

}  // namespace
}  // namespace brine::test
