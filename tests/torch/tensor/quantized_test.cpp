#include "helpers.hpp"

namespace brine::test {
namespace {

pytorch::StateDict quantized_fixture(const std::string& name) {
  return pytorch::open(fixture("quantized/" + name + ".pt")).state_dict();
}

TEST_CASE("quantized weights dequantize exactly as their own library does") {
  const std::string file = GENERATE("int32", "torchao", "torchao-old");
  const pytorch::StateDict tensors = quantized_fixture(file);
  const pytorch::StateDict dense = quantized_fixture(file + "-dense");
  REQUIRE(dense.size() >= 3);
  for (const auto& [name, expected] : dense) {
    INFO(file << ' ' << name);
    const std::vector<float> numbers = expected.to_vector<float>();
    CHECK(tensors.at(name).to_vector<float>() == numbers);
    std::vector<float> tail(numbers.size() - 3);
    tensors.at(name).read_range(3, std::as_writable_bytes(std::span(tail)), DType::float32);
    CHECK(tail == std::vector(numbers.begin() + 3, numbers.end()));
  }
}

TEST_CASE("the parts of a torchao weight stay listed") {
  CHECK(quantized_fixture("torchao").at("int8_bf16.qdata").dtype() == DType::int8);
}

TEST_CASE("a torchao weight whose scales do not fit it is only unreadable") {
  using namespace spell;
  const auto weight = [](const Integers& scales, const Integers& block) {
    const std::string type = global("torchao.quantization", "Int8Tensor");
    const std::string description = tuple({type, global("torch", "float32"), ints({4}), ints({1}), number(0),
                                           global("torch", "strided"), str("cpu"), number(0)});
    const std::string state = dict({str("qdata"), longs({1, 2, 3, 4}), str("scale"), floats(scales),  //
                                    str("block_size"), ints(block)});
    return tensor_of(call("torch._tensor", "_rebuild_from_type_v2",
                          {global("torch._utils", "_rebuild_wrapper_subclass"), type, description, state}));
  };
  CHECK(weight({1, 10}, {2}).to_vector<int>() == std::vector{1, 2, 30, 40});
  for (const Integers& scales : {Integers{}, Integers{1, 2, 3}, Integers{1, 2, 3, 4, 5}}) {
    CHECK_ERROR(unsupported, "Int8Tensor", weight(scales, {2}).bytes());
  }
}

}  // namespace
}  // namespace brine::test
