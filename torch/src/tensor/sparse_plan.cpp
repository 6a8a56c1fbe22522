#include "tensor/sparse_plan.hpp"

#include <brine/internal/fail.hpp>

#include <algorithm>

#include "tensor/readers.hpp"

namespace brine::detail {
namespace {

using pytorch::SparseParts;
using enum pytorch::Layout;

bool compresses_rows(pytorch::Layout layout) { return layout == sparse_csr || layout == sparse_bsr; }

void check_index_dtype(const Tensor& indices) {
  if (indices.dtype() != DType::int64 && indices.dtype() != DType::int32) {
    fail(ErrorCode::malformed, "the indices of a sparse tensor must be int32 or int64, not {}", indices.dtype_name());
  }
}

void check_part_shape(const Tensor& part, std::string_view what, std::initializer_list<Dims> pieces) {
  std::vector<std::int64_t> wanted;
  for (const Dims piece : pieces) wanted.insert(wanted.end(), piece.begin(), piece.end());
  if (!std::ranges::equal(part.shape(), wanted)) {
    fail(ErrorCode::malformed, "the {} of a sparse tensor have shape {}, where its size calls for {}", what,
         dims_text(part.shape()), dims_text(wanted));
  }
}

[[noreturn]] void fail_ranks(Dims shape, const SparseParts& parts) {
  fail(ErrorCode::malformed, "indices with shape {} and values with shape {} do not make a sparse tensor with shape {}",
       dims_text(parts.indices.shape()), dims_text(parts.values.shape()), dims_text(shape));
}

SparseShape coordinate_shape(Dims shape, const SparseParts& parts) {
  const Dims indices = parts.indices.shape();
  if (indices.size() != 2 || indices[0] > std::ssize(shape)) fail_ranks(shape, parts);
  const Dims dense = shape.subspan(indices[0]);
  check_part_shape(parts.values, "values", {indices.last(1), dense});
  return {.run = static_cast<std::uint64_t>(element_count(dense)), .entries = static_cast<std::uint64_t>(indices[1])};
}

SparseShape compressed_shape(pytorch::Layout layout, Dims shape, const SparseParts& parts) {
  const std::size_t block_rank = layout == sparse_bsr || layout == sparse_bsc ? 2 : 0;
  const Dims indices = parts.indices.shape();
  if (indices.empty() || shape.size() <= indices.size() || parts.values.shape().size() < indices.size() + block_rank) {
    fail_ranks(shape, parts);
  }
  const Dims batch = shape.first(indices.size() - 1);
  const Dims matrix = shape.subspan(batch.size(), 2);
  const Dims dense = shape.subspan(batch.size() + 2);
  const Dims block = parts.values.shape().subspan(indices.size(), block_rank);
  const std::int64_t height = block.empty() ? 1 : block[0];
  const std::int64_t width = block.empty() ? 1 : block[1];
  if (height == 0 || width == 0 || matrix[0] % height != 0 || matrix[1] % width != 0) {
    fail(ErrorCode::malformed, "blocks with shape {} do not tile a sparse tensor with shape {}", dims_text(block),
         dims_text(shape));
  }

  SparseShape sizes;
  sizes.run = add_saturating(0, element_count(dense), width);
  sizes.entries = indices.back();
  sizes.batches = element_count(batch);
  sizes.block_height = height;
  sizes.rows = matrix[0] / height;
  sizes.columns = matrix[1] / width;
  const auto starts = static_cast<std::int64_t>((compresses_rows(layout) ? sizes.rows : sizes.columns) + 1);
  check_part_shape(parts.indices, "indices", {batch, indices.last(1)});
  check_part_shape(*parts.compressed_indices, "compressed indices", {batch, {&starts, 1}});
  check_part_shape(parts.values, "values", {batch, indices.last(1), block, dense});
  return sizes;
}

std::uint64_t checked_index(std::int64_t index, std::uint64_t size) {
  if (index < 0 || static_cast<std::uint64_t>(index) >= size) {
    fail(ErrorCode::malformed, "a sparse tensor has index {} in a dimension of size {}", index, size);
  }
  return index;
}

template <class Place>
void place_coordinates(Dims shape, const SparseParts& parts, const SparseShape& sizes, Place place) {
  const auto indices = plain_elements<std::int64_t>(parts.indices);
  const auto sparse_rank = static_cast<std::size_t>(parts.indices.shape()[0]);
  for (std::uint64_t entry = 0; entry < sizes.entries; ++entry) {
    std::uint64_t target = 0;
    for (std::size_t dim = 0; dim < sparse_rank; ++dim) {
      target = target * shape[dim] + checked_index(indices[dim * sizes.entries + entry], shape[dim]);
    }
    place({target, entry});
  }
}

void check_starts(Dims starts, std::uint64_t entries) {
  if (starts.front() != 0 || !std::ranges::is_sorted(starts) || static_cast<std::uint64_t>(starts.back()) != entries) {
    fail(ErrorCode::malformed, "the compressed indices of a sparse tensor must rise from 0 to its {} entries", entries);
  }
}

template <class Place>
void place_compressed(bool by_rows, const SparseParts& parts, const SparseShape& sizes, Place place) {
  const auto all_starts = plain_elements<std::int64_t>(*parts.compressed_indices);
  const auto indices = plain_elements<std::int64_t>(parts.indices);
  const std::uint64_t lines = by_rows ? sizes.rows : sizes.columns;
  for (std::uint64_t batch = 0; batch < sizes.batches; ++batch) {
    const Dims starts = Dims(all_starts).subspan(batch * (lines + 1), lines + 1);
    check_starts(starts, sizes.entries);
    for (std::uint64_t line = 0; line < lines; ++line) {
      for (std::int64_t position = starts[line]; position < starts[line + 1]; ++position) {
        const std::uint64_t entry = batch * sizes.entries + position;
        const std::uint64_t across = checked_index(indices[entry], by_rows ? sizes.columns : sizes.rows);
        const std::uint64_t top = (batch * sizes.rows + (by_rows ? line : across)) * sizes.block_height;
        for (std::uint64_t row = 0; row < sizes.block_height; ++row) {
          place({(top + row) * sizes.columns + (by_rows ? across : line), entry * sizes.block_height + row});
        }
      }
    }
  }
}

}  // namespace

SparseShape sparse_shape(pytorch::Layout layout, Dims shape, const SparseParts& parts) {
  check_index_dtype(parts.indices);
  if (layout == sparse_coo) return coordinate_shape(shape, parts);
  check_index_dtype(*parts.compressed_indices);
  return compressed_shape(layout, shape, parts);
}

std::vector<Placement> plan_sparse(const TensorData& tensor, const SparseShape& sizes, std::uint64_t first,
                                   std::uint64_t count) {
  std::vector<Placement> plan;
  const auto place = [&](Placement placement) {
    const std::uint64_t start = placement.target * sizes.run;
    if (start < first + count && start + sizes.run > first) plan.push_back(placement);
  };
  const SparseParts& parts = *tensor.parts<SparseParts>();
  if (tensor.layout == sparse_coo) {
    place_coordinates(tensor.shape(), parts, sizes, place);
  } else {
    place_compressed(compresses_rows(tensor.layout), parts, sizes, place);
  }
  if (!std::ranges::is_sorted(plan)) std::ranges::sort(plan);
  return plan;
}

}  // namespace brine::detail
