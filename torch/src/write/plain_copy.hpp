#pragma once

#include <brine/detail/budget.hpp>
#include <brine/document.hpp>
#include <brine/pytorch/tensor.hpp>

#include <string>
#include <unordered_set>
#include <vector>

namespace brine::detail {

struct PlainCopy {
  Document document;
  std::vector<std::string> notes;         ///< What became of the values that could not stay as they were.
  std::unordered_set<const void*> bared;  ///< The tensors that had a class or attributes of their own.
};

/// A checkpoint's graph with only what `torch.load(weights_only=True)` takes: a module becomes its state dict, an array
/// a tensor, and any other object what it stands for, or else a dict of its parts.
[[nodiscard]] PlainCopy copy_plain_data(const Document& source, Budget& budget);

}  // namespace brine::detail
