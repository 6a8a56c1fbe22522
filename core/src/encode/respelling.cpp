#include "encode/respelling.hpp"

#include "base/guard.hpp"
#include "decode/python2_names.hpp"

#include <brine/convert.hpp>
#include <brine/python.hpp>

#include <vector>

namespace brine::detail {

Cell Respelling::respelled(Cell value) {
  if (!applies_to(value.tag())) return value;
  if (value.is(Tag::global)) return respell_global(value);
  const auto& object = value.node<ObjectNode>();
  if (!extra_of(object).kwargs.is(Tag::absent)) return respell_keywords(object);
  const bool is_packed_array = handle_to<Object>(value).is_a("array", "_array_reconstructor");
  return is_packed_array && options_.protocol < 3 ? respell_array(value) : value;
}

bool Respelling::is_made_by_partial(Cell value, const Graph& scratch) {
  if (!value.is(Tag::object) || !scratch.memory()->owns(value.address())) return false;
  const Cell callee = value.node<ObjectNode>().callee;
  return callee.is(Tag::object) && builtin_of(callee.node<ObjectNode>().callee) == Builtin::partial;
}

Cell Respelling::respell_global(Cell original) {
  const auto named = handle_to<Global>(original);
  if (const auto base = options_.protocol < 3 ? python2_base({named.module(), named.name()}) : std::nullopt) {
    if (options_.note) {
      const std::string note =
          fmt::format("{} was written as {}, for Python 2; protocol 3 keeps it", named.name(), base->name);
      guarded(ErrorCode::hook_failed, "note", [&] { options_.note(note); });
    }
    return global(base->module, base->name);
  }

  std::string_view rest = named.name();
  if (!options_.respell || rest.find('.') == std::string_view::npos) return original;
  Cell made = global(named.module(), rest.substr(0, rest.find('.')));
  for (std::size_t dot = rest.find('.'); dot != std::string_view::npos; dot = rest.find('.')) {
    rest.remove_prefix(dot + 1);
    made = attribute(made, rest.substr(0, rest.find('.')));
  }
  return made;
}

/// `partial(cls.__new__, cls, *args, **kwargs)()`
Cell Respelling::respell_keywords(const ObjectNode& object) {
  const Cells given = items_of(object.args);
  memory_.spend(given.size(), sizeof(Cell));
  std::vector<Cell> args{object.callee};
  args.insert(args.end(), given.begin(), given.end());

  const Cell function = attribute(object.callee, "__new__");
  const Cell partial = call(global("functools", "partial"), {&function, 1});
  partial.node<ObjectNode>().state =
      scratch_.tuple(std::array{function, scratch_.tuple(args), object.extra->kwargs, Cell::none()});
  return made_by_call(object, partial, scratch_.tuple({}));
}

/// `cls(typecode, [element, ...])`
Cell Respelling::respell_array(Cell array) {
  constexpr std::size_t memory_per_element = sizeof(Value) + 2 * sizeof(Cell) + sizeof(StringNode);
  const auto elements = value_of(array).as<python::Array>();
  const auto& object = array.node<ObjectNode>();
  const Cell type = items_of(object.args)[0];
  // Anything but a class of arrays would give a call that no unpickler takes.
  if (!type.is(Tag::object) && (!type.is(Tag::global) || builtin_of(type) != Builtin::none)) return array;
  memory_.spend(elements.size(), memory_per_element);
  const Cell listed = scratch_.cell(Access::builder(scratch_).make(elements));
  return made_by_call(object, type, listed.node<ObjectNode>().args);
}

/// An object that is given all that `object` is given, but starts in another way.
Cell Respelling::made_by_call(const ObjectNode& object, Cell callee, Cell args) {
  const Cell made = scratch_.object(callee, Via::call, args);
  made.node<ObjectNode>().state = object.state;
  ObjectExtra& extra = scratch_.extra(made.node<ObjectNode>());
  extra = extra_of(object);
  extra.kwargs = Cell::absent();
  return made;
}

Cell Respelling::attribute(Cell owner, std::string_view name) {
  memory_.spend(sizeof(ObjectNode) + sizeof(SequenceNode) + 2 * sizeof(Cell) + 3 * sizeof(StringNode));
  return call(global("builtins", "getattr"), std::array{owner, scratch_.string(Tag::str, name)});
}

Cell Respelling::global(std::string_view module, std::string_view name) {
  return scratch_.global(scratch_.string(Tag::str, module), scratch_.string(Tag::str, name));
}

}  // namespace brine::detail
