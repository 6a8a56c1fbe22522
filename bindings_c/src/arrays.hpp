#pragma once

#include <brine.h>
#include <brine/numpy.hpp>

namespace brine::c {

/// BRINE_DTYPE_UNKNOWN unless both NumPy itself and PyTorch have the type. Released readers expect no other.
brine_dtype numpy_dtype_to_c(const numpy::Dtype& dtype) noexcept;

}  // namespace brine::c
