// Sparse tensors, and their dense form: zeros, to which each stored value is added in turn, as PyTorch does it.

#include <brine/internal/endian.hpp>
#include <brine/internal/fail.hpp>

#include <algorithm>
#include <array>

#include "tensor/readers.hpp"
#include "tensor/sparse_plan.hpp"

namespace brine::detail {
namespace {

template <class T, class Add = std::plus<>>
void add_as(std::span<std::byte> sums, ByteSpan terms, Add add = {}) {
  for (std::size_t at = 0; at < sums.size(); at += sizeof(T)) {
    store_little(&sums[at], static_cast<T>(add(load_little<T>(&sums[at]), load_little<T>(&terms[at]))));
  }
}

void add_narrow_floats(DType dtype, std::span<std::byte> sums, ByteSpan terms) {
  constexpr std::size_t batch = 256;
  std::array<std::byte, batch * sizeof(float)> wide_sums;
  std::array<std::byte, batch * sizeof(float)> wide_terms;
  const std::size_t width = item_size(dtype);
  const auto add_batch = [&](std::uint64_t first, std::uint64_t count, std::span<std::byte> part) {
    const std::span left(wide_sums.data(), count * sizeof(float));
    const std::span right(wide_terms.data(), left.size());
    convert_elements(part, dtype, left, DType::float32);
    convert_elements(terms.subspan(first * width, part.size()), dtype, right, DType::float32);
    add_as<float>(left, right);
    convert_elements(left, DType::float32, part, dtype);
  };
  for_each_piece(0, sums.size() / width, sums, dtype, add_batch, batch);
}

/// Complex numbers add part by part, and integers wrap around.
void add_elements(DType dtype, std::span<std::byte> sums, ByteSpan terms) {
  using enum DType;
  switch (const DType part = stored_dtype(dtype)) {
    case boolean: return add_as<std::uint8_t>(sums, terms, std::bit_or());
    case int8:
    case uint8: return add_as<std::uint8_t>(sums, terms);
    case int16:
    case uint16: return add_as<std::uint16_t>(sums, terms);
    case int32:
    case uint32: return add_as<std::uint32_t>(sums, terms);
    case int64:
    case uint64: return add_as<std::uint64_t>(sums, terms);
    case float32: return add_as<float>(sums, terms);
    case float64: return add_as<double>(sums, terms);
    default: return add_narrow_floats(part, sums, terms);
  }
}

class Densifier {
 public:
  Densifier(const TensorData& tensor, const pytorch::SparseParts& parts, const ReadRequest& request)
      : dtype_(tensor.dtype),
        sizes_(sparse_shape(tensor.layout, tensor.shape(), parts)),
        plan_(plan_sparse(tensor, sizes_, request.first, request.count)),
        values_(view_bytes(data_of(parts.values), request.threads)) {}

  void operator()(std::uint64_t first, std::uint64_t count, std::span<std::byte> out) const {
    if (count == 0) return;
    std::ranges::fill(out, std::byte{0});
    const std::size_t width = item_size(dtype_);
    const std::uint64_t run = sizes_.run;
    auto next = std::ranges::lower_bound(plan_, Placement{first / run, 0});
    for (; next != plan_.end() && next->target * run < first + count; ++next) {
      const std::uint64_t start = next->target * run;
      const std::uint64_t begin = std::max(start, first);
      const std::uint64_t size = (std::min(start + run, first + count) - begin) * width;
      add_elements(dtype_, out.subspan((begin - first) * width, size),
                   values_.bytes().subspan((next->source * run + begin - start) * width, size));
    }
  }

 private:
  DType dtype_;
  SparseShape sizes_;
  std::vector<Placement> plan_;
  Buffer values_;
};

std::optional<Error> sparse_part_error(const pytorch::SparseParts& parts) {
  if (auto error = part_error(parts.values, "the values of a sparse one")) return error;
  if (auto error = part_error(parts.indices, "the indices of a sparse one")) return error;
  return parts.compressed_indices ? part_error(*parts.compressed_indices, "the indices of a sparse one") : std::nullopt;
}

std::optional<Error> sparse_dtype_error(DType dtype) {
  const DTypeKind kind = kind_of(dtype);
  if (kind != DTypeKind::opaque && kind != DTypeKind::quantized && dtype != DType::float8_e8m0fnu) return std::nullopt;
  return Error(ErrorCode::unsupported,
               fmt::format("a sparse {} tensor has no dense form: read its parts instead", name_of(dtype)));
}

/// What a read goes through besides the dense form, in bytes.
std::uint64_t cost_of_parts(const pytorch::SparseParts& parts, const SparseShape& sizes) {
  std::uint64_t cost = add_saturating(0, parts.indices.element_count(), sizeof(std::int64_t));
  if (parts.compressed_indices) {
    cost = add_saturating(cost, parts.compressed_indices->element_count(), sizeof(std::int64_t));
  }
  const std::uint64_t placements = add_saturating(0, sizes.batches * sizes.entries, sizes.block_height);
  return add_saturating(add_saturating(cost, parts.values.size_bytes()), placements, price::sparse_placement);
}

}  // namespace

Tensor sparse_tensor(pytorch::Layout layout, Dims shape, pytorch::SparseParts parts, const Limits& limits) {
  const Tensor values = parts.values;
  if (auto error = sparse_part_error(parts)) {
    TensorData tensor =
        data_of(unreadable_tensor(*error, values.dtype_name(), {shape, {}}, limits, std::string(values.device())));
    tensor.layout = layout;
    return finish(std::move(tensor));
  }
  TensorData tensor(values.dtype(), {shape, {}}, limits);
  tensor.layout = layout;
  Specials& specials = tensor.edit_specials();
  specials.device = values.device();
  specials.extra_read_cost = cost_of_parts(parts, sparse_shape(layout, shape, parts));
  specials.parts = std::move(parts);
  specials.unreadable = sparse_dtype_error(tensor.dtype);
  if (!specials.unreadable) {
    const std::uint64_t dense_bytes = brine::size_bytes(tensor.dtype, tensor.count);
    specials.unreadable = dense_size_error(std::max(dense_bytes, specials.extra_read_cost), limits);
  }
  return finish(std::move(tensor));
}

void check_sparse_indices(const Tensor& tensor, Budget& budget) {
  const TensorData& data = data_of(tensor);
  const auto* parts = data.parts<pytorch::SparseParts>();
  if (!parts) return;
  budget.work().spend(data.specials->extra_read_cost);
  const std::uint64_t starts = parts->compressed_indices ? parts->compressed_indices->element_count() : 0;
  const std::uint64_t indices = add_saturating(starts, parts->indices.element_count());
  check_limit(&Limits::dense_size, budget.limits(), add_saturating(0, indices, sizeof(std::int64_t)));
  static_cast<void>(plan_sparse(data, sparse_shape(data.layout, data.shape(), *parts), 0, 0));
}

RangeReader sparse_reader(const TensorData& tensor, const ReadRequest& request) {
  return Densifier(tensor, *tensor.parts<pytorch::SparseParts>(), request);
}

}  // namespace brine::detail

namespace brine::pytorch {

std::optional<SparseParts> Tensor::sparse_parts() const {
  const auto* parts = data_->parts<SparseParts>();
  return parts ? std::optional(*parts) : std::nullopt;
}

}  // namespace brine::pytorch
