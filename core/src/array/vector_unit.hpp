#pragma once

// Faster forms of some loops, with the very same results. Each is null unless this processor can run it.

#include "array/gather.hpp"
#include "array/steps.hpp"

namespace brine::detail {

[[nodiscard]] Step vector_widen_step(DType real) noexcept;
[[nodiscard]] Step vector_encode_step(DType target) noexcept;
[[nodiscard]] Gather vector_gather_for(DType dtype) noexcept;

/// Copies bytes past the cache, which saves reading the lines that it overwrites. `finish_streaming` must follow.
[[nodiscard]] Step vector_stream_step() noexcept;
void finish_streaming() noexcept;

}  // namespace brine::detail
