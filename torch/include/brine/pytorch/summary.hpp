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

/// Tied weights count once: tensors that show the same elements of one storage, even reshaped or transposed.
/// So does a tensor subclass that is listed together with the tensors that it is stored as.
struct Summary : Totals {
  std::uint64_t tied = 0;             ///< The further names of tensors that are counted already.
  std::vector<DTypeTotals> by_dtype;  ///< The most bytes first.
};

/// Reads no data. A total beyond 64 bits is `ErrorCode::out_of_range`.
[[nodiscard]] Summary summarize(const StateDict& tensors);

/// For each tensor, the position of the first one that it is tied to: its own, if there is none before it.
[[nodiscard]] std::vector<std::size_t> tied_to(const StateDict& tensors);

/// The tensors whose names start with the same dotted parts. Weights that are tied within it count once.
struct Branch : Totals {
  std::string name;                     ///< The last of those parts.
  std::size_t level = 0;                ///< How many come before it.
  std::optional<std::size_t> tensor{};  ///< If the parts are a whole name, that tensor's position.
  std::uint64_t tied = 0;               ///< Its names that are tied to an earlier one, here or elsewhere.
};

/// The tree of names down to `depth` parts, each branch followed by its own.
[[nodiscard]] std::vector<Branch> roll_up(const StateDict& tensors, std::size_t depth);

/// `Tensor::crc32` of each tensor, in order; empty for one that has a `why_unreadable`. All of them together are held
/// against the `work` limit: pass `Checkpoint::limits()`.
[[nodiscard]] std::vector<std::optional<std::uint32_t>> checksums(const StateDict& tensors, const Limits& limits,
                                                                  const ReadOptions& options = {});

}  // namespace brine::pytorch
