// A tensor's constructors and its description.

#include <brine/internal/fail.hpp>

#include <algorithm>
#include <array>

#include "tensor/tensor_data.hpp"

namespace brine::pytorch {
namespace {

/// What a caller describes is not held to limits, and a fault in it is the caller's and not a file's.
template <class Make>
Tensor from_caller(Make make) {
  try {
    return make(Limits{.dense_size = Limits::none, .rank = Limits::none});
  } catch (const Error& error) {
    throw Error(ErrorCode::invalid_argument, error.message());
  }
}

Tensor over_exact_bytes(Buffer bytes, DType dtype, detail::Dims shape, const Limits& limits) {
  const std::uint64_t needed = brine::size_bytes(dtype, detail::element_count(shape));
  if (bytes.size() != needed) {
    detail::fail(ErrorCode::invalid_argument, "a {} tensor with shape {} takes {} bytes, not {}", name_of(dtype),
                 detail::dims_text(shape), needed, bytes.size());
  }
  return detail::contiguous_tensor(Storage(std::move(bytes), dtype), dtype, shape, limits);
}

Tensor over_whole_storage(const Storage& storage) {
  const DType dtype = storage.dtype();
  const std::uint64_t count = storage.size_bytes() / item_size(dtype) * detail::elements_per_byte(dtype);
  return detail::contiguous_tensor(storage, dtype, std::array{static_cast<std::int64_t>(count)}, {});
}

/// Lists the tensors that another is made of.
struct PartLister {
  using List = std::vector<std::optional<Tensor>>;

  List operator()(std::monostate) const { return {}; }
  List operator()(const detail::QuantizedParts& parts) const { return {parts.scales, parts.zero_points}; }
  List operator()(const SparseParts& parts) const { return {parts.compressed_indices, parts.indices, parts.values}; }
  List operator()(const detail::ScaledParts& parts) const { return {parts.codes, parts.scales, parts.zero_points}; }
  List operator()(const detail::Cast& cast) const { return {cast.source}; }
  List operator()(const detail::Components& components) const {
    if (const auto* jagged = std::get_if<detail::JaggedParts>(&components.parts)) {
      return {jagged->values, jagged->offsets, jagged->lengths};
    }
    const auto& nested = std::get<detail::NestedParts>(components.parts);
    return {nested.buffer, nested.sizes, nested.strides, nested.offsets};
  }
  List operator()(const std::vector<detail::Chunk>& chunks) const {
    List list;
    for (const detail::Chunk& chunk : chunks) list.emplace_back(chunk.tensor);
    return list;
  }
};

}  // namespace

std::string_view name_of(Layout layout) noexcept {
  switch (layout) {
    case Layout::strided: return "strided";
    case Layout::sparse_coo: return "sparse_coo";
    case Layout::sparse_csr: return "sparse_csr";
    case Layout::sparse_csc: return "sparse_csc";
    case Layout::sparse_bsr: return "sparse_bsr";
    case Layout::sparse_bsc: return "sparse_bsc";
    case Layout::nested: return "nested";
    case Layout::other: break;
  }
  return "other";
}

Tensor::Tensor(Buffer bytes, DType dtype, detail::DimList shape)
    : Tensor(
          from_caller([&](const Limits& limits) { return over_exact_bytes(std::move(bytes), dtype, shape, limits); })) {
}

Tensor::Tensor(Storage storage, DType dtype, detail::DimList shape, detail::DimList strides, std::int64_t offset)
    : Tensor(from_caller([&](const Limits& limits) {
        return detail::strided_tensor(std::move(storage), dtype, {shape, strides, offset}, limits);
      })) {}

Tensor::Tensor(const Storage& storage) : Tensor(over_whole_storage(storage)) {}

DType Tensor::dtype() const noexcept { return data_->dtype; }
std::span<const std::int64_t> Tensor::shape() const noexcept { return data_->shape(); }
std::span<const std::int64_t> Tensor::strides() const noexcept { return data_->strides(); }
std::int64_t Tensor::storage_offset() const noexcept { return data_->offset; }
std::uint64_t Tensor::element_count() const noexcept { return data_->count; }
std::uint64_t Tensor::size_bytes(DType dtype) const { return brine::size_bytes(dtype, data_->count); }
Layout Tensor::layout() const noexcept { return data_->layout; }
bool Tensor::requires_grad() const noexcept { return data_->flags.requires_grad; }
bool Tensor::is_parameter() const noexcept { return data_->flags.is_parameter; }
bool Tensor::is_contiguous() const noexcept { return detail::is_contiguous(data_->view()); }
bool Tensor::is_conj() const noexcept { return data_->flags.is_conj; }
bool Tensor::is_neg() const noexcept { return data_->flags.is_neg; }
bool Tensor::is_meta() const noexcept { return !data_->storage && device() == "meta"; }
std::optional<Storage> Tensor::storage() const noexcept { return data_->storage; }

std::string_view Tensor::dtype_name() const noexcept {
  const bool is_known = !data_->specials || data_->specials->unknown_dtype.empty();
  return is_known ? name_of(dtype()) : std::string_view(data_->specials->unknown_dtype);
}

std::uint64_t Tensor::size_bytes() const noexcept {
  const bool is_known = !data_->specials || data_->specials->unknown_dtype.empty();
  return is_known ? size_bytes(dtype()) : 0;
}

std::string_view Tensor::device() const noexcept {
  if (data_->specials && !data_->specials->device.empty()) return data_->specials->device;
  return data_->storage ? data_->storage->device() : "cpu";
}

std::optional<Error> Tensor::why_unreadable() const {
  return data_->specials ? data_->specials->unreadable : std::nullopt;
}

void Tensor::require_one_element() const {
  if (data_->count == 1) return;
  detail::fail(ErrorCode::mismatch, "expected one element, found a tensor with shape {}", detail::dims_text(shape()));
}

std::optional<Position> Tensor::position() const {
  if (!data_->storage || data_->count == 0 || is_conj() || is_neg()) return std::nullopt;
  if (data_->storage->is_big_endian() && item_size(dtype()) > 1) return std::nullopt;
  std::optional<Position> position = data_->storage->position();
  if (position) position->offset += brine::size_bytes(dtype(), data_->offset);
  return position;
}

}  // namespace brine::pytorch

namespace brine::detail {

std::uint64_t read_cost(const Tensor& tensor) noexcept {
  const TensorData& data = data_of(tensor);
  const std::uint64_t dense = add_saturating(tensor.size_bytes(), cost_of_rows(data));
  return add_saturating(dense, data.specials ? data.specials->extra_read_cost : 0);
}

std::vector<Storage> storages_of(const Tensor& tensor) {
  const TensorData& data = data_of(tensor);
  std::vector<Storage> storages;
  if (data.storage) storages.push_back(*data.storage);
  if (!data.specials) return storages;
  for (const std::optional<Tensor>& part : std::visit(pytorch::PartLister{}, data.specials->parts)) {
    if (part && part->storage()) storages.push_back(*part->storage());
  }
  return storages;
}

}  // namespace brine::detail
