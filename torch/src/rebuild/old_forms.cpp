// Tensors, storages and variables as PyTorch pickled them before 0.4.

#include <brine/internal/describe.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/strided.hpp>
#include <brine/pytorch/classes.hpp>

#include <utility>

#include "rebuild/functions.hpp"
#include "tensor/storage_classes.hpp"
#include "tensor/storage_data.hpp"

namespace brine::detail {
namespace {

bool is_sequence(Value value) { return value.kind() == Kind::list || value.kind() == Kind::tuple; }

/// The lengths along the first items.
DimVector shape_of_lists(Value numbers, const Limits& limits) {
  DimVector shape;
  while (is_sequence(numbers)) {
    check_limit(&Limits::rank, limits, shape.size() + 1);
    shape.push_back(static_cast<std::int64_t>(numbers.size()));
    if (shape.back() == 0) break;
    numbers = numbers[0];
  }
  return shape;
}

/// Calls `take` with each number, in row-major order.
template <class Take>
void for_each_number(Value numbers, const DimVector& shape, Builder& builder, Take take) {
  struct Level {
    Items items;
    std::size_t next = 0;
  };
  std::vector<Level> levels;
  const auto enter = [&](Value value) {
    if (levels.size() == shape.size()) return take(value);
    if (!is_sequence(value) || std::cmp_not_equal(value.size(), shape[levels.size()])) {
      fail_wrong_type(fmt::format("a list of {} items", shape[levels.size()]), value);
    }
    builder.spend((value.size() + 1) * price::rebuilt_item);
    levels.push_back({value.as<Items>()});
  };
  enter(numbers);
  while (!levels.empty()) {
    Level& level = levels.back();
    if (level.next == level.items.size()) {
      levels.pop_back();
    } else {
      enter(level.items[level.next++]);
    }
  }
}

template <Element Wide>
Buffer converted_numbers(Value numbers, const DimVector& shape, DType dtype, Builder& builder) {
  std::vector<Wide> wide;
  for_each_number(numbers, shape, builder, [&](Value number) {
    wide.push_back(number.kind() == Kind::boolean ? static_cast<Wide>(number.as<bool>()) : number.as<Wide>());
  });
  std::vector<std::byte> bytes(brine::size_bytes(dtype, wide.size()));
  convert_elements(std::as_bytes(std::span(wide)), dtype_of<Wide>, bytes, dtype);
  return builder.share(builder.bytes(ByteSpan(bytes)).view());  // in the document, they count against its limits
}

Items tuple_state(Object object) {
  const auto state = object.state().value_or(Value()).get_if<Tuple>();
  return state ? Items(*state) : Items();
}

Tensor empty_tensor(DType dtype) { return {Buffer(), dtype, {0}}; }

/// The state is a storage, an offset, a shape and strides; an empty tensor has no dimensions, and may have no storage.
Tensor view_from_state(Items state, std::optional<DType> dtype, const Limits& limits) {
  check_count(state, 4, 4);
  if (dtype && (state[0].is_none() || read_dims(state[2], limits).empty())) return empty_tensor(*dtype);
  return rebuild_view(state, limits);
}

}  // namespace

Tensor tensor_of_numbers(Value numbers, DType dtype, Builder& builder) {
  const DimVector shape = shape_of_lists(numbers, builder.limits());
  const bool is_real = kind_of(dtype) == DTypeKind::floating || kind_of(dtype) == DTypeKind::complex;
  const Buffer bytes = is_real ? converted_numbers<double>(numbers, shape, dtype, builder)
                               : converted_numbers<std::int64_t>(numbers, shape, dtype, builder);
  return contiguous_tensor(Storage(bytes, dtype), dtype, span_of(shape), builder.limits());
}

std::optional<Tensor> rebuild_typed_tensor(Object object, Builder& builder) {
  const DType dtype = *tensor_class_dtype(*object.type());
  if (const std::optional<Value> state = object.state()) {
    return view_from_state(state->as<Items>(), dtype, builder.limits());
  }
  const Tuple arguments = object.args();
  if (arguments.empty()) return empty_tensor(dtype);
  if (arguments.size() == 1 && is_sequence(arguments[0])) return tensor_of_numbers(arguments[0], dtype, builder);
  return std::nullopt;
}

std::optional<Storage> rebuild_typed_storage(Object object, Builder& builder) {
  const DType dtype = *storage_class_dtype(*object.type());
  const Tuple arguments = object.args();
  if (arguments.empty()) return Storage(Buffer(), dtype);
  if (arguments.size() != 1 || !is_sequence(arguments[0])) return std::nullopt;
  return tensor_of_numbers(arguments[0], dtype, builder).storage();
}

std::optional<Tensor> rebuild_variable(Object object, Builder& builder) {
  const bool is_parameter = object.type()->name() == "Parameter";
  const Tuple arguments = object.args();
  const Items state = tuple_state(object);

  std::optional<Tensor> data = arguments.empty() ? std::nullopt : pytorch::find_tensor(arguments[0]);
  bool requires_grad = arguments.size() > 1 ? read_flag(arguments[1]) : is_parameter;
  if (state.size() == 3) {  // requires_grad, volatile, hooks
    requires_grad = read_flag(state[0]);
  } else if (state.size() == 4) {
    data = view_from_state(state, std::nullopt, builder.limits());
  } else if (state.size() == 5) {  // data, grad, hooks, requires_grad, volatile
    data = pytorch::find_tensor(state[0]);
    requires_grad = read_flag(state[3]);
  }
  return data ? std::optional(with_autograd(*data, requires_grad, is_parameter)) : std::nullopt;
}

}  // namespace brine::detail
