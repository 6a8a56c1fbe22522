#pragma once

// The functions and classes by which PyTorch spells a tensor.

#include "rebuild/arguments.hpp"

namespace brine::detail {

/// Gives nothing where an argument is an object that brine does not know: the call then stays an ordinary object,
/// and naming finds the tensors inside it.
using Rebuild = std::optional<Tensor> (*)(Items arguments, Builder& builder);

struct RebuildFunction {
  std::string_view module;
  std::string_view name;
  Rebuild rebuild;
};

/// Those that need nothing but their arguments.
[[nodiscard]] std::span<const RebuildFunction> rebuild_functions() noexcept;

/// `_rebuild_from_type`, which calls one of those.
[[nodiscard]] std::optional<Tensor> rebuild_from_type(Items arguments, Builder& builder);

/// A wrapper subclass, given what `_rebuild_wrapper_subclass` says of it and the arguments of `_rebuild_from_type`.
[[nodiscard]] Tensor rebuild_subclass(const Tensor& description, Items arguments, Builder& builder);

/// The view that the first four arguments describe: storage, offset, shape and strides.
[[nodiscard]] Tensor rebuild_view(Items arguments, const Limits& limits, TensorFlags flags = {},
                                  std::optional<std::string_view> dtype_name = {});

[[nodiscard]] std::optional<Tensor> rebuild_quantized(Items arguments, Builder& builder);
[[nodiscard]] std::optional<Tensor> rebuild_sparse(Items arguments, Builder& builder);
[[nodiscard]] std::optional<Tensor> rebuild_nested(Items arguments, Builder& builder);
[[nodiscard]] std::optional<Tensor> rebuild_jagged(Items arguments, Builder& builder);

// The forms from before PyTorch 0.4.

/// `torch.FloatTensor` and its siblings.
[[nodiscard]] std::optional<Tensor> rebuild_typed_tensor(Object object, Builder& builder);
/// `torch.FloatStorage` and its siblings.
[[nodiscard]] std::optional<Storage> rebuild_typed_storage(Object object, Builder& builder);
/// `Variable`, `Parameter` and `Tensor`.
[[nodiscard]] std::optional<Tensor> rebuild_variable(Object object, Builder& builder);

/// A tensor of the numbers in a list, or in lists of lists.
[[nodiscard]] Tensor tensor_of_numbers(Value numbers, DType dtype, Builder& builder);

}  // namespace brine::detail
