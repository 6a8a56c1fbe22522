// Objects that stand for a built-in value, such as a defaultdict for a dict. A pickle does not say what a class derives
// from, so they are told by how they are made. docs/python-types.md has the table.

#include "graph/stand_ins.hpp"

#include <brine/internal/stand_ins.hpp>
#include <brine/numpy.hpp>
#include <brine/python.hpp>

namespace brine::detail {
namespace {

std::optional<Items> own_items(Value value) {
  return value.visit([]<class T>(T held) -> std::optional<Items> {
    if constexpr (std::derived_from<T, Items>) {
      return held;
    } else {
      return std::nullopt;
    }
  });
}

std::optional<Value> only_argument(Object object) {
  return object.args().size() == 1 ? std::optional(*object.args().begin()) : std::nullopt;
}

/// An object with nothing in it, which is all that is saved of an empty subclass of list or dict.
bool is_bare(Object object) {
  const Value state = object.state().value_or(Value());
  const std::optional<Dict> attributes = state.get_if<Dict>();
  return object.args().empty() && object.kwargs().empty() && object.items().empty() && object.entries().empty() &&
         !object.recipe().base && (state.is_none() || (attributes && attributes->empty()));
}

/// Whether a dtype's state, up to its metadata, is only numbers and text. Reading any other could come back here.
bool has_flat_state(Object dtype) {
  constexpr std::size_t before_metadata = 8;
  const std::optional<Tuple> state = dtype.state().value_or(Value()).get_if<Tuple>();
  for (std::size_t i = 0; state && i < std::min(state->size(), before_metadata); ++i) {
    if ((*state)[i].kind() > Kind::bytes) return false;
  }
  return true;
}

/// A NumPy scalar whose dtype has one of these letters, and is read at a fixed cost.
std::optional<numpy::Scalar> simple_scalar(Value value, std::string_view letters) {
  const std::optional<Object> object = value.resolved().get_if<Object>();
  if (!object || !numpy::is_scalar(*object) || object->args().empty()) return std::nullopt;
  const std::optional<Object> dtype = object->args()[0].get_if<Object>();
  const std::optional<Str> code = dtype && !dtype->args().empty() ? dtype->args()[0].get_if<Str>() : std::nullopt;
  if (!code || code->view().find_first_of(letters) != 0 || !has_flat_state(*dtype)) return std::nullopt;
  return numpy::Scalar(*object);
}

Value number_in(const numpy::Scalar& scalar) {
  switch (scalar.dtype().kind()) {
    case numpy::Kind::boolean: return scalar.as<bool>();
    case numpy::Kind::floating: return scalar.as<double>();
    default: return scalar.as<std::int64_t>();
  }
}

}  // namespace

bool has_base(Object object, std::string_view name) {
  const std::optional<Global> base = object.recipe().base.value_or(Value()).get_if<Global>();
  return base && base->is("builtins", name);
}

Value scalar_behind(Value value) {
  const Value meant = value.resolved();
  const std::optional<Object> object = meant.get_if<Object>();
  if (!object) return meant;
  if (const std::optional<numpy::Scalar> number = simple_scalar(*object, "biuf")) return number_in(*number);
  const std::optional<Value> argument = only_argument(*object);
  const bool is_scalar = argument && argument->kind() >= Kind::integer && argument->kind() <= Kind::bytes;
  return is_scalar && object->recipe().via == Via::create ? *argument : Value(*object);
}

std::optional<std::uint64_t> numpy_unsigned(Value value) {
  const std::optional<numpy::Scalar> number = simple_scalar(value, "u");
  return number ? std::optional(number->as<std::uint64_t>()) : std::nullopt;
}

std::optional<std::string> numpy_string(Value value) {
  const std::optional<numpy::Scalar> text = simple_scalar(value, "U");
  return text ? std::optional(text->as<std::string>()) : std::nullopt;
}

std::optional<Items> find_items(Value value) {
  const Value meant = value.resolved();
  const std::optional<Object> object = meant.get_if<Object>();
  if (!object) return own_items(meant);
  if (!object->items().empty() || has_base(*object, "list")) return object->items();

  const std::optional<python::Type> type = python::type_of(*object);
  if (type == python::Type::deque) return object->args().empty() ? Items() : own_items(*object->args().begin());
  if (type || !object->entries().empty()) return std::nullopt;

  const Recipe recipe = object->recipe();
  const std::optional<Value> argument = only_argument(*object);
  if (recipe.via == Via::create && !recipe.base && !object->args().empty()) {  // a namedtuple, or a subclass of tuple
    return argument && argument->kind() == Kind::tuple ? own_items(*argument) : object->args();
  }
  if (argument) return own_items(*argument);
  return is_bare(*object) ? std::optional(Items()) : std::nullopt;
}

std::optional<Entries> find_entries(Value value) {
  const std::optional<Object> object = value.resolved().get_if<Object>();
  if (!object) return value.resolved().get_if<Dict>();
  if (!object->entries().empty() || has_base(*object, "dict")) return object->entries();

  const std::optional<python::Type> type = python::type_of(*object);
  const Tuple args = object->args();
  if (type == python::Type::defaultdict) {
    return args.size() < 2 ? std::optional(Entries()) : std::optional<Entries>(args.begin()[1].get_if<Dict>());
  }
  const bool takes_dict =
      type ? type == python::Type::counter || type == python::Type::frozendict : object->recipe().via == Via::call;
  if (takes_dict && args.size() == 1) return args.begin()[0].get_if<Dict>();
  return (!type || takes_dict) && is_bare(*object) ? std::optional(Entries()) : std::nullopt;
}

}  // namespace brine::detail
