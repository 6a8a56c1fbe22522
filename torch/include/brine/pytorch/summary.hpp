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
struct Summary : Totals {
  std::uint64_t tied = 0;             ///< The further names of tensors that are counted already.
  std::vector<DTypeTotals> by_dtype;  ///< The most bytes first.
};

/// Reads no data. A total beyond 64 bits is `ErrorCode::out_of_range`.
[[nodiscard]] Summary summarize(const StateDict& tensors);

/// `Tensor::crc32` of each tensor, in order; empty for one that has a `why_unreadable`. All of them together are held
/// against the `work` limit: pass `Checkpoint::limits()`.
[[nodiscard]] std::vector<std::optional<std::uint32_t>> checksums(const StateDict& tensors, const Limits& limits,
                                                                  const ReadOptions& options = {});

}  // namespace brine::pytorch
