#pragma once

// What `torch.load(weights_only=True)` takes besides tensors, built-in containers and `plain_value_functions`.

#include <brine/value.hpp>

namespace brine::detail {

/// Whether it takes the value, which holds no other.
[[nodiscard]] bool is_plain_scalar(Value value);

/// Whether this is the one thing in PyTorch's own state dicts that it refuses: the weights of a quantized LSTM or GRU.
[[nodiscard]] bool is_packed_weights(Object object);

}  // namespace brine::detail
