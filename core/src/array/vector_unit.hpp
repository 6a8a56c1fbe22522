#pragma once

// Faster forms of some loops, with the very same results. Each is null unless this processor can run it.

#include "array/gather.hpp"
#include "array/steps.hpp"

namespace brine::detail {

[[nodiscard]] Step vector_widen_step(DType real) noexcept;
[[nodiscard]] Step vector_encode_step(DType target) noexcept;
[[nodiscard]] Gather vector_gather_for(DType dtype) noexcept;

}  // namespace brine::detail
