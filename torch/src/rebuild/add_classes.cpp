#include <brine/internal/fail.hpp>
#include <brine/pytorch/classes.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "rebuild/functions.hpp"
#include "rebuild/load_from_bytes.hpp"
#include "tensor/calls.hpp"
#include "tensor/storage_classes.hpp"

namespace brine::detail {
namespace {

void add_unless_known(Registry& registry, std::string_view module, std::string_view name, Reconstructor make = {}) {
  if (!registry.find(module, name)) registry.add(module, name, std::move(make));
}

/// Whether an error is about arguments of a number or kind that brine does not expect, as a later PyTorch may write
/// them. Those leave the rest of the file readable. Arguments that contradict each other or the storage are damage.
bool is_misunderstanding(const Error& error) {
  return error.code() == ErrorCode::wrong_type || error.code() == ErrorCode::not_found ||
         error.code() == ErrorCode::out_of_range;
}

Error in_call(ErrorCode code, const Error& error, Object call) {
  return {code, fmt::format("{}, in a call of {}", error.message(), call.type()->name()), error.location()};
}

/// An unreadable tensor, with the dtype and shape that the call's first arguments give if they are the usual ones.
Tensor odd_tensor(Object call, const Error& error, Builder& builder) {
  const Error reason = in_call(ErrorCode::unsupported, error, call);
  try {
    const Items arguments = call.args();
    const std::optional<Tensor> wrapped = pytorch::find_tensor(arguments[0]);
    const Tensor like = wrapped ? *wrapped : rebuild_view(arguments, builder.limits());
    // The bytes of an untyped storage say nothing of the dtype.
    const bool is_typed = wrapped || like.dtype() != DType::uint8;
    return unreadable_tensor(reason, is_typed ? like.dtype_name() : "", {like.shape(), {}}, builder.limits());
  } catch (const Error& other) {
    if (other.code() == ErrorCode::over_limit) throw;
    builder.spend(price::exception);
    return unreadable_tensor(reason, "", {std::array<std::int64_t, 1>{0}, {}}, builder.limits());
  }
}

/// A call with memoized arguments takes five bytes, whatever its tensor then holds: many dimensions, or an error.
std::uint64_t making_cost(const Tensor& tensor) {
  constexpr std::uint64_t error_nodes = 128;
  return (2 * tensor.shape().size() + (tensor.why_unreadable() ? error_nodes : 0)) * price::node;
}

template <class Make>
Reconstructor reconstructor_of(Make make) {
  return [make](Object call, Builder& builder) {
    decltype(make(call, builder)) made;
    constexpr bool makes_tensors = std::same_as<decltype(made), std::optional<Tensor>>;
    try {
      made = make(call, builder);
    } catch (const Error& error) {
      if (error.code() == ErrorCode::malformed) throw in_call(ErrorCode::malformed, error, call);
      if (!is_misunderstanding(error)) throw;
      builder.spend(price::rethrown_exception);
      made = {};  // GCC 12 may have dropped its first value, although the call threw
      if constexpr (makes_tensors) made = odd_tensor(call, error, builder);
    }
    if constexpr (makes_tensors) {
      if (made) builder.spend(making_cost(*made));
    }
    return made ? Native(std::move(*made)) : Native();
  };
}

Reconstructor of_arguments(Rebuild rebuild) {
  return reconstructor_of([rebuild](Object call, Builder& builder) { return rebuild(call.args(), builder); });
}

std::optional<Value> first_argument(Object call, Builder&) { return call.args()[0].resolved(); }

void add_tensors(Registry& registry) {
  for (const auto& [module, name, rebuild] : rebuild_functions()) {
    add_unless_known(registry, module, name, of_arguments(rebuild));
  }
  for (const auto [module, name] : typed_tensor_functions) {
    add_unless_known(registry, module, name, of_arguments(rebuild_from_type));
  }
  add_unless_known(registry, "torch.storage", "_load_from_bytes", load_from_bytes());
  for (const char* name :
       {"build_intlist", "build_doublelist", "build_boollist", "build_tensorlist", "restore_type_tag"}) {
    add_unless_known(registry, "torch.jit._pickle", name, reconstructor_of(first_argument));
  }
}

/// The later dtypes have storage classes that persistent ids name, but that were never called.
bool had_tensor_class(DType dtype) {
  using enum DType;
  constexpr std::array old{uint8, int8, int16, int32, int64, float16, float32, float64, boolean, bfloat16};
  return std::ranges::count(old, dtype) != 0;
}

void add_old_classes(Registry& registry) {
  for (const auto [stem, dtype] : type_names()) {
    const std::string storage = std::string(stem) + "Storage";
    if (!had_tensor_class(dtype)) {
      add_unless_known(registry, "torch", storage);
      continue;
    }
    for (const char* module : {"torch", "torch.cuda"}) {
      add_unless_known(registry, module, storage, reconstructor_of(rebuild_typed_storage));
      add_unless_known(registry, module, std::string(stem) + "Tensor", reconstructor_of(rebuild_typed_tensor));
    }
  }
  add_unless_known(registry, "torch", "Tensor", reconstructor_of(rebuild_variable));
  add_unless_known(registry, "torch.autograd.variable", "Variable", reconstructor_of(rebuild_variable));
  add_unless_known(registry, "torch.nn.parameter", "Parameter", reconstructor_of(rebuild_variable));
}

void add_plain_data(Registry& registry) {
  for (const std::string& name : torch_constants()) add_unless_known(registry, "torch", name);
  for (const auto [module, name] : plain_value_functions) add_unless_known(registry, module, name);
  add_unless_known(registry, "torch.storage", "UntypedStorage");
  add_unless_known(registry, "torch.storage", "_UntypedStorage");
  add_unless_known(registry, "torch.nn.parameter", "Buffer");
  add_unless_known(registry, "torch.nested._internal.nested_tensor", "NestedTensor");
  // A memory format is saved as "torch.channels_last" of the first module that imports torch. Strict mode judges each
  // attribute that a pickle takes from that `torch` by itself.
  for (const char* name :
       {"torch", "torch.channels_last", "torch.channels_last_3d", "torch.contiguous_format", "torch.preserve_format"}) {
    add_unless_known(registry, "torch._utils", name);
  }
}

}  // namespace
}  // namespace brine::detail

void brine::pytorch::add_classes(Registry& registry) {
  detail::add_tensors(registry);
  detail::add_old_classes(registry);
  detail::add_plain_data(registry);
}
