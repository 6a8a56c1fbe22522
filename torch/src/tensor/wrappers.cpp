// Tensor subclasses that are stored as other tensors, and the one kind whose elements brine computes: codes that are
// scaled block by block.

#include <brine/detail/sizes.hpp>

#include <algorithm>

#include "tensor/readers.hpp"

namespace brine::detail {
namespace {

bool holds_real_numbers(const Tensor& part) {
  const DTypeKind kind = kind_of(part.dtype());
  return data_of(part).is_plain() &&
         (kind == DTypeKind::floating || kind == DTypeKind::signed_integer || kind == DTypeKind::unsigned_integer);
}

bool fit_together(const Tensor& wrapper, const ScaledParts& parts) {
  const Dims shape = wrapper.shape();
  if (kind_of(wrapper.dtype()) != DTypeKind::floating || !std::ranges::equal(parts.codes.shape(), shape)) return false;
  if (parts.block.size() != shape.size()) return false;
  std::uint64_t blocks = 1;
  for (std::size_t dim = 0; dim < shape.size(); ++dim) {
    if (parts.block[dim] <= 0 || shape[dim] % parts.block[dim] != 0) return false;
    blocks *= shape[dim] / parts.block[dim];
  }
  const auto has_one_for_each_block = [&](const Tensor& part) {
    return holds_real_numbers(part) && part.element_count() == blocks;
  };
  return holds_real_numbers(parts.codes) && has_one_for_each_block(parts.scales) &&
         (!parts.zero_points || has_one_for_each_block(*parts.zero_points));
}

class BlockScaler {
 public:
  BlockScaler(const TensorData& tensor, const ReadRequest& request)
      : tensor_(tensor),
        parts_(*tensor.parts<ScaledParts>()),
        read_codes_(view_reader(data_of(parts_.codes), {DType::float64, request.first, request.count})),
        scales_(plain_elements<double>(parts_.scales)),
        zero_points_(parts_.zero_points ? plain_elements<double>(*parts_.zero_points) : std::vector<double>()) {}

  void operator()(std::uint64_t first, std::uint64_t count, std::span<std::byte> out) {
    constexpr std::uint64_t cached_elements = 1U << 15U;
    const auto scale = [this](auto... piece) { scale_piece(piece...); };
    for_each_piece(first, count, out, tensor_.dtype, scale, cached_elements);
  }

 private:
  /// The products are exact in float64, so they are rounded just as those that torchao forms in float32.
  void scale_piece(std::uint64_t first, std::uint64_t count, std::span<std::byte> out) {
    numbers_.resize(to_size(count));
    read_codes_(first, count, std::as_writable_bytes(std::span(numbers_)));
    const std::uint64_t run = parts_.block.empty() ? 1 : parts_.block.back();
    for (std::uint64_t done = 0; done < count;) {
      const std::uint64_t block = block_of(first + done);
      const double scale = scales_[block];
      const double zero_point = zero_points_.empty() ? 0 : zero_points_[block];
      const std::uint64_t end = std::min(count, done + run - (first + done) % run);
      for (; done < end; ++done) numbers_[done] = (numbers_[done] - zero_point) * scale;
    }
    convert_elements(std::as_bytes(std::span(numbers_)), DType::float64, out, tensor_.dtype);
  }

  [[nodiscard]] std::uint64_t block_of(std::uint64_t element) const {
    const Dims shape = tensor_.shape();
    std::uint64_t block = 0;
    std::uint64_t stride = 1;
    for (std::size_t dim = shape.size(); dim-- > 0; element /= shape[dim]) {
      block += element % shape[dim] / parts_.block[dim] * stride;
      stride *= shape[dim] / parts_.block[dim];
    }
    return block;
  }

  const TensorData& tensor_;
  const ScaledParts& parts_;
  RangeReader read_codes_;
  std::vector<double> scales_;
  std::vector<double> zero_points_;
  std::vector<double> numbers_;
};

}  // namespace

Tensor wrapper_subclass(const Tensor& description, std::span<const Tensor> inner, Builder& builder) {
  TensorData tensor = data_of(description);
  auto all = std::make_shared<InnerTensors>();
  for (const Tensor& part : inner) {
    all->push_back(TensorAccess::weak(part));
    if (!is_wrapper_subclass(part)) continue;
    const InnerTensors& deeper = *data_of(part).specials->inner;
    builder.spend(deeper.size() * price::rebuilt_item);
    all->insert(all->end(), deeper.begin(), deeper.end());
  }
  tensor.edit_specials().inner = std::move(all);
  return finish(std::move(tensor));
}

bool is_wrapper_subclass(const Tensor& tensor) noexcept {
  const TensorData& data = data_of(tensor);
  return data.specials && data.specials->inner;
}

std::vector<const void*> inner_tensors(const Tensor& tensor) {
  std::vector<const void*> identities;
  if (!is_wrapper_subclass(tensor)) return identities;
  for (const auto& part : *data_of(tensor).specials->inner) {
    if (const auto alive = part.lock()) identities.push_back(alive.get());
  }
  return identities;
}

std::optional<Tensor> scaled_tensor(const Tensor& description, ScaledParts parts, const Limits& limits) {
  if (!fit_together(description, parts)) return std::nullopt;
  TensorData tensor(description.dtype(), {description.shape(), {}}, limits);
  tensor.flags.requires_grad = description.requires_grad();
  Specials& specials = tensor.edit_specials();
  specials.device = description.device();
  const std::uint64_t runs = tensor.count / (parts.block.empty() ? 1 : parts.block.back());
  const std::uint64_t tables = add_saturating(0, parts.scales.element_count(), 2 * sizeof(double));
  specials.extra_read_cost =
      add_saturating(add_saturating(tables, runs, tensor.rank() * price::node), read_cost(parts.codes));
  specials.unreadable = dense_size_error(tables, limits);
  specials.parts = std::move(parts);
  return finish(std::move(tensor));
}

RangeReader scaling_reader(const TensorData& tensor, const ReadRequest& request) {
  return BlockScaler(tensor, request);
}

}  // namespace brine::detail
