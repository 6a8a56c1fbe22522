#pragma once

// The calls that spell tensors and PyTorch's plain values, and what they hold beside a tensor's elements.

#include <brine/value.hpp>

#include <optional>
#include <span>
#include <string_view>

namespace brine::detail {

struct GlobalName {
  std::string_view module;
  std::string_view name;
};

/// Their arguments are (function, class, the function's arguments, state): a tensor with a class or attributes.
inline constexpr GlobalName typed_tensor_functions[] = {{"torch._tensor", "_rebuild_from_type_v2"},
                                                        {"torch._tensor", "_rebuild_from_type"},
                                                        {"torch.tensor", "_rebuild_from_type_v2"},
                                                        {"torch.tensor", "_rebuild_from_type"}};
/// Their arguments are (tensor, requires_grad, hooks), and for the second a state.
inline constexpr GlobalName parameter_functions[] = {{"torch._utils", "_rebuild_parameter"},
                                                     {"torch._utils", "_rebuild_parameter_with_state"}};
/// They make values that hold no tensor. Strict mode allows them, as `weights_only=True` does.
inline constexpr GlobalName plain_value_functions[] = {
    {"torch", "Size"}, {"torch", "device"}, {"torch.serialization", "_get_layout"}};

[[nodiscard]] bool is_call_of(std::span<const GlobalName> functions, Object call) noexcept;
[[nodiscard]] bool is_typed_tensor(Object call) noexcept;

/// The numbers of a shape or of strides: a sequence or a `torch.Size`, of no more than `Limits::rank`.
[[nodiscard]] Items dims_in(Value dims, const Limits& limits);

/// The attributes that were saved with a tensor, as an object's state.
[[nodiscard]] std::optional<Value> tensor_state(Object tensor);

/// The gradient that an old `Variable` or `Parameter` was saved with, and that PyTorch now drops.
[[nodiscard]] std::optional<Value> saved_gradient(Object tensor);

}  // namespace brine::detail
