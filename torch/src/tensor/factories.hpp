#pragma once

// How the rest of the torch layer makes tensors from what a file says. Each function checks what it is given, and
// reports a fault as `ErrorCode::malformed`. The limits must be fixed for the input already.

#include <brine/builder.hpp>
#include <brine/detail/budget.hpp>
#include <brine/pytorch/tensor.hpp>

#include <functional>
#include <string>

namespace brine::detail {

struct StorageInfo;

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

[[nodiscard]] pytorch::Tensor meta_tensor(std::string_view dtype_name, const Geometry& geometry, const Limits& limits);

/// The same elements, as a parameter or not and with or without `requires_grad`.
[[nodiscard]] pytorch::Tensor with_autograd(const pytorch::Tensor& tensor, bool requires_grad, bool is_parameter);

/// `tensor.to(device, dtype)`.
[[nodiscard]] pytorch::Tensor moved_tensor(const pytorch::Tensor& tensor, std::string device, DType dtype);

/// `integers` is a view of a quantized dtype. Without an axis, there is one scale and one zero point.
[[nodiscard]] pytorch::Tensor quantized_tensor(const pytorch::Tensor& integers, pytorch::Tensor scales,
                                               pytorch::Tensor zero_points, std::optional<std::int64_t> axis,
                                               const Limits& limits);

/// The shapes of the parts are checked here, and the indices when the dense form is read.
[[nodiscard]] pytorch::Tensor sparse_tensor(pytorch::Layout layout, std::span<const std::int64_t> shape,
                                            pytorch::SparseParts parts, const Limits& limits);

/// Component i is the view of `buffer` that row i of `sizes`, `strides` and `offsets` describes.
struct NestedParts {
  pytorch::Tensor buffer;
  pytorch::Tensor sizes;
  pytorch::Tensor strides;
  pytorch::Tensor offsets;
};
[[nodiscard]] pytorch::Tensor nested_tensor(const NestedParts& parts, const Limits& limits);

/// Component i is the slice of `values` along `dimension` that starts at offset i, and ends after length i or, without
/// lengths, at the next offset.
struct JaggedParts {
  pytorch::Tensor values;
  pytorch::Tensor offsets;
  std::optional<pytorch::Tensor> lengths;
  std::int64_t dimension;
};
[[nodiscard]] pytorch::Tensor jagged_tensor(const JaggedParts& parts, const Limits& limits);

/// Checks every index of a sparse tensor without making its dense form. Any other tensor passes.
void check_sparse_indices(const pytorch::Tensor& tensor, Budget& budget);

/// An element is (code - zero point) * scale, with one scale and zero point for each block, in row-major order.
struct ScaledParts {
  pytorch::Tensor codes;
  pytorch::Tensor scales;
  std::optional<pytorch::Tensor> zero_points;
  std::vector<std::int64_t> block;
};
/// A tensor like `description` that is computed from the parts. Nothing if they do not fit it.
[[nodiscard]] std::optional<pytorch::Tensor> scaled_tensor(const pytorch::Tensor& description, ScaledParts parts,
                                                           const Limits& limits);

/// `description` as a tensor subclass that is stored as the tensors among its attributes, as torchao's weights are.
[[nodiscard]] pytorch::Tensor wrapper_subclass(const pytorch::Tensor& description,
                                               std::span<const pytorch::Tensor> inner, Builder& builder);
[[nodiscard]] bool is_wrapper_subclass(const pytorch::Tensor& tensor) noexcept;
/// The identities of the tensors that a wrapper subclass is stored as, at any depth. None for any other tensor.
[[nodiscard]] std::vector<const void*> inner_tensors(const pytorch::Tensor& tensor);

/// The bytes that one whole read goes through: more than `size_bytes` for a sparse tensor with many entries.
[[nodiscard]] std::uint64_t read_cost(const pytorch::Tensor& tensor) noexcept;

/// Every storage that a read may touch, those of its parts included.
[[nodiscard]] std::vector<pytorch::Storage> storages_of(const pytorch::Tensor& tensor);

/// The memory that `nested.components()` takes.
[[nodiscard]] std::uint64_t components_cost(const pytorch::Tensor& nested) noexcept;

/// "[2, 3]".
[[nodiscard]] std::string dims_text(std::span<const std::int64_t> dims);

/// Makes a storage of bytes that lie in a document.
using ShareBytes = std::function<pytorch::Storage(ByteSpan bytes, StorageInfo&& info)>;
/// The storages keep the document's bytes alive. The function borrows the document.
[[nodiscard]] ShareBytes sharing_with(const Document& document);

/// A NumPy array of numbers or bools as a tensor; nothing for any other value. A faulty array is an unreadable tensor.
[[nodiscard]] std::optional<pytorch::Tensor> numpy_tensor(Value value, const ShareBytes& share, const Limits& limits,
                                                          Account& work);

/// One box of a larger tensor.
struct Chunk {
  std::vector<std::int64_t> offsets;
  pytorch::Tensor tensor;
};

/// The tensor that the chunks make up. They must have its dtype, and cover each element exactly once.
[[nodiscard]] pytorch::Tensor chunked_tensor(DType dtype, std::span<const std::int64_t> shape,
                                             std::vector<Chunk> chunks, Budget& budget);

}  // namespace brine::detail
