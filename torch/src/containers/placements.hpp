#pragma once

// Tensors of which each rank pickles its own part: DTensor and ShardedTensor.

#include "containers/rank_values.hpp"

namespace brine::detail {

[[nodiscard]] bool is_rank_share(Value value);

/// The whole tensor. A part that is missing, or that is only a term of a sum, is an error.
[[nodiscard]] pytorch::Tensor join_rank_shares(std::span<const RankValue> shares, Budget& budget);

}  // namespace brine::detail
