#pragma once

// What the call that spells a tensor holds beside the tensor's elements.

#include <brine/value.hpp>

#include <optional>

namespace brine::detail {

/// The attributes that were saved with a tensor, as an object's state.
[[nodiscard]] std::optional<Value> tensor_state(Object tensor);

/// The gradient that an old `Variable` or `Parameter` was saved with, and that PyTorch now drops.
[[nodiscard]] std::optional<Value> saved_gradient(Object tensor);

}  // namespace brine::detail
