// The rebuild functions of dense tensors and parameters, and the table of them all.

#include <brine/internal/describe.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/load.hpp>
#include <brine/pytorch/classes.hpp>

#include <array>

#include "rebuild/functions.hpp"
#include "tensor/calls.hpp"
#include "tensor/storage_classes.hpp"
#include "tensor/storage_data.hpp"

namespace brine::detail {
namespace {

Error unknown_dtype(std::string_view name) {
  return {ErrorCode::unsupported, fmt::format("brine does not know the dtype '{}'", name)};
}

/// The class in a persistent id of the form ('storage', class, key, location, count).
std::optional<Global> storage_class_in(Value storage) {
  const auto persistent = storage.get_if<Persistent>();
  const auto id = persistent ? persistent->id().get_if<Tuple>() : std::nullopt;
  return id && id->size() >= 2 ? (*id)[1].get_if<Global>() : std::nullopt;
}

/// A view of something that nothing made a `Storage` of.
Tensor view_without_storage(Value storage, const Geometry& geometry, std::optional<std::string_view> dtype_name,
                            const Limits& limits) {
  if (storage.kind() != Kind::persistent && storage.kind() != Kind::object) fail_wrong_type("a storage", storage);
  const std::optional<Global> type = storage_class_in(storage);
  if (const std::optional<DType> dtype = type ? storage_class_dtype(*type) : std::nullopt) {
    return unreadable_tensor(
        {ErrorCode::no_data, "the tensor's storage is not in this pickle: open the whole checkpoint"},
        dtype_name.value_or(name_of(*dtype)), geometry, limits);
  }
  const std::string kind = type ? std::string(clipped(type->name())) : describe(storage);
  return unreadable_tensor({ErrorCode::unsupported, fmt::format("brine does not know the tensor's storage: {}", kind)},
                           dtype_name.value_or(type ? kind : ""), geometry, limits);
}

/// Returns the name of a flag that brine does not know, if one is set.
std::optional<std::string> read_metadata(Value metadata, TensorFlags& flags, Builder& builder) {
  if (metadata.is_none()) return std::nullopt;
  const auto entries = metadata.as<Entries>();
  builder.spend(entries.size() * price::node);
  for (const auto [key, value] : entries) {
    if (key == "conj") {
      flags.is_conj = read_flag(value);
    } else if (key == "neg") {
      flags.is_neg = read_flag(value);
    } else if (value != false) {
      return describe(key);
    }
  }
  return std::nullopt;
}

/// The view, requires_grad and hooks, then the dtype if one is given, then perhaps metadata.
Tensor view_with_flags(Items arguments, std::optional<std::string_view> dtype_name, Builder& builder) {
  const std::size_t required = dtype_name ? 7 : 6;
  TensorFlags flags{.requires_grad = read_flag(arguments[4])};
  const auto unknown = arguments.size() > required ? read_metadata(arguments[required], flags, builder) : std::nullopt;
  Tensor view = rebuild_view(arguments, builder.limits(), flags, dtype_name);
  if (!unknown) return view;
  return unreadable_tensor(
      {ErrorCode::unsupported, fmt::format("the tensor has a flag that brine does not know: {}", *unknown)},
      view.dtype_name(), {view.shape(), view.strides()}, builder.limits(), std::string(view.device()));
}

std::optional<Tensor> rebuild_v1(Items arguments, Builder& builder) {
  check_count(arguments, 4, 4);
  // Before there were scalars, a tensor with no dimensions was an empty one.
  const Storage* storage = arguments[0].resolved().find_native<Storage>();
  if (storage && storage->size_bytes() == 0 && read_dims(arguments[2], builder.limits()).empty())
    return Tensor(*storage);
  return rebuild_view(arguments, builder.limits());
}

std::optional<Tensor> rebuild_v2(Items arguments, Builder& builder) {
  check_count(arguments, 6, 7);
  return view_with_flags(arguments, std::nullopt, builder);
}

std::optional<Tensor> rebuild_v3(Items arguments, Builder& builder) {
  check_count(arguments, 7, 8);
  return view_with_flags(arguments, read_torch_name(arguments[6]), builder);
}

std::optional<Tensor> rebuild_parameter(Items arguments, Builder&) {
  check_count(arguments, 3, 4);
  const std::optional<Tensor> data = pytorch::find_tensor(arguments[0]);
  return data ? std::optional(with_autograd(*data, read_flag(arguments[1]), true)) : std::nullopt;
}

std::optional<Tensor> rebuild_meta(Items arguments, Builder& builder) {
  check_count(arguments, 4, 4);
  const DimVector shape = read_dims(arguments[1], builder.limits());
  const DimVector strides = read_dims(arguments[2], builder.limits());
  const Tensor tensor =
      meta_tensor(read_torch_name(arguments[0]), {span_of(shape), span_of(strides)}, builder.limits());
  return with_autograd(tensor, read_flag(arguments[3]), false);
}

std::optional<Tensor> rebuild_wrapper(Items arguments, Builder& builder) {
  check_count(arguments, 8, 8);
  const auto type = arguments[0].get_if<Global>();
  const DimVector shape = read_dims(arguments[2], builder.limits());
  const DimVector strides = read_dims(arguments[3], builder.limits());
  const Error reason(ErrorCode::unsupported,
                     fmt::format("only the code of the tensor subclass {} can compute its elements: read the tensors "
                                 "that are listed under its name",
                                 type ? clipped(type->name()) : "that it belongs to"));
  const Tensor tensor = unreadable_tensor(reason, read_torch_name(arguments[1]),
                                          {span_of(shape), span_of(strides), arguments[4].as<std::int64_t>()},
                                          builder.limits(), read_device_name(arguments[6]));
  return with_autograd(tensor, read_flag(arguments[7]), false);
}

std::optional<Tensor> rebuild_uninitialized(Items, Builder& builder) {
  return unreadable_tensor(
      {ErrorCode::no_data, "the tensor belongs to a lazy module that never ran, so it has no data"},
      name_of(DType::float32), {std::array<std::int64_t, 1>{0}, {}}, builder.limits());
}

std::optional<Tensor> tensor_or_array(Value value, Builder& builder) {
  if (auto tensor = pytorch::find_tensor(value)) return tensor;
  const auto share = [&](ByteSpan bytes, StorageInfo&& info) {
    return memory_storage(std::move(info), builder.share(bytes));
  };
  return numpy_tensor(value, share, builder.limits(), budget_of(builder).work());
}

/// How devices without storages, such as XLA, save a tensor: as a copy on the CPU.
std::optional<Tensor> rebuild_on_device(Items arguments, Builder& builder) {
  check_count(arguments, 4, 4);
  const std::optional<Tensor> source = tensor_or_array(arguments[0], builder);
  if (!source) return std::nullopt;
  const std::string_view name = read_torch_name(arguments[1]);
  const std::string device = read_device_name(arguments[2]);
  const std::optional<DType> dtype = find_dtype(name);
  if (!dtype) return unreadable_tensor(unknown_dtype(name), name, {source->shape(), {}}, builder.limits(), device);
  return with_autograd(moved_tensor(*source, device, *dtype), read_flag(arguments[3]), false);
}

constexpr RebuildFunction known_functions[] = {
    {"torch._utils", "_rebuild_tensor_v2", rebuild_v2},
    {"torch._utils", "_rebuild_tensor_v3", rebuild_v3},
    {"torch._utils", "_rebuild_tensor", rebuild_v1},
    {parameter_functions[0].module, parameter_functions[0].name, rebuild_parameter},
    {parameter_functions[1].module, parameter_functions[1].name, rebuild_parameter},
    {"torch._utils", "_rebuild_qtensor", rebuild_quantized},
    {"torch._utils", "_rebuild_sparse_tensor", rebuild_sparse},
    {"torch._utils", "_rebuild_sparse_csr_tensor", rebuild_sparse},
    {"torch._utils", "_rebuild_nested_tensor", rebuild_nested},
    {"torch._utils", "_rebuild_meta_tensor_no_storage", rebuild_meta},
    {"torch._utils", "_rebuild_wrapper_subclass", rebuild_wrapper},
    {"torch._utils", "_rebuild_device_tensor_from_numpy", rebuild_on_device},
    {"torch._utils", "_rebuild_device_tensor_from_cpu_tensor", rebuild_on_device},
    {"torch._utils", "_rebuild_xla_tensor", rebuild_on_device},
    {"torch.nested._internal.nested_tensor", "_rebuild_njt", rebuild_jagged},
    {"torch.nn.parameter", "UninitializedParameter", rebuild_uninitialized},
    {"torch.nn.parameter", "UninitializedBuffer", rebuild_uninitialized},
};

}  // namespace

std::span<const RebuildFunction> rebuild_functions() noexcept { return known_functions; }

Tensor rebuild_view(Items arguments, const Limits& limits, TensorFlags flags,
                    std::optional<std::string_view> dtype_name) {
  const DimVector shape = read_dims(arguments[2], limits);
  const DimVector strides = read_dims(arguments[3], limits);
  const Geometry geometry{span_of(shape), span_of(strides), arguments[1].as<std::int64_t>()};
  const Value source = arguments[0].resolved();
  const Storage* storage = source.find_native<Storage>();
  if (!storage) return view_without_storage(source, geometry, dtype_name, limits);

  // TorchScript gives a meta tensor a storage with no bytes.
  if (storage->device() == "meta" && storage->size_bytes() == 0) {
    return with_autograd(meta_tensor(dtype_name.value_or(name_of(storage->dtype())), geometry, limits),
                         flags.requires_grad, false);
  }
  const std::optional<DType> dtype = dtype_name ? find_dtype(*dtype_name) : storage->dtype();
  if (dtype) return strided_tensor(*storage, *dtype, geometry, limits, flags);
  return unreadable_tensor(unknown_dtype(*dtype_name), *dtype_name, geometry, limits,
                           std::string(clipped(storage->device())));
}

std::optional<Tensor> rebuild_from_type(Items arguments, Builder& builder) {
  check_count(arguments, 4, 4);
  const auto function = arguments[0].get_if<Global>();
  for (const auto& [module, name, rebuild] : known_functions) {
    if (!function || !function->is(module, name)) continue;
    std::optional<Tensor> tensor = rebuild(arguments[2].as<Items>(), builder);
    return rebuild == rebuild_wrapper ? rebuild_subclass(*tensor, arguments, builder) : tensor;
  }
  return std::nullopt;
}

}  // namespace brine::detail
