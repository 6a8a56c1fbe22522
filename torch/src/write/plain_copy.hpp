#pragma once

#include <brine/document.hpp>

#include <string>
#include <vector>

namespace brine::detail {

struct PlainCopy {
  Document document;
  std::vector<std::string> notes;  ///< What became of the values that could not stay as they were.
};

/// A checkpoint's graph with only what `torch.load(weights_only=True)` takes: a module becomes its state dict, an array
/// a tensor, and any other object the plain container that it stands for, or None. Tensors in places that have no plain
/// counterpart are left out, so compare the names afterwards. The limits must be fixed for the input.
[[nodiscard]] PlainCopy copy_plain_data(const Document& source, const Limits& limits);

}  // namespace brine::detail
