#include "decode/hooks.hpp"

#include "base/guard.hpp"
#include "graph/describe.hpp"
#include "graph/scratch.hpp"
#include "reading/known_types.hpp"

#include <brine/internal/node_set.hpp>
#include <brine/internal/reading_shorthands.hpp>
#include <brine/value.hpp>

#include <algorithm>

namespace brine::detail {
namespace {

template <class Action>
void run_reconstructor(std::uint64_t offset, Action action) {
  located([&] { return Location{.offset = offset}; },
          [&] { guarded(ErrorCode::hook_failed, "a reconstructor", action); });
}

/// Strict mode has admitted the globals by now. What is looked up or called by a way that cannot be followed could be
/// anything.
void check_strictly(Cell made) {
  const auto object = handle_to<Object>(made);
  const Cell type = type_of(made.node<ObjectNode>());
  const KnownType* const row = known_type_of(value_of(type.is(Tag::global) ? type : made));
  const auto is_unknown_lookup = [&] {
    if (type.is(Tag::absent)) return row == nullptr || !row->is_data;
    if (row != nullptr && row->is_data && row->instances) return row->instances(object) == nullptr;
    return builtin_of(type) == Builtin::getattr && global_named_by(made).is(Tag::absent);
  };
  if (is_unknown_lookup()) {
    fail(ErrorCode::refused, "strict mode refuses a class or function that the pickle computes instead of naming");
  }
  if (row != nullptr && row->has_data_arguments && !row->has_data_arguments(object)) {
    fail(ErrorCode::refused, "strict mode refuses {} with these arguments, which make it call some other function",
         brief(handle_to<Global>(type)));
  }
}

/// Whether a walk can pass over this cell, which spares it most of a checkpoint's shapes, hooks and storages.
bool is_flat(Cell cell) {
  if (!cell.is_compound()) return true;
  if (cell.is(Tag::dict)) {
    const auto& dict = cell.node<TableNode>();
    return dict.size == 0 && (!dict.is_ordered() || dict.extra->state.is(Tag::absent));
  }
  if (cell.is(Tag::persistent) && cell.node<ObjectNode>().state.is(Tag::absent)) cell = cell.node<ObjectNode>().callee;
  return cell.is(Tag::tuple) && items_of(cell).size() <= 8 &&
         std::ranges::none_of(items_of(cell), [](Cell item) { return item.is_compound(); });
}

}  // namespace

Cell Hooks::find_class(Cell module, Cell name) {
  const Cell global = graph_.global(module, name);
  admit(global);
  return global;
}

void Hooks::admit(Cell global) {
  if (!graph_.list_global(global)) return;
  if (options_.classes != nullptr && !graph_.home->types) graph_.home->types = KnownTypes::of(*options_.classes);
  const auto named = handle_to<Global>(global);
  // One long string can be a part of any number of globals, and whoever lists them copies each whole.
  graph_.memory_account().spend(named.module().size() + named.name().size(), price::global_name_byte);
  const Reconstructor* reconstructor = look_up(named);
  if (reconstructor != nullptr) {
    has_build_hooks_ = has_build_hooks_ || Access::at_build(*reconstructor);
    if (Access::at_build(*reconstructor) || Access::make(*reconstructor)) {
      global.node<GlobalNode>().reconstructor = reconstructor;
    }
  } else if (options_.strict && !is_data_type(named.module(), named.name(), options_.classes)) {
    fail(ErrorCode::refused, "strict mode refuses the global {}; if you trust it, allow it by name", brief(named));
  }
}

const Reconstructor* Hooks::look_up(Global global) {
  if (options_.classes != nullptr) {
    if (const Reconstructor* known = options_.classes->find(global.module(), global.name())) return known;
  }
  const Reconstructor* own = standard_registry().find(global.module(), global.name());
  if (own != nullptr || !options_.find_class) return own;
  auto answer = guarded(ErrorCode::hook_failed, "find_class", [&] { return options_.find_class(global); });
  return answer ? &answers_.emplace_front(std::move(*answer)) : nullptr;
}

Cell Hooks::extension(std::int32_t code) {
  const auto* name = options_.classes != nullptr ? Access::extension(*options_.classes, code) : nullptr;
  if (name == nullptr) {
    fail(ErrorCode::malformed, "extension code {} is unknown; register it with Registry::add_extension", code);
  }
  return find_class(graph_.string(Tag::str, graph_.arena().copy(name->first)),
                    graph_.string(Tag::str, graph_.arena().copy(name->second)));
}

Cell Hooks::persistent_load(Cell id) {
  if (!options_.persistent_load) return graph_.persistent(id);
  Builder builder = Access::builder(graph_);
  Native native = guarded(ErrorCode::hook_failed, "persistent_load",
                          [&] { return options_.persistent_load(value_of(id), builder); });
  if (const Value* replacement = native.value()) return graph_.cell(*replacement);
  const Cell persistent = graph_.persistent(id);
  graph_.attach(persistent, std::move(native));
  return persistent;
}

Cell Hooks::next_buffer() {
  if (buffers_used_ == options_.buffers.size()) {
    fail(ErrorCode::malformed, "the pickle needs more than the {} out-of-band buffers that it was given",
         buffers_used_);
  }
  return graph_.bytearray(graph_.keep(options_.buffers[buffers_used_++]));
}

void Hooks::note_object(Cell made, std::uint64_t offset) {
  auto& object = made.node<ObjectNode>();
  const Cell spelled = global_named_by(made);
  // `cls.__new__` does no more than NEWOBJ does with `cls`, which has been admitted.
  if (spelled.is(Tag::global) && value_of(items_of(object.args)[1]) != "__new__") admit(spelled);

  if (options_.strict) check_strictly(made);

  const Reconstructor* reconstructor = reconstructor_of(made);
  if (reconstructor == nullptr || !Access::make(*reconstructor)) return;
  graph_.memory_account().spend(2 * sizeof(Pending));
  pending_.push_back({made, reconstructor, offset});
  object.pending = static_cast<std::uint32_t>(pending_.size());
}

Cell Hooks::after_build(Cell object, RawInput& input) {
  Builder builder = Access::builder(graph_);
  const Value replacement = guarded(ErrorCode::hook_failed, "a reconstructor", [&] {
    return Access::at_build(*reconstructor_of(object))(handle_to<Object>(object), builder, input);
  });
  const Cell cell = graph_.cell(replacement);
  graph_.attach(object, replacement);  // for references that the memo has already handed out
  return cell;
}

void Hooks::make(const Pending& pending) {
  Builder builder = Access::builder(graph_);
  run_reconstructor(pending.offset, [&] {
    graph_.attach(pending.object, Access::make(*pending.reconstructor)(handle_to<Object>(pending.object), builder));
  });
}

void Hooks::complete(const Pending& pending) {
  if (const auto& fill = Access::fill(*pending.reconstructor)) {
    Builder builder = Access::builder(graph_);
    run_reconstructor(pending.offset, [&] { fill(handle_to<Object>(pending.object), builder); });
  } else {
    make(pending);
  }
  pending.object.node<ObjectNode>().pending = 0;
}

void Hooks::run_reconstructors() {
  for (const Pending& pending : pending_) {
    if (Access::fill(*pending.reconstructor)) make(pending);
  }

  // Depth first. An object waits on the stack, under an absent cell, until all that it holds is done.
  NodeSet seen;
  Scratch<Cell> todo(graph_.memory_account());
  for (const Pending& start : pending_) {
    todo.push(start.object);
    while (!todo.empty()) {
      const Cell cell = todo.pop();
      if (cell.is(Tag::absent)) {
        complete(pending_[todo.pop().node<ObjectNode>().pending - 1]);
        continue;
      }
      if (!seen.insert(cell.address())) continue;
      if (cell.is(Tag::object) && cell.node<ObjectNode>().pending != 0) {
        todo.push(cell);
        todo.push(Cell::absent());
      }
      const std::size_t first_child = todo.size();
      const Cells calls = cell.is(Tag::object) ? sequel_of(cell.node<ObjectNode>()).calls.cells() : Cells();
      for_each_run(cell, [&](Cells children) {
        graph_.work().spend(children.size(), sizeof(Cell));
        // A call that acts on an object comes after it, as in Python. Its arguments are like a state.
        const bool are_calls = children.data() == calls.data();
        for (const Cell child : children) {
          if (!is_flat(child)) todo.push(are_calls ? child.node<ObjectNode>().args : child);
        }
      });
      std::ranges::reverse(todo.from(first_child));
    }
  }
}

}  // namespace brine::detail
