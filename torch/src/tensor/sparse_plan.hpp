#pragma once

// Where the stored values of a sparse tensor go in its dense form.

#include "tensor/tensor_data.hpp"

namespace brine::detail {

/// The sizes of a sparse tensor whose parts fit its shape. A run is a stretch of values that stays together in the
/// dense form: an entry's dense dimensions, or one row of a block. Runs of the dense form never overlap in part.
struct SparseShape {
  std::uint64_t run = 1;      ///< Elements in a run.
  std::uint64_t entries = 0;  ///< In one batch.

  // Of the compressed layouts only.
  std::uint64_t batches = 1;
  std::uint64_t block_height = 1;
  std::uint64_t rows = 0;     ///< In blocks.
  std::uint64_t columns = 0;  ///< In blocks.
};

/// Throws `ErrorCode::malformed` if the shapes or dtypes of the parts do not fit.
[[nodiscard]] SparseShape sparse_shape(pytorch::Layout layout, Dims shape, const pytorch::SparseParts& parts);

/// Run number `source` of the values is added to run number `target` of the dense form.
struct Placement {
  std::uint64_t target;
  std::uint64_t source;

  auto operator<=>(const Placement&) const = default;
};

/// The placements that touch `count` elements from `first` on, in order. It checks every index.
[[nodiscard]] std::vector<Placement> plan_sparse(const TensorData& tensor, const SparseShape& sizes,
                                                 std::uint64_t first, std::uint64_t count);

}  // namespace brine::detail
