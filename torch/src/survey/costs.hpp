#pragma once

#include <brine/detail/budget.hpp>

#include <algorithm>

#include "survey/pieces.hpp"

namespace brine::detail {

/// Pays for looking at each element of a tensor that is not nested; of a sparse one, at each that it stores.
inline void pay_for_elements(const Tensor& tensor, Budget& budget, bool as_stored) {
  const std::uint64_t each = kind_of(tensor.dtype()) == DTypeKind::complex ? price::complex_figure : price::figure;
  budget.work().spend(price::surveyed_tensor);
  if (as_stored) {
    check_limit(&Limits::memory, budget.limits(), stored_cost(tensor));
    budget.work().spend(stored_cost(tensor));
    budget.work().spend(data_of(tensor).parts<pytorch::SparseParts>()->values.element_count(), each);
  } else {
    budget.work().spend(std::max(read_cost(tensor), add_saturating(0, tensor.element_count(), each)));
  }
}

/// The components of a nested tensor, paid for; or any other tensor itself.
[[nodiscard]] inline std::vector<Tensor> paid_parts(const Tensor& tensor, Budget& budget) {
  if (tensor.layout() != pytorch::Layout::nested) return {tensor};
  budget.work().spend(price::exception);  // their description is read from the file, and may be faulty
  budget.memory().spend(components_cost(tensor));
  return tensor.components();
}

}  // namespace brine::detail
