#include "reading/guess.hpp"

#include "reading/annex.hpp"

#include <brine/internal/saved_form.hpp>

#include <algorithm>

namespace brine::detail {
namespace {

/// The parts that an object can have.
enum Has : unsigned { no_part = 0, arguments = 1, keywords = 2, items = 4, entries = 8, state = 16, calls = 32 };

unsigned parts_in(Object object) {
  return (object.args().empty() ? no_part : arguments) | (object.kwargs().empty() ? no_part : keywords) |
         (object.items().empty() ? no_part : items) | (object.entries().empty() ? no_part : entries) |
         (has_state(object) ? state : no_part) | (object.calls().empty() ? no_part : calls);
}

Reading guessed(Object object, Role role, Value content, Has used) {
  return {.role = role, .content = content, .is_guess = true, .is_partial = (parts_in(object) & ~used) != 0};
}

/// An object with nothing in it, which is all that is saved of an empty subclass of list or dict.
bool is_bare(Object object) { return parts_in(object) == no_part && !object.recipe().base; }

std::optional<Value> only_one(Tuple args) { return args.size() == 1 ? std::optional(args[0]) : std::nullopt; }

bool is_scalar_role(Role role) { return role == Role::number || role == Role::text || role == Role::bytes; }

/// A subclass of int, float, str or bytes, or an enum member. From protocol 2 on, a namedtuple with one such field
/// looks the same, so it reads the same under every protocol.
std::optional<Reading> guess_scalar(Object object) {
  const std::optional<Value> argument = only_one(arguments_of(object));
  if (!argument || !is_scalar_role(role_of(argument->kind()))) return std::nullopt;
  const Reading reading = guessed(object, role_of(argument->kind()), *argument, arguments);
  if (object.recipe().via == Via::create) {
    return argument->kind() != Kind::boolean ? std::optional(reading) : std::nullopt;  // bool has no subclasses
  }
  const bool is_like_enum = !reading.is_partial && object.type() && object.type()->module() != "builtins";
  return is_like_enum ? std::optional(reading) : std::nullopt;
}

/// `getattr(Color, "RED")`: how some enums save a member.
std::optional<Reading> guess_member_name(Object object) {
  const Tuple args = object.args();
  const bool is_lookup = object.is_a("builtins", "getattr") && args.size() == 2 && args[0].kind() == Kind::global;
  if (!is_lookup || args[1].kind() != Kind::str) return std::nullopt;
  return guessed(object, Role::text, args[1], arguments);
}

std::optional<Reading> guess_sequence(Object object) {
  if (!object.items().empty() || has_base(object, "list")) {
    return guessed(object, Role::sequence, items_as_list(object), items);
  }
  if (!object.entries().empty() || object.args().empty()) return std::nullopt;
  const Recipe recipe = object.recipe();
  const Value argument = only_one(object.args()).value_or(Value());
  if (recipe.via == Via::create && !recipe.base) {  // a namedtuple, or a subclass of tuple
    return guessed(object, Role::sequence, argument.kind() == Kind::tuple ? argument : object.args(), arguments);
  }
  if (role_of(argument.kind()) != Role::sequence) return std::nullopt;
  return guessed(object, Role::sequence, argument, arguments);
}

std::optional<Reading> guess_mapping(Object object) {
  if (!object.entries().empty() || has_base(object, "dict")) {
    return guessed(object, Role::mapping, entries_as_dict(object), entries);
  }
  const Value argument = only_one(object.args()).value_or(Value());
  if (argument.kind() != Kind::dict || object.recipe().via != Via::call) return std::nullopt;
  return guessed(object, Role::mapping, argument, arguments);
}

std::optional<Reading> guess_record(Object object) {
  if (!object.state() && !is_bare(object)) return std::nullopt;
  const std::optional<Dict> attributes = attributes_as_dict(object);
  if (!attributes) return std::nullopt;
  Reading reading = guessed(object, Role::record, *attributes, state);
  reading.is_partial = reading.is_partial || !std::ranges::all_of(Value(object).earlier_states(), is_attribute_state);
  // An instance that holds only attributes is no guess. A call that gave nothing could have made anything.
  reading.is_guess = reading.is_partial || (object.recipe().via == Via::call && !object.state());
  return reading;
}

/// An object that is nothing but what its `__getstate__` gave, as a frozen dataclass with slots is.
std::optional<Reading> guess_state(Object object) {
  const Value saved = object.state().value_or(Value());
  if (parts_in(object) != state || is_attribute_state(saved) || !Value(object).earlier_states().empty())
    return std::nullopt;
  return guessed(object, Role::opaque, saved, state);
}

std::optional<Reading> guess_parts_as(Object object, Role role) {
  switch (role) {
    case Role::sequence:
      return is_bare(object) ? guessed(object, role, items_as_list(object), no_part) : guess_sequence(object);
    case Role::mapping:
      return is_bare(object) ? guessed(object, role, entries_as_dict(object), no_part) : guess_mapping(object);
    case Role::record: return guess_record(object);
    default: break;
  }
  std::optional<Reading> scalar = guess_scalar(object);
  if (!scalar) scalar = guess_member_name(object);
  return scalar && scalar->role == role ? scalar : std::nullopt;
}

/// A state that is one dict of attributes, as nearly all are. None if it has no attributes.
std::optional<Value> single_attribute_dict(Value state) {
  const std::optional<Tuple> pair = state.get_if<Tuple>();
  if (!pair) return state;
  const auto is_empty = [](Value part) { return part.is_none() || part.get_if<Dict>()->empty(); };
  if (is_empty((*pair)[0])) return (*pair)[1];
  return is_empty((*pair)[1]) ? std::optional((*pair)[0]) : std::nullopt;
}

}  // namespace

Role role_of(Kind kind) noexcept {
  switch (kind) {
    case Kind::none: return Role::missing;
    case Kind::boolean:
    case Kind::integer:
    case Kind::big_integer:
    case Kind::floating:
    case Kind::complex: return Role::number;
    case Kind::str: return Role::text;
    case Kind::bytes:
    case Kind::bytearray: return Role::bytes;
    case Kind::tuple:
    case Kind::list:
    case Kind::set:
    case Kind::frozenset: return Role::sequence;
    case Kind::dict: return Role::mapping;
    case Kind::global:
    case Kind::object:
    case Kind::persistent: break;
  }
  return Role::opaque;
}

Reading guess(Object object) {
  std::optional<Reading> first;
  for (const auto rule : {guess_scalar, guess_member_name, guess_mapping, guess_sequence, guess_record, guess_state}) {
    const std::optional<Reading> reading = rule(object);
    if (reading && !reading->is_partial) return *reading;
    if (!first) first = reading;
  }
  return first.value_or(Reading{.content = object});
}

std::optional<Reading> guess_as(Object object, Role role) {
  if (const std::optional<Reading> reading = guess_parts_as(object, role)) return reading;
  const std::optional<Reading> wrapper = guess_state(object);
  if (!wrapper || role_of(wrapper->content.kind()) != role) return std::nullopt;
  return guessed(object, role, wrapper->content, state);
}

List items_as_list(Object object) noexcept { return Access::handle<List>(Access::node(object.items())); }

Dict entries_as_dict(Object object) noexcept { return Access::handle<Dict>(Access::node(object.entries())); }

std::optional<Dict> attributes_as_dict(Object object) {
  const Value last = object.state().value_or(Value());
  if (!is_attribute_state(last)) return std::nullopt;
  if (const std::optional<Value> only = single_attribute_dict(last); only && Value(object).earlier_states().empty()) {
    return only->get_if<Dict>().value_or(Access::handle<Dict>(&extra_of(ObjectNode{}).entries));
  }
  if (!object.type()) return std::nullopt;
  const auto merge = [object](Builder& builder) {
    builder.spend(cost_of_attributes(object));
    const Dict merged = builder.dict();
    for (const auto [name, value] : Value(object).attrs()) builder.set_item(merged, name, value);
    return Reading{.content = merged};
  };
  return Annex::keep(object, Annex::Purpose::attributes, merge)->content.get_if<Dict>();
}

bool has_state(Value value) noexcept {
  const Value last = value.state().value_or(Value());
  if (!is_attribute_state(last) || !value.earlier_states().empty()) return true;
  const std::optional<Value> only = single_attribute_dict(last);
  return !only || !(only->is_none() || only->get_if<Dict>()->empty());
}

}  // namespace brine::detail
