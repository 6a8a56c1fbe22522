// Plain views, and tensors that are only described.

#include <brine/internal/fail.hpp>

#include <algorithm>

#include "tensor/tensor_data.hpp"

namespace brine::detail {
namespace {

void check_view(const TensorData& tensor, const Storage& storage) {
  const std::uint64_t needed = bytes_needed(tensor.view());
  if (needed <= storage.size_bytes()) return;
  // Not in the error's location, which is that of the call in the pickle.
  std::string name = storage.member();
  if (name.empty()) name = storage.key();
  fail(ErrorCode::malformed, "a {} tensor with shape {}, strides {} and offset {} needs {} bytes, but {} has only {}",
       name_of(tensor.dtype), dims_text(tensor.shape()), dims_text(tensor.strides()), tensor.offset, needed,
       name.empty() ? "its storage" : fmt::format("storage '{}'", name), storage.size_bytes());
}

std::optional<Error> view_error(const TensorData& tensor, const Limits& limits) {
  if (elements_per_byte(tensor.dtype) > 1 && (tensor.offset != 0 || !is_contiguous(tensor.view()))) {
    return Error(ErrorCode::unsupported, fmt::format("PyTorch gives a slice or transpose of a {} tensor no consistent "
                                                     "meaning, so it cannot be read",
                                                     name_of(tensor.dtype)));
  }
  const std::uint64_t dense_bytes = brine::size_bytes(tensor.dtype, tensor.count);
  return dense_bytes > tensor.storage->size_bytes()
             ? dense_size_error(std::max(dense_bytes, cost_of_rows(tensor)), limits)
             : std::nullopt;
}

}  // namespace

TensorData::TensorData(DType element_type, const Geometry& geometry, const Limits& limits)
    : offset(geometry.offset), count(element_count(geometry.shape)), dtype(element_type) {
  check_limit(&Limits::rank, limits, geometry.shape.size());
  if (count > INT64_MAX / item_size(dtype)) {
    fail(ErrorCode::malformed, "the size of a {} tensor with shape {} overflows", name_of(dtype),
         dims_text(geometry.shape));
  }
  dims.reserve(2 * geometry.shape.size());
  dims.assign(geometry.shape.begin(), geometry.shape.end());
  if (geometry.strides.empty()) {
    for (const std::int64_t stride : row_major_strides(geometry.shape)) dims.push_back(stride);
  } else if (geometry.strides.size() == geometry.shape.size()) {
    dims.insert(dims.end(), geometry.strides.begin(), geometry.strides.end());
  } else {
    fail(ErrorCode::malformed, "a tensor has {} dimensions but {} strides", geometry.shape.size(),
         geometry.strides.size());
  }
}

Specials& TensorData::edit_specials() {
  auto own = specials ? std::make_shared<Specials>(*specials) : std::make_shared<Specials>();
  specials = own;
  return *own;
}

Tensor finish(TensorData data) { return TensorAccess::wrap(std::make_shared<const TensorData>(std::move(data))); }

std::uint64_t cost_of_rows(const TensorData& tensor) noexcept {
  if (tensor.count == 0 || is_contiguous(tensor.view())) return 0;
  const Dims shape = tensor.shape();
  const auto row = std::find_if(shape.rbegin(), shape.rend(), [](std::int64_t size) { return size > 1; });
  return row == shape.rend() ? 0 : add_saturating(0, tensor.count / *row, price::node);
}

std::optional<Error> dense_size_error(std::uint64_t bytes, const Limits& limits) {
  try {
    check_limit(&Limits::dense_size, limits, bytes);
    return std::nullopt;
  } catch (const Error& error) {
    return error;
  }
}

std::optional<Error> part_error(const Tensor& part, std::string_view role) {
  if (data_of(part).is_plain()) return std::nullopt;
  if (auto reason = part.why_unreadable()) return reason;
  return Error(ErrorCode::unsupported, fmt::format("brine reads only ordinary dense tensors as {}", role));
}

std::string dims_text(Dims dims) {
  std::string text;
  for (const std::int64_t dim : dims) text += (text.empty() ? "" : ", ") + std::to_string(dim);
  return '[' + text + ']';
}

Tensor strided_tensor(Storage storage, DType dtype, const Geometry& geometry, const Limits& limits, TensorFlags flags) {
  auto tensor = std::make_shared<TensorData>(dtype, geometry, limits);
  if (geometry.strides.size() != geometry.shape.size()) {
    fail(ErrorCode::malformed, "a tensor with shape {} has no strides", dims_text(geometry.shape));
  }
  check_view(*tensor, storage);
  tensor->storage = std::move(storage);
  tensor->flags = flags;
  if (auto error = view_error(*tensor, limits)) tensor->edit_specials().unreadable = std::move(error);
  return TensorAccess::wrap(std::shared_ptr<const TensorData>(std::move(tensor)));
}

Tensor contiguous_tensor(Storage storage, DType dtype, Dims shape, const Limits& limits) {
  return strided_tensor(std::move(storage), dtype, {shape, row_major_strides(shape)}, limits);
}

Tensor unreadable_tensor(Error reason, std::string_view dtype_name, const Geometry& geometry, const Limits& limits,
                         std::string device) {
  constexpr std::size_t longest_name = 64;
  const std::optional<DType> dtype = find_dtype(dtype_name);
  TensorData tensor(dtype.value_or(DType::unknown), geometry, limits);
  static_cast<void>(bytes_needed(tensor.view()));  // refuses negative and overflowing strides
  Specials& specials = tensor.edit_specials();
  specials.unreadable = std::move(reason);
  specials.device = std::move(device);
  if (!dtype) specials.unknown_dtype = dtype_name.empty() ? "unknown" : dtype_name.substr(0, longest_name);
  return finish(std::move(tensor));
}

Tensor meta_tensor(std::string_view dtype_name, const Geometry& geometry, const Limits& limits) {
  return unreadable_tensor({ErrorCode::no_data, "the tensor was saved from the meta device, so it has no data"},
                           dtype_name, geometry, limits, "meta");
}

Tensor with_autograd(const Tensor& tensor, bool requires_grad, bool is_parameter) {
  TensorData copy = data_of(tensor);
  copy.flags.requires_grad = requires_grad;
  copy.flags.is_parameter = is_parameter;
  return finish(std::move(copy));
}

Tensor moved_tensor(const Tensor& tensor, std::string device, DType dtype) {
  const Limits limits{.rank = Limits::none};
  if (dtype == tensor.dtype()) {
    TensorData copy = data_of(tensor);
    copy.edit_specials().device = std::move(device);
    return finish(std::move(copy));
  }
  TensorData cast(dtype, {tensor.shape(), {}}, limits);
  Specials& specials = cast.edit_specials();
  specials.device = std::move(device);
  specials.unreadable = part_error(tensor, "the source of a cast");
  if (!specials.unreadable && !can_convert(tensor.dtype(), dtype)) {
    specials.unreadable.emplace(ErrorCode::unsupported, fmt::format("the tensor is {} cast to {}, which has no meaning",
                                                                    tensor.dtype_name(), name_of(dtype)));
  }
  if (!specials.unreadable) specials.parts = Cast{tensor};
  return finish(std::move(cast));
}

}  // namespace brine::detail
