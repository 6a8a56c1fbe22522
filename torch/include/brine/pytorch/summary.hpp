#pragma once

// Facts about a state dict as a whole.

#include <brine/limits.hpp>
#include <brine/pytorch/state_dict.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace brine::pytorch {

struct Totals {
  std::uint64_t tensors = 0;
  std::uint64_t parameters = 0;  ///< Elements.
  std::uint64_t bytes = 0;       ///< Of the dense form.
};

struct DTypeTotals : Totals {
  std::string dtype;  ///< As `Tensor::dtype_name`.
};

/// Tied weights count once. Tensors are tied if they show the same elements of one storage, even reshaped or
/// transposed. A tensor subclass that is listed together with its inner tensors counts once too.
struct Summary : Totals {
  std::uint64_t tied = 0;             ///< The further names of tensors that are counted already.
  std::vector<DTypeTotals> by_dtype;  ///< The most bytes first.
};

/// Reads no data. A total beyond 64 bits is `ErrorCode::out_of_range`.
[[nodiscard]] Summary summarize(const StateDict& tensors);

/// For each tensor, the position of the first tensor that it is tied to. That is its own position if no earlier one is.
[[nodiscard]] std::vector<std::size_t> tied_to(const StateDict& tensors);

/// A node in the tree of names: all tensors whose names start alike, such as "encoder.layer". Weights that are tied
/// within it count once.
struct Branch : Totals {
  std::string name;                     ///< The last of those parts.
  std::size_t level = 0;                ///< How many come before it.
  std::optional<std::size_t> tensor{};  ///< If the parts are a whole name, that tensor's position.
  std::uint64_t tied = 0;               ///< Its names that are tied to an earlier one, here or elsewhere.
};

/// The tree of names, down to `depth` levels. Each branch is followed by the branches inside it.
[[nodiscard]] std::vector<Branch> roll_up(const StateDict& tensors, std::size_t depth);

/// The `Tensor::crc32` of each tensor, in order, or nothing for a tensor that is unreadable. All the reading counts
/// against one `work` limit, so pass `Checkpoint::limits()`.
[[nodiscard]] std::vector<std::optional<std::uint32_t>> checksums(const StateDict& tensors, const Limits& limits,
                                                                  const ReadOptions& options = {});

}  // namespace brine::pytorch
