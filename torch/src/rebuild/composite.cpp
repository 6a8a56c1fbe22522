// The rebuild functions of tensors that are made of other tensors.

#include <brine/internal/fail.hpp>
#include <brine/pytorch/classes.hpp>

#include "rebuild/functions.hpp"

namespace brine::detail {
namespace {

using pytorch::find_tensor;

/// Scales and zero points were lists before they were tensors.
Tensor channel_parameters(Value parameters, DType dtype, Builder& builder) {
  if (auto tensor = find_tensor(parameters)) return *tensor;
  return tensor_of_numbers(parameters, dtype, builder);
}

std::optional<Tensor> sparse_from_parts(pytorch::Layout layout, Value shape, std::optional<Value> compressed_indices,
                                        Value indices, Value values, const Limits& limits, bool is_coalesced = false) {
  const auto starts = compressed_indices ? find_tensor(*compressed_indices) : std::nullopt;
  const auto places = find_tensor(indices);
  const auto numbers = find_tensor(values);
  if (!places || !numbers || (compressed_indices && !starts)) return std::nullopt;
  return sparse_tensor(layout, span_of(read_dims(shape, limits)), {*places, starts, *numbers, is_coalesced}, limits);
}

/// TorchScript numbers the layout, and writes the shape, requires_grad, the parts and the hooks.
std::optional<Tensor> rebuild_script_sparse(Items fields, const Limits& limits) {
  using enum pytorch::Layout;
  std::optional<Tensor> tensor;
  if (fields[0] == 1) {
    check_count(fields, 6, 6);
    tensor = sparse_from_parts(sparse_coo, fields[1], std::nullopt, fields[3], fields[4], limits);
  } else if (fields[0] == 2) {
    check_count(fields, 7, 7);
    tensor = sparse_from_parts(sparse_csr, fields[1], fields[3], fields[4], fields[5], limits);
  }
  return tensor ? std::optional(with_autograd(*tensor, read_flag(fields[2]), false)) : std::nullopt;
}

}  // namespace

std::optional<Tensor> rebuild_quantized(Items arguments, Builder& builder) {
  check_count(arguments, 7, 7);
  const Tensor integers = rebuild_view(arguments, builder.limits());
  const auto parameters = arguments[4].as<Items>();
  const std::string_view scheme = read_torch_name(parameters[0]);
  if (scheme == "per_tensor_affine") {
    check_count(parameters, 3, 3);
    return quantized_tensor(integers, Tensor(std::vector{parameters[1].as<double>()}, {}),
                            Tensor(std::vector{parameters[2].as<std::int64_t>()}, {}), std::nullopt, builder.limits());
  }
  if (scheme == "per_channel_affine" || scheme == "per_channel_affine_float_qparams") {
    check_count(parameters, 4, 4);
    const bool is_float = scheme != "per_channel_affine";
    return quantized_tensor(integers,
                            channel_parameters(parameters[1], is_float ? DType::float32 : DType::float64, builder),
                            channel_parameters(parameters[2], is_float ? DType::float32 : DType::int64, builder),
                            parameters[3].as<std::int64_t>(), builder.limits());
  }
  return unreadable_tensor(
      {ErrorCode::unsupported, fmt::format("brine does not know the quantization scheme '{}'", scheme)},
      integers.dtype_name(), {integers.shape(), integers.strides()}, builder.limits(),
      std::string(clipped(integers.device())));
}

std::optional<Tensor> rebuild_sparse(Items arguments, Builder& builder) {
  using enum pytorch::Layout;
  const Limits limits = builder.limits();
  if (arguments[0].kind() == Kind::integer) return rebuild_script_sparse(arguments, limits);

  check_count(arguments, 2, 2);
  const std::string_view name = read_layout_name(arguments[0]);
  const auto parts = arguments[1].as<Items>();
  if (name == name_of(sparse_coo)) {
    check_count(parts, 3, 4);
    const bool is_coalesced = parts.size() == 4 && parts[3] == 1;
    return sparse_from_parts(sparse_coo, parts[2], std::nullopt, parts[0], parts[1], limits, is_coalesced);
  }
  for (const pytorch::Layout layout : {sparse_csr, sparse_csc, sparse_bsr, sparse_bsc}) {
    if (name != name_of(layout)) continue;
    check_count(parts, 4, 4);
    return sparse_from_parts(layout, parts[3], parts[0], parts[1], parts[2], limits);
  }
  return std::nullopt;
}

std::optional<Tensor> rebuild_nested(Items arguments, Builder& builder) {
  check_count(arguments, 4, 4);
  const auto buffer = find_tensor(arguments[0]);
  const auto sizes = find_tensor(arguments[1]);
  const auto strides = find_tensor(arguments[2]);
  const auto offsets = find_tensor(arguments[3]);
  if (!buffer || !sizes || !strides || !offsets) return std::nullopt;
  return nested_tensor({*buffer, *sizes, *strides, *offsets}, builder.limits());
}

std::optional<Tensor> rebuild_jagged(Items arguments, Builder& builder) {
  check_count(arguments, 1, 1);
  const auto keywords = arguments[0].as<Dict>();
  const auto values = find_tensor(keywords["values"]);
  const auto offsets = find_tensor(keywords["offsets"]);
  const Value given_lengths = keywords.find("lengths").value_or(Value());
  const auto lengths = find_tensor(given_lengths);
  if (!values || !offsets || (!lengths && !given_lengths.is_none())) return std::nullopt;
  // The index counts the dimension of the components too, which the values lack.
  const std::int64_t ragged_index = keywords.find("_ragged_idx").value_or(1).as<std::int32_t>();
  return jagged_tensor({*values, *offsets, lengths, ragged_index - 1}, builder.limits());
}

}  // namespace brine::detail
