#pragma once

#include <brine/detail/budget.hpp>
#include <brine/pytorch/diff.hpp>

namespace brine::detail {

/// Adds to the report how two state dicts differ. Their selection has been made already.
void diff_tensors(const pytorch::StateDict& a, const pytorch::StateDict& b, const pytorch::DiffOptions& options,
                  Budget& budget, pytorch::DiffReport& report);

/// "float32 [2, 3]".
[[nodiscard]] std::string type_text(const pytorch::Tensor& tensor);

}  // namespace brine::detail
