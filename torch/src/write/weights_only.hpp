#pragma once

// What `torch.load(weights_only=True)` takes besides tensors and built-in containers.

#include <brine/value.hpp>

namespace brine::detail {

/// Whether it takes the value, which holds no other.
[[nodiscard]] bool is_plain_scalar(Value value);

/// Whether it takes a call of this object's class, as of `torch.Size`. The arguments are not looked at.
[[nodiscard]] bool is_plain_call(Object object);

/// Whether this is the one thing in PyTorch's own state dicts that it refuses: the weights of a quantized LSTM or GRU.
[[nodiscard]] bool is_packed_weights(Object object);

}  // namespace brine::detail
