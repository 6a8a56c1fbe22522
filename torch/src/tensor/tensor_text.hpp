#pragma once

#include <brine/detail/budget.hpp>
#include <brine/pytorch/tensor.hpp>

#include <string>

namespace brine::detail {

/// A tensor as PyTorch prints it. With `abridged`, one of more than 1000 elements shows only the ends of each
/// dimension.
[[nodiscard]] std::string tensor_text(const pytorch::Tensor& tensor, bool abridged, Budget& budget);

}  // namespace brine::detail
