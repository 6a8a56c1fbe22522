#pragma once

// How the rest of the torch layer makes tensors from what a file says. Each function checks what it is given, and
// reports a fault as `ErrorCode::malformed`. The limits must be fixed for the input already.

#include <brine/limits.hpp>
#include <brine/pytorch/tensor.hpp>

#include <string>

namespace brine::detail {

/// Which elements of a storage a tensor shows. The strides and the offset count elements.
struct Geometry {
  std::span<const std::int64_t> shape;
  std::span<const std::int64_t> strides;
  std::int64_t offset = 0;
};

struct TensorFlags {
  bool requires_grad = false;
  bool is_parameter = false;
  bool is_conj = false;
  bool is_neg = false;
};

[[nodiscard]] pytorch::Tensor strided_tensor(pytorch::Storage storage, DType dtype, const Geometry& geometry,
                                             const Limits& limits, TensorFlags flags = {});

/// Row-major, from the start of the storage.
[[nodiscard]] pytorch::Tensor contiguous_tensor(pytorch::Storage storage, DType dtype,
                                                std::span<const std::int64_t> shape, const Limits& limits);

/// A tensor that is listed but cannot be read: each read throws `reason`. Empty strides mean row-major.
[[nodiscard]] pytorch::Tensor unreadable_tensor(Error reason, std::string_view dtype_name, const Geometry& geometry,
                                                const Limits& limits, std::string device = "cpu");

/// One box of a larger tensor.
struct Chunk {
  std::vector<std::int64_t> offsets;
  pytorch::Tensor tensor;
};

/// The tensor that the chunks make up. They must have its dtype, and cover each element exactly once.
[[nodiscard]] pytorch::Tensor chunked_tensor(DType dtype, std::span<const std::int64_t> shape,
                                             std::vector<Chunk> chunks, const Limits& limits);

}  // namespace brine::detail
