// Nested tensors. The sizes of their components are tensor data, so they are read on request and not at open.

#include <brine/detail/sizes.hpp>
#include <brine/internal/fail.hpp>

#include <algorithm>

#include "tensor/readers.hpp"

namespace brine::detail {
namespace {

void check_table(const Tensor& table, std::string_view what, std::size_t rank) {
  const bool is_integer = table.dtype() == DType::int64 || table.dtype() == DType::int32;
  if (!is_integer || table.shape().size() != rank) {
    fail(ErrorCode::malformed, "the {} of a nested tensor must be integers in {} dimensions, not {} with shape {}",
         what, rank, table.dtype_name(), dims_text(table.shape()));
  }
}

Tensor list_of_components(const Tensor& elements, std::int64_t count, Components components,
                          std::initializer_list<Tensor> parts) {
  std::optional<Error> error;
  for (const Tensor& part : parts) {
    if (!error) error = part_error(part, "the parts of a nested one");
  }
  const Error no_form(ErrorCode::unsupported, "a nested tensor has no dense form: read its components instead");
  TensorData tensor = data_of(unreadable_tensor(error.value_or(no_form), elements.dtype_name(), {{&count, 1}, {}},
                                                components.limits, std::string(elements.device())));
  tensor.layout = pytorch::Layout::nested;
  tensor.count = 0;
  if (!error) tensor.edit_specials().parts = std::move(components);
  return finish(std::move(tensor));
}

/// The view of `whole`'s storage that starts `steps` strides after `whole` does.
Tensor component_of(const Tensor& whole, Dims shape, Dims strides, std::int64_t steps, std::int64_t stride,
                    const Limits& limits) {
  const TensorData& data = data_of(whole);
  const std::uint64_t offset = add_saturating(data.offset, steps, stride);
  if (steps < 0 || offset > INT64_MAX)
    fail(ErrorCode::malformed, "a nested tensor has a component at offset {}", steps);
  return strided_tensor(*data.storage, data.dtype, {shape, strides, static_cast<std::int64_t>(offset)}, limits,
                        data.flags);
}

std::vector<Tensor> split(const NestedParts& parts, std::size_t count, const Limits& limits) {
  const auto sizes = plain_elements<std::int64_t>(parts.sizes);
  const auto strides = plain_elements<std::int64_t>(parts.strides);
  const auto offsets = plain_elements<std::int64_t>(parts.offsets);
  const std::size_t rank = sizes.size() / count;
  std::vector<Tensor> components;
  components.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    components.push_back(component_of(parts.buffer, Dims(sizes).subspan(i * rank, rank),
                                      Dims(strides).subspan(i * rank, rank), offsets[i], 1, limits));
  }
  return components;
}

std::vector<Tensor> split(const JaggedParts& parts, std::size_t count, const Limits& limits) {
  const auto offsets = plain_elements<std::int64_t>(parts.offsets);
  const auto lengths = parts.lengths ? plain_elements<std::int64_t>(*parts.lengths) : std::vector<std::int64_t>();
  const Dims strides = parts.values.strides();
  std::vector<std::int64_t> shape(parts.values.shape().begin(), parts.values.shape().end());
  const std::int64_t total = shape[parts.dimension];
  if (std::ranges::min(offsets) < 0) fail(ErrorCode::malformed, "a jagged tensor has a negative offset");

  std::vector<Tensor> components;
  components.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::int64_t length = parts.lengths ? lengths[i] : offsets[i + 1] - offsets[i];
    if (length < 0 || length > total - offsets[i]) {
      fail(ErrorCode::malformed, "a jagged tensor has a component of length {} at offset {}, but only {} values",
           length, offsets[i], total);
    }
    shape[parts.dimension] = length;
    components.push_back(component_of(parts.values, shape, strides, offsets[i], strides[parts.dimension], limits));
  }
  return components;
}

}  // namespace

std::uint64_t components_cost(const Tensor& nested) noexcept {
  const auto* components = data_of(nested).parts<Components>();
  if (!components || nested.shape()[0] == 0) return 0;
  const auto* jagged = std::get_if<JaggedParts>(&components->parts);
  const std::uint64_t rank =
      jagged ? jagged->values.shape().size() : std::get_if<NestedParts>(&components->parts)->sizes.shape()[1];
  return add_saturating(0, nested.shape()[0], add_saturating(sizeof(TensorData) + 64, rank, 4 * sizeof(std::int64_t)));
}

Tensor nested_tensor(const NestedParts& parts, const Limits& limits) {
  check_table(parts.offsets, "offsets", 1);
  const std::int64_t count = parts.offsets.shape()[0];
  if (count > 0) {  // an empty one has tables with no dimensions
    check_table(parts.sizes, "sizes", 2);
    check_table(parts.strides, "strides", 2);
    if (parts.sizes.shape()[0] != count || !std::ranges::equal(parts.sizes.shape(), parts.strides.shape())) {
      fail(ErrorCode::malformed, "a nested tensor has {} offsets, but sizes with shape {} and strides with shape {}",
           count, dims_text(parts.sizes.shape()), dims_text(parts.strides.shape()));
    }
  }
  return list_of_components(parts.buffer, count, {parts, limits},
                            {parts.buffer, parts.sizes, parts.strides, parts.offsets});
}

Tensor jagged_tensor(const JaggedParts& parts, const Limits& limits) {
  check_table(parts.offsets, "offsets", 1);
  const std::int64_t count = parts.offsets.shape()[0] - 1;
  if (parts.lengths) check_table(*parts.lengths, "lengths", 1);
  if (count < 0 || (parts.lengths && parts.lengths->shape()[0] != count)) {
    fail(ErrorCode::malformed, "a jagged tensor needs one offset more than it has components");
  }
  if (parts.dimension < 0 || parts.dimension >= std::ssize(parts.values.shape())) {
    fail(ErrorCode::malformed, "the values of a jagged tensor have no dimension {}", parts.dimension);
  }
  return list_of_components(parts.values, count, {parts, limits},
                            {parts.values, parts.offsets, parts.lengths.value_or(parts.offsets)});
}

}  // namespace brine::detail

namespace brine::pytorch {

std::vector<Tensor> Tensor::components() const {
  if (layout() != Layout::nested) {
    detail::fail(ErrorCode::wrong_type, "expected a nested tensor, found a {} one", name_of(layout()));
  }
  const auto* components = data_->parts<detail::Components>();
  if (!components) throw Error(*data_->specials->unreadable);
  const auto count = detail::to_size(shape()[0]);
  if (count == 0) return {};
  detail::check_limit(&Limits::memory, components->limits, detail::components_cost(*this));
  return std::visit([&](const auto& parts) { return detail::split(parts, count, components->limits); },
                    components->parts);
}

}  // namespace brine::pytorch
