#pragma once

// What the call that spells a tensor holds beside the tensor's elements.

#include <brine/value.hpp>

#include <optional>

namespace brine::detail {

/// The attributes that were saved with a tensor, as an object's state.
[[nodiscard]] std::optional<Value> tensor_state(Object tensor);

/// The gradient that an old `Variable` or `Parameter` was saved with, and that PyTorch now drops.
[[nodiscard]] std::optional<Value> saved_gradient(Object tensor);

/// The tags of torch's rows in the table of known types.
enum class TorchClass {
  plain_constant,  ///< A dtype or qscheme. `weights_only=True` takes it.
  plain_call,      ///< `torch.Size` and `torch.device`. `weights_only=True` takes them.
  packed_weights,  ///< An object of PyTorch's C++ code, as the state dict of a quantized LSTM holds.
};
[[nodiscard]] std::optional<TorchClass> torch_class_of(Value value) noexcept;

}  // namespace brine::detail
