// The calls that docs/tensors.md describes.

#include <brine/pytorch.hpp>
#include <brine/pytorch/dlpack.hpp>

#include "helpers.hpp"

namespace brine::test {
namespace {

TEST_CASE("the manual's reads") {
  const auto weights = tensors_in("module.pt").under("model");
  std::vector<std::byte> upload;
  // clang-format off
  const brine::pytorch::Tensor& tensor = weights.at("embed.weight");
  std::span<const float> in_place = tensor.view<float>();  // no copy, or an error that says why not
  std::vector<double> copy = tensor.to_vector<double>();   // any strides, layout or numeric dtype
  tensor.stream([&](brine::ByteSpan piece) { upload.insert(upload.end(), piece.begin(), piece.end()); },
                brine::DType::bfloat16);                   // in bounded memory
  // clang-format on
  CHECK(std::vector<double>(in_place.begin(), in_place.end()) == copy);
  CHECK(upload.size() == 12);

  brine::pytorch::DLPackTensor exported = brine::pytorch::to_dlpack(tensor, {.dtype = brine::DType::float16});
  CHECK(exported->dl_tensor.dtype.bits == 16);
}

TEST_CASE("the manual's values") {
  const auto checkpoint = open_fixture("special.pt");
  auto buffer = checkpoint.root()["buffer"].as<brine::pytorch::Tensor>();
  auto device = checkpoint.root()["device"].as<brine::pytorch::Device>();
  CHECK(buffer.element_count() == 2);
  CHECK(device.type == "cuda");
}

}  // namespace
}  // namespace brine::test
