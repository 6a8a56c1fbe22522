#include "survey/pieces.hpp"

#include <brine/detail/sizes.hpp>

#include <algorithm>

#include "tensor/sparse_plan.hpp"
#include "tensor/storage_data.hpp"

namespace brine::detail {
namespace {

constexpr std::uint64_t share_elements = 4 * piece_elements;
constexpr std::uint64_t in_place_piece = 1U << 16U;

}  // namespace

bool has_random_access(const Tensor& tensor) {
  return !tensor.sparse_parts() && std::ranges::all_of(storages_of(tensor), [](const Storage& storage) {
    return TensorAccess::data(storage).is_resident();
  });
}

std::vector<ElementRange> shares_of(std::uint64_t count, bool can_share) {
  const std::uint64_t step = can_share ? share_elements : count;
  std::vector<ElementRange> shares;
  for (std::uint64_t first = 0; first < count; first += step) shares.push_back({first, std::min(step, count - first)});
  return shares;
}

DType value_dtype(const Tensor& tensor) {
  if (kind_of(tensor.dtype()) != DTypeKind::quantized) return tensor.dtype();
  return tensor.quantization() ? DType::float32 : DType::int32;
}

PieceReader::PieceReader(const Tensor& tensor, ElementRange range) : dtype_(value_dtype(tensor)) {
  const TensorData& data = data_of(tensor);
  if (dtype_ == data.dtype && data.is_plain() && is_stored_as_read(data) && has_random_access(tensor)) {
    in_place_ = data.storage->bytes().bytes().subspan(size_bytes(dtype_, data.offset));
    piece_size_ = in_place_piece;
  } else {
    copy_ = open_reader(data, {dtype_, range.first, range.count});
  }
}

ByteSpan PieceReader::read(ElementRange piece) {
  if (!copy_) return in_place_.subspan(size_bytes(dtype_, piece.first), size_bytes(dtype_, piece.count));
  copied_.resize(size_bytes(dtype_, piece.count));
  copy_(piece.first, piece.count, copied_);
  return copied_;
}

bool concerns_one_tensor(const Error& error) noexcept {
  return error.code() != ErrorCode::io && error.code() != ErrorCode::over_limit;
}

bool is_readable_sparse(const Tensor& tensor) {
  if (!tensor.sparse_parts()) return false;
  const std::optional<Error> reason = tensor.why_unreadable();
  return !reason || reason->code() == ErrorCode::over_limit;
}

std::uint64_t stored_cost(const Tensor& sparse) noexcept { return data_of(sparse).specials->extra_read_cost; }

std::vector<ElementRange> stored_ranges(std::initializer_list<Tensor> sparse) {
  std::vector<ElementRange> ranges;
  for (const Tensor& tensor : sparse) {
    const TensorData& data = data_of(tensor);
    const SparseShape sizes = sparse_shape(data.layout, data.shape(), *data.parts<pytorch::SparseParts>());
    for (const Placement& placement : plan_sparse(data, sizes, 0, data.count)) {
      ranges.push_back({placement.target * sizes.run, sizes.run});
    }
  }
  if (!std::ranges::is_sorted(ranges)) std::ranges::sort(ranges);
  std::size_t kept = 0;
  for (const ElementRange range : ranges) {
    if (ElementRange* last = kept > 0 ? &ranges[kept - 1] : nullptr; last && range.first <= last->first + last->count) {
      last->count = std::max(last->count, range.first + range.count - last->first);
    } else {
      ranges[kept++] = range;
    }
  }
  ranges.resize(kept);
  return ranges;
}

Tensor gather_ranges(const Tensor& sparse, std::span<const ElementRange> ranges) {
  const TensorData& data = data_of(sparse);
  std::uint64_t count = 0;
  for (const ElementRange range : ranges) count += range.count;
  std::vector<std::byte> bytes(to_size(size_bytes(data.dtype, count)));
  const RangeReader read = sparse_reader(data, {data.dtype, 0, data.count});
  std::span<std::byte> rest = bytes;
  for (const ElementRange range : ranges) {
    const std::size_t size = size_bytes(data.dtype, range.count);
    read(range.first, range.count, rest.first(size));
    rest = rest.subspan(size);
  }
  return {Buffer(std::move(bytes)), data.dtype, {static_cast<std::int64_t>(count)}};
}

}  // namespace brine::detail
