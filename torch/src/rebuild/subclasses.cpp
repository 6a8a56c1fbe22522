// Wrapper subclasses: tensors whose data lies in their attributes. Those of torchao's int8 and float8 weights are
// dequantized as their `dequantize()` does it.

#include <brine/pytorch/classes.hpp>

#include <algorithm>

#include "rebuild/functions.hpp"
#include "tensor/calls.hpp"
#include "tensor/tensor_data.hpp"

namespace brine::detail {
namespace {

using pytorch::find_tensor;

/// A call of `_rebuild_from_type` for a class of torchao, whose modules differ from release to release.
struct AoTensor {
  std::string_view class_name;
  Dict attributes;

  [[nodiscard]] Value operator[](std::string_view name) const { return attributes.find(name).value_or(Value()); }
};

std::optional<AoTensor> ao_tensor(Items arguments) {
  const auto type = arguments[1].get_if<Global>();
  const auto attributes = arguments[3].get_if<Dict>();
  if (!type || !attributes || !type->module().starts_with("torchao.")) return std::nullopt;
  return AoTensor{type->name(), *attributes};
}

std::optional<AoTensor> ao_tensor_in(Value attribute) {
  const auto call = attribute.get_if<Object>();
  return call && is_typed_tensor(*call) ? ao_tensor(call->args()) : std::nullopt;
}

/// The scales say it where they have a dimension for each of the tensor's; else the attribute does.
std::vector<std::int64_t> block_shape(Dims shape, const Tensor& scales, Value block_size, const Limits& limits) {
  std::vector<std::int64_t> block(shape.begin(), shape.end());
  if (scales.element_count() <= 1) return block;
  if (scales.shape().size() == shape.size()) {
    for (std::size_t dim = 0; dim < block.size(); ++dim) block[dim] /= scales.shape()[dim];
    return block;
  }
  const DimVector stated = read_dims(block_size, limits);
  return {stated.begin(), stated.end()};
}

std::optional<ScaledParts> scaled_parts(const AoTensor& outer, Value codes, Value scale, Value zero_point,
                                        const Limits& limits) {
  const auto numbers = find_tensor(codes);
  const auto scales = find_tensor(scale);
  const auto zero_points = find_tensor(zero_point);
  if (!numbers || !scales || (!zero_points && !zero_point.is_none())) return std::nullopt;
  return ScaledParts{*numbers, *scales, zero_points,
                     block_shape(numbers->shape(), *scales, outer["block_size"], limits)};
}

/// In earlier releases, a weight was an `AffineQuantizedTensor` around a tensor of its layout's class.
std::optional<ScaledParts> affine_parts(const AoTensor& tensor, const Limits& limits) {
  const std::optional<AoTensor> stored = ao_tensor_in(tensor["tensor_impl"]);
  if (!stored) return std::nullopt;
  if (stored->class_name == "Float8AQTTensorImpl" && (*stored)["transposed"] == false) {
    return scaled_parts(tensor, (*stored)["float8_data"], (*stored)["scale"], Value(), limits);
  }
  // A member of the enum ZeroPointDomain: 1 is INT, 3 is NONE. With FLOAT, the formula is another.
  const auto domain = tensor["zero_point_domain"].get_if<Object>();
  const Value number = domain && domain->args().size() == 1 ? domain->args()[0] : Value();
  if (stored->class_name != "PlainAQTTensorImpl" || (number != 1 && number != 3)) return std::nullopt;
  return scaled_parts(tensor, (*stored)["int_data"], (*stored)["scale"],
                      number == 1 ? (*stored)["zero_point"] : Value(), limits);
}

std::optional<ScaledParts> find_scaled_parts(const AoTensor& tensor, const Limits& limits) {
  if (tensor.class_name == "Int8Tensor" || tensor.class_name == "Float8Tensor") {
    // With a factor for the activations, the dequantized weight alone is not the layer's.
    if (!tensor["act_pre_scale"].is_none()) return std::nullopt;
    return scaled_parts(tensor, tensor["qdata"], tensor["scale"], tensor["zero_point"], limits);
  }
  if (tensor.class_name == "AffineQuantizedTensor") return affine_parts(tensor, limits);
  if (tensor.class_name != "LinearActivationQuantizedTensor") return std::nullopt;
  const auto weight = find_tensor(tensor["original_weight_tensor"]);
  const auto* parts = weight ? data_of(*weight).parts<ScaledParts>() : nullptr;
  return parts ? std::optional(*parts) : std::nullopt;
}

/// The tensors among the attributes, which may be a pair of `__dict__` and slots.
std::vector<Tensor> attribute_tensors(Value state, Builder& builder) {
  std::vector<Tensor> tensors;
  const auto pair = state.get_if<Tuple>();
  const bool is_pair = pair && pair->size() == 2;
  for (const Value part : {is_pair ? (*pair)[0] : state, is_pair ? (*pair)[1] : Value()}) {
    const auto attributes = part.get_if<Dict>();
    if (!attributes) continue;
    builder.spend(attributes->size() * price::rebuilt_item);
    for (const Entry attribute : *attributes) {
      if (auto tensor = find_tensor(attribute.value)) tensors.push_back(std::move(*tensor));
    }
  }
  return tensors;
}

}  // namespace

Tensor rebuild_subclass(const Tensor& description, Items arguments, Builder& builder) {
  const std::optional<AoTensor> weight = ao_tensor(arguments);
  std::optional<ScaledParts> parts = weight ? find_scaled_parts(*weight, builder.limits()) : std::nullopt;
  const auto scaled = parts ? scaled_tensor(description, std::move(*parts), builder.limits()) : std::nullopt;
  return wrapper_subclass(scaled.value_or(description), attribute_tensors(arguments[3], builder), builder);
}

}  // namespace brine::detail
