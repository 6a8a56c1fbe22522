#include "tensor/calls.hpp"

#include <brine/pytorch/classes.hpp>
#include <brine/pytorch/save.hpp>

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

std::optional<Value> detail::tensor_state(Object tensor) {
  const Tuple arguments = tensor.args();
  const std::optional<Global> type = arguments.size() == 4 ? tensor.type() : std::nullopt;
  if (type && (type->name().starts_with("_rebuild_from_type") || type->name() == "_rebuild_parameter_with_state")) {
    return arguments[3];
  }
  return std::nullopt;
}

std::optional<Value> detail::saved_gradient(Object tensor) {
  const std::optional<Tuple> state = tensor.state().value_or(Value()).get_if<Tuple>();
  return state && state->size() == 5 && pytorch::find_tensor((*state)[0]) ? std::optional((*state)[1]) : std::nullopt;
}

}  // namespace brine
