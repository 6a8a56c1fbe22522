#pragma once

// PyTorch's classes in the object graph.

#include <brine/pytorch/tensor.hpp>
#include <brine/registry.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace brine::pytorch {

/// Adds the functions by which PyTorch's pickles rebuild tensors, so that each such call gets a `Tensor` as its native.
/// It also makes PyTorch's dtypes, storage classes and other plain data known to strict mode. Names that `registry` has
/// already are left as they are. `open` does this by itself; call it to read tensors with `load` or `load_file`.
void add_classes(Registry& registry);

/// `torch.Size`.
struct Size {
  std::vector<std::int64_t> dims;

  bool operator==(const Size&) const = default;
};

/// `torch.device`.
struct Device {
  std::string type;                     ///< "cpu", "cuda"...
  std::optional<std::int64_t> index{};  ///< The 1 of "cuda:1".

  bool operator==(const Device&) const = default;
};

/// The tensor that a rebuild function made of this value, if one did. `value.as<Tensor>()` also takes a bare storage.
[[nodiscard]] std::optional<Tensor> find_tensor(Value value) noexcept;

/// For `PrettyOptions::describe`: a tensor or storage as text such as "tensor(float32, [2, 3])". Else nothing.
[[nodiscard]] std::optional<std::string> describe_tensor(Value value);

/// For `JsonOptions::replace`: a tensor or storage as a dict of its type, dtype, shape, layout and device.
[[nodiscard]] std::optional<Value> describe_tensor_as_dict(Value value, Builder& builder);

}  // namespace brine::pytorch

namespace brine {

// With <brine/convert.hpp>, these serve `value.as<T>()` and `builder.make(t)`.

template <>
struct Converter<pytorch::Size> {
  static pytorch::Size from(Value value);
  static Value make(Builder& builder, const pytorch::Size& size);
};

template <>
struct Converter<pytorch::Device> {
  static pytorch::Device from(Value value);
  static Value make(Builder& builder, const pytorch::Device& device);
};

/// `torch.float32` and the other dtypes.
template <>
struct Converter<DType> {
  static DType from(Value value);
  static Value make(Builder& builder, DType dtype);
};

}  // namespace brine
