#include <brine/pytorch/save.hpp>

#include <algorithm>

#include "listing.hpp"

namespace brine::test {
namespace {

using pytorch::StateDict;
using pytorch::Tensor;

std::string as_safetensors(const StateDict& tensors, const pytorch::SaveOptions& options = {}) {
  std::string file;
  pytorch::save_safetensors(tensors, appending_to(file), options);
  return file;
}

StateDict through_safetensors(const StateDict& tensors, const pytorch::SaveOptions& options = {}) {
  return pytorch::open(Source(Buffer(as_safetensors(tensors, options)))).state_dict();
}

/// A reader may list tensors in the order of their data.
std::vector<std::string> sorted_lines(const std::string& text) {
  std::vector<std::string> lines;
  for (std::size_t start = 0; start < text.size(); start += lines.back().size() + 1) {
    lines.push_back(text.substr(start, text.find('\n', start) - start));
  }
  std::ranges::sort(lines);
  return lines;
}

TEST_CASE("safetensors output has an escaped header, padded to 8 bytes, and the widest elements first") {
  const StateDict tensors({{"a\"\n", Tensor(std::vector<std::uint8_t>{'x'}, {})},
                           {"b", Tensor(std::vector<std::int16_t>{0x3231}, {1, 1})}});
  const std::string header =
      R"({"__metadata__":{"format":"pt"},"a\"\n":{"dtype":"U8","shape":[],"data_offsets":[2,3]},)"
      R"("b":{"dtype":"I16","shape":[1,1],"data_offsets":[0,2]}}  )";
  REQUIRE(header.size() == 144);
  CHECK(as_safetensors(tensors) == std::string("\x90\0\0\0\0\0\0\0", 8) + header + "12x");
}

TEST_CASE("safetensors output holds views, tied and sparse tensors as dense ones") {
  const StateDict views = tensors_of("views.pt");
  CHECK(sorted_lines(listing(through_safetensors(views))) == sorted_lines(expected_listing("views")));
  CHECK(sorted_lines(listing(through_safetensors(views, {.dtype = DType::float16}))) ==
        sorted_lines(expected_listing("views-float16")));
  CHECK(listing(through_safetensors(tensors_of("special.pt").include("coo|channel"), {.dtype = DType::float32})) ==
        expected_listing("special-dense"));
}

TEST_CASE("safetensors holds the float8 types that have no negative zero") {
  const StateDict tensors = tensors_of("dtypes.pt").include("fnuz");
  CHECK(as_safetensors(tensors).find(R"("dtype":"F8_E5M2FNUZ")") != std::string::npos);
  CHECK(listing(through_safetensors(tensors)) == listing(tensors));
}

TEST_CASE("what safetensors cannot hold is an error that names the tensor and the way out") {
  const StateDict dtypes = tensors_of("dtypes.pt");
  const StateDict special = tensors_of("special.pt");
  CHECK_ERROR(no_data, "--exclude (StateDict::exclude) (tensor 'meta'", as_safetensors(special.include("meta")));
  CHECK_ERROR(unsupported, "--dtype float32 (SaveOptions::dtype) (tensor 'per_tensor'", as_safetensors(special));
  CHECK_ERROR(unsupported, "--exclude", as_safetensors(dtypes.include("complex128")));
  CHECK_ERROR(unsupported, "--rename", as_safetensors(dtypes.rename("^bool$", "__metadata__")));
  CHECK_ERROR(unsupported, "--rename", as_safetensors(dtypes.rename("^bool$", "\xED\xA0\x80")));
}

TEST_CASE("safetensors output checks the CRC of a source, even where it shows only a part") {
  CHECK_ERROR(checksum, "tensor 'base'", as_safetensors(damaged_views()));
  CHECK_ERROR(checksum, "tensor 'corner'", as_safetensors(damaged_views().include("corner")));
}

TEST_CASE("many names for one storage pass the output limit before a byte is written") {
  const Tensor large(std::vector<float>(1U << 16U), {1 << 16});
  std::vector<pytorch::NamedTensor> names;
  names.reserve(1000);
  for (int i = 0; i < 1000; ++i) names.push_back({std::to_string(i), large});
  std::string file;
  CHECK_ERROR(over_limit, "'output'",
              pytorch::save_safetensors(StateDict(names), appending_to(file), {.limits = Limits::strict()}));
  CHECK(file.empty());
}

TEST_CASE("progress runs from nothing to the total, and can cancel") {
  const StateDict tensors({{"a", Tensor(std::vector<std::uint8_t>(9U << 20U), {9 << 20})}});
  const ScratchFolder folder;
  std::vector<std::uint64_t> steps;
  const auto record = [&](std::uint64_t done, std::uint64_t total) {
    CHECK(total == 9U << 20U);
    steps.push_back(done >> 20U);
  };
  pytorch::save_safetensors(tensors, folder / "out", {.progress = record});
  CHECK(steps == std::vector<std::uint64_t>{0, 4, 8, 9});

  write_file(folder / "out", "before");
  const auto cancel = [](std::uint64_t done, std::uint64_t) {
    if (done > 0) throw Error(ErrorCode::io, "cancelled");
  };
  CHECK_ERROR(io, "cancelled", pytorch::save_safetensors(tensors, folder / "out", {.progress = cancel}));
  CHECK(read_file(folder / "out") == "before");
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

}  // namespace
}  // namespace brine::test
