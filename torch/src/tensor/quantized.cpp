#include <brine/internal/endian.hpp>
#include <brine/internal/fail.hpp>

#include <cmath>

#include "tensor/readers.hpp"

namespace brine::detail {
namespace {

bool is_real_number(DType dtype) {
  const DTypeKind kind = kind_of(dtype);
  return kind == DTypeKind::floating || kind == DTypeKind::signed_integer || kind == DTypeKind::unsigned_integer;
}

void check_channels(const Tensor& integers, const Tensor& parameters, std::string_view what,
                    std::optional<std::size_t> axis) {
  const std::uint64_t channels = axis ? integers.shape()[*axis] : 1;
  if (parameters.element_count() != channels) {
    fail(ErrorCode::malformed, "a quantized tensor has {} channels but {} {}", channels, parameters.element_count(),
         what);
  }
  if (data_of(parameters).is_plain() && !is_real_number(parameters.dtype())) {
    fail(ErrorCode::malformed, "the {} of a quantized tensor cannot be {}", what, parameters.dtype_name());
  }
}

/// Rounds to float32 as IEEE 754 does; a plain cast of a number beyond its range is undefined.
float to_float32(double number) {
  constexpr double rounds_to_infinity = 0x1.ffffffp127;
  if (std::fabs(number) >= rounds_to_infinity) return number < 0 ? -INFINITY : INFINITY;
  return static_cast<float>(number);
}

/// PyTorch subtracts a single zero point in int32 and multiplies in float32. It subtracts a channel's zero point in
/// float32, and multiplies in float64.
class Dequantizer {
 public:
  Dequantizer(const TensorData& tensor, const QuantizedParts& parts, const ReadRequest& request)
      : read_integers_(view_reader(tensor, {DType::int32, request.first, request.count, request.threads})),
        scales_(plain_elements<double>(parts.scales)),
        run_(parts.axis ? element_count(tensor.shape().subspan(*parts.axis + 1)) : tensor.count) {
    if (parts.axis) {
      zero_points_ = plain_elements<float>(parts.zero_points);
    } else {
      scales_[0] = to_float32(scales_[0]);
      zero_points_ = {0};
      whole_zero_point_ = static_cast<std::uint32_t>(plain_elements<std::int64_t>(parts.zero_points)[0]);
    }
  }

  void operator()(std::uint64_t first, std::uint64_t count, std::span<std::byte> out) const {
    read_integers_(first, count, out);
    for (std::uint64_t done = 0; done < count;) {
      const std::uint64_t channel = (first + done) / run_ % scales_.size();
      const std::uint64_t end = std::min(count, done + run_ - (first + done) % run_);
      const double scale = scales_[channel];
      const float zero_point = zero_points_[channel];
      for (; done < end; ++done) {
        std::byte* element = out.data() + done * sizeof(float);
        const auto integer = static_cast<std::int32_t>(load_little<std::uint32_t>(element) - whole_zero_point_);
        store_little(element, to_float32(static_cast<double>(static_cast<float>(integer) - zero_point) * scale));
      }
    }
  }

 private:
  RangeReader read_integers_;
  std::vector<double> scales_;
  std::vector<float> zero_points_;
  std::uint32_t whole_zero_point_ = 0;  // unsigned, so that the difference wraps around
  std::uint64_t run_;                   // how many consecutive elements belong to one channel
};

Tensor integers_of(const TensorData& tensor) {
  TensorData integers = tensor;
  integers.dtype = stored_dtype(tensor.dtype);
  integers.edit_specials().parts = {};
  if (elements_per_byte(tensor.dtype) > 1) {
    integers.count = brine::size_bytes(tensor.dtype, tensor.count);
    integers.dims = {static_cast<std::int64_t>(integers.count), 1};
  }
  return finish(std::move(integers));
}

}  // namespace

Tensor quantized_tensor(const Tensor& integers, Tensor scales, Tensor zero_points, std::optional<std::int64_t> axis,
                        const Limits& limits) {
  if (integers.why_unreadable()) return integers;
  if (kind_of(integers.dtype()) != DTypeKind::quantized) {
    fail(ErrorCode::malformed, "a quantized tensor cannot be {}", integers.dtype_name());
  }
  if (axis && (*axis < 0 || *axis >= std::ssize(integers.shape()))) {
    fail(ErrorCode::malformed, "a quantized tensor with shape {} has no axis {}", dims_text(integers.shape()), *axis);
  }
  check_channels(integers, scales, "scales", axis);
  check_channels(integers, zero_points, "zero points", axis);

  TensorData tensor = data_of(integers);
  Specials& specials = tensor.edit_specials();
  specials.unreadable = part_error(scales, "scales");
  if (!specials.unreadable) specials.unreadable = part_error(zero_points, "zero points");
  specials.extra_read_cost = add_saturating(0, scales.element_count(), sizeof(double) + sizeof(float));
  if (!specials.unreadable && axis) specials.unreadable = dense_size_error(specials.extra_read_cost, limits);
  if (!specials.unreadable) specials.parts = QuantizedParts{std::move(scales), std::move(zero_points), axis};
  return finish(std::move(tensor));
}

RangeReader dequantizing_reader(const TensorData& tensor, const ReadRequest& request) {
  if (request.count == 0) return view_reader(tensor, request);
  return Dequantizer(tensor, *tensor.parts<QuantizedParts>(), request);
}

}  // namespace brine::detail

namespace brine::pytorch {

std::optional<Quantization> Tensor::quantization() const {
  const auto* parts = data_->parts<detail::QuantizedParts>();
  if (!parts) return std::nullopt;
  return Quantization{detail::integers_of(*data_), parts->scales, parts->zero_points, parts->axis};
}

}  // namespace brine::pytorch
