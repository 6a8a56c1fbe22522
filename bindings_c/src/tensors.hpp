#pragma once

#include "objects.hpp"

namespace brine::c {

/// It points into `tensor`, which must stay where it is.
brine_tensor_info tensor_to_c(const pytorch::Tensor& tensor, std::string_view name = {});

}  // namespace brine::c
