#include "tensor/calls.hpp"

#include <brine/detail/budget.hpp>
#include <brine/pytorch/classes.hpp>
#include <brine/pytorch/save.hpp>

#include <algorithm>

namespace brine {

std::optional<pytorch::Tensor> pytorch::find_tensor(Value value) noexcept {
  const Tensor* tensor = value.find_native<Tensor>();
  if (!tensor) tensor = value.resolved().find_native<Tensor>();
  return tensor ? std::optional(*tensor) : std::nullopt;
}

Value pytorch::make_tensor(Builder& builder, const Tensor& tensor) {
  // As an object, a plain `dump` would write it without its data, and Python would load an empty tensor.
  const Value id = builder.persistent(builder.str("tensor"));
  builder.attach(id, tensor);
  return id;
}

bool detail::is_call_of(std::span<const GlobalName> functions, Object call) noexcept {
  const std::optional<Global> type = call.type();
  return type && std::ranges::any_of(functions, [&](GlobalName each) { return type->is(each.module, each.name); });
}

bool detail::is_typed_tensor(Object call) noexcept {
  return call.args().size() == 4 && is_call_of(typed_tensor_functions, call);
}

Items detail::dims_in(Value dims, const Limits& limits) {
  if (const auto object = dims.get_if<Object>(); object && object->is_a("torch", "Size")) {
    dims = object->args().empty() ? Value(object->args()) : object->args()[0];
  }
  const auto items = dims.as<Items>();
  check_limit(&Limits::rank, limits, items.size());
  return items;
}

std::optional<Value> detail::tensor_state(Object tensor) {
  const Tuple arguments = tensor.args();
  const bool has_state = arguments.size() == 4 && (is_typed_tensor(tensor) || is_call_of(parameter_functions, tensor));
  return has_state ? std::optional(arguments[3]) : std::nullopt;
}

std::optional<Value> detail::saved_gradient(Object tensor) {
  const std::optional<Tuple> state = tensor.state().value_or(Value()).get_if<Tuple>();
  return state && state->size() == 5 && pytorch::find_tensor((*state)[0]) ? std::optional((*state)[1]) : std::nullopt;
}

}  // namespace brine
