#pragma once

// The classes, such as torch.FloatStorage, by which PyTorch's pickles name a dtype.

#include <brine/dtype.hpp>
#include <brine/value.hpp>

#include <string>
#include <vector>

namespace brine::detail {

/// The dtype of a class such as `torch.FloatStorage`, `torch.cuda.HalfStorage` or `torch.storage.UntypedStorage`
/// (uint8). For a class that brine does not know, leave the persistent id without a native: its tensors are then
/// listed as unreadable.
[[nodiscard]] std::optional<DType> storage_class_dtype(Global storage_class) noexcept;

/// The class that `torch.save` names for a dtype, such as "FloatStorage". Nothing for those that it saves untyped.
[[nodiscard]] std::optional<std::string> storage_class_name(DType dtype);

/// The dtype of a class such as `torch.cuda.FloatTensor`.
[[nodiscard]] std::optional<DType> tensor_class_dtype(Global tensor_class) noexcept;

/// What PyTorch puts before "Storage" or "Tensor" in the name of a class.
struct TypeName {
  std::string_view stem;
  DType dtype;
};
[[nodiscard]] std::span<const TypeName> type_names() noexcept;

/// The names of the dtypes and quantization schemes in the module `torch`.
[[nodiscard]] const std::vector<std::string>& torch_constants();

}  // namespace brine::detail
