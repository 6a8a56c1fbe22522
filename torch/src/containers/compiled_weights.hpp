#pragma once

#include <brine/pytorch/tensor.hpp>

#include "containers/container.hpp"

namespace brine::detail {

struct CompiledTensor {
  std::string name;
  pytorch::Tensor tensor;
  bool is_weight;  ///< A parameter or buffer, and not a constant.
};

/// The tensors that AOTInductor built into a model, whose files are `files`. Nothing if their bytes are not there, or
/// lie where brine cannot find them.
[[nodiscard]] std::optional<std::vector<CompiledTensor>> read_compiled_tensors(const Folder& archive,
                                                                               std::span<const std::string> files,
                                                                               Opening& opening);

}  // namespace brine::detail
