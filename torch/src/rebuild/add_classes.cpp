#include <brine/internal/fail.hpp>
#include <brine/pytorch/classes.hpp>

#include <fmt/core.h>

#include "rebuild/functions.hpp"
#include "rebuild/load_from_bytes.hpp"
#include "tensor/storage_classes.hpp"

namespace brine::detail {
namespace {

void add_unless_known(Registry& registry, std::string_view module, std::string_view name, Reconstructor make = {}) {
  if (!registry.find(module, name)) registry.add(module, name, std::move(make));
}

/// An argument of the wrong kind is a fault in the file, and the message says in which call.
[[noreturn]] void fail_in_call(Object call, const Error& error) {
  const ErrorCode code = error.code();
  if (code != ErrorCode::wrong_type && code != ErrorCode::not_found && code != ErrorCode::out_of_range &&
      code != ErrorCode::malformed) {
    throw Error(error);
  }
  throw Error(ErrorCode::malformed, fmt::format("{}, in a call of {}", error.message(), call.type()->name()),
              error.location());
}

/// A call with memoized arguments takes five bytes, whatever its tensor then holds: many dimensions, or an error.
std::uint64_t making_cost(const Tensor& tensor) {
  constexpr std::uint64_t error_nodes = 128;
  return (2 * tensor.shape().size() + (tensor.why_unreadable() ? error_nodes : 0)) * price::node;
}

template <class Make>
Reconstructor reconstructor_of(Make make) {
  return [make](Object call, Builder& builder) {
    try {
      auto made = make(call, builder);
      if constexpr (std::same_as<decltype(made), std::optional<Tensor>>) {
        if (made) builder.spend(making_cost(*made));
      }
      return made ? Native(std::move(*made)) : Native();
    } catch (const Error& error) {
      fail_in_call(call, error);
    }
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
  for (const char* module : {"torch._tensor", "torch.tensor"}) {
    add_unless_known(registry, module, "_rebuild_from_type", of_arguments(rebuild_from_type));
    add_unless_known(registry, module, "_rebuild_from_type_v2", of_arguments(rebuild_from_type));
  }
  add_unless_known(registry, "torch.storage", "_load_from_bytes", load_from_bytes());
  for (const char* name :
       {"build_intlist", "build_doublelist", "build_boollist", "build_tensorlist", "restore_type_tag"}) {
    add_unless_known(registry, "torch.jit._pickle", name, reconstructor_of(first_argument));
  }
}

void add_old_classes(Registry& registry) {
  for (const auto [stem, dtype] : type_names()) {
    // The later types are named in persistent ids, but were never called.
    const bool is_old = dtype <= DType::float64 || dtype == DType::boolean || dtype == DType::bfloat16;
    const std::string storage = std::string(stem) + "Storage";
    if (!is_old) {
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
  for (const DType dtype : all_dtypes()) add_unless_known(registry, "torch", name_of(dtype));
  for (int bits = 1; bits < 8; ++bits) {  // dtypes that only meta tensors and wrapper subclasses can have
    add_unless_known(registry, "torch", fmt::format("int{}", bits));
    add_unless_known(registry, "torch", fmt::format("uint{}", bits));
  }
  for (const char* name : {"Size", "device", "per_tensor_affine", "per_tensor_symmetric", "per_channel_affine",
                           "per_channel_symmetric", "per_channel_affine_float_qparams"}) {
    add_unless_known(registry, "torch", name);
  }
  add_unless_known(registry, "torch.storage", "UntypedStorage");
  add_unless_known(registry, "torch.storage", "_UntypedStorage");
  add_unless_known(registry, "torch.serialization", "_get_layout");
  add_unless_known(registry, "torch.nn.parameter", "Buffer");
  add_unless_known(registry, "torch.nested._internal.nested_tensor", "NestedTensor");
}

}  // namespace
}  // namespace brine::detail

void brine::pytorch::add_classes(Registry& registry) {
  detail::add_tensors(registry);
  detail::add_old_classes(registry);
  detail::add_plain_data(registry);
}
