#include "graph/import.hpp"

#include "graph/builtins.hpp"

namespace brine::detail {
namespace {

/// Every cycle runs through a mutable node. So those start as empty shells and are filled later, and what is
/// immutable can be made from its finished parts.
class Importer {
 public:
  explicit Importer(Graph& graph) : graph_(graph), copies_(*graph.imports) {}

  Cell run(Cell part) {
    const Cell result = copy(part);
    while (!shells_.empty()) {
      const Cell original = shells_.back();
      shells_.pop_back();
      fill(original, copies_.at(original.address()));
    }
    return result;
  }

 private:
  static bool is_immutable_container(Cell cell) { return cell.is_any<Tag::tuple, Tag::frozenset>(); }

  Cell copy(Cell original) {
    std::vector<Cell> todo;
    if (is_immutable_container(original)) todo.push_back(original);
    while (!todo.empty()) {
      const Cell container = todo.back();
      const std::size_t waiting = todo.size();
      if (!copies_.contains(container.address())) {
        for (const Cell item : items_of(container)) {
          if (is_immutable_container(item) && !copies_.contains(item.address())) todo.push_back(item);
        }
        if (todo.size() > waiting) continue;
        std::vector<Cell> items;
        for (const Cell item : items_of(container)) items.push_back(copy_node(item));
        copies_[container.address()] =
            container.is(Tag::tuple) ? graph_.tuple(items) : graph_.set(Tag::frozenset, items);
      }
      todo.pop_back();
    }
    return copy_node(original);
  }

  /// For anything but a tuple or frozenset that has no copy yet.
  Cell copy_node(Cell original) {
    if (!original.is_handle() && !original.is_any<Tag::wide_int, Tag::nan>()) return original;
    if (const auto found = copies_.find(original.address()); found != copies_.end()) return found->second;
    if (original.is_compound()) shells_.push_back(original);
    const Cell made = start(original);
    return copies_[original.address()] = made;
  }

  Cell start(Cell original) {
    Arena& arena = graph_.arena();
    switch (original.tag()) {
      case Tag::wide_int: return graph_.integer(original.node<std::int64_t>());
      case Tag::nan: return graph_.floating(original.node<double>());
      case Tag::complex: return Cell::of(Tag::complex, arena.make<ComplexNode>(original.node<ComplexNode>()));
      case Tag::bytearray: return graph_.bytearray(text_of(original));
      case Tag::list: return graph_.list();
      case Tag::set: return graph_.set(Tag::set, {});
      case Tag::dict: return original.node<TableNode>().is_ordered() ? graph_.ordered_dict() : graph_.dict();
      case Tag::object: return graph_.object(Cell::none(), original.node<ObjectNode>().via, Cell::none());
      case Tag::persistent: return graph_.persistent(Cell::none());
      case Tag::global: return copy_global(original.node<GlobalNode>());
      default: break;
    }
    const auto& string = original.node<StringNode>();
    if (string.origin() != Origin::python2_transcoded) return Cell::of(original.tag(), arena.make<StringNode>(string));
    return Cell::of(original.tag(), arena.make<TranscodedNode>(original.node<TranscodedNode>()));
  }

  Cell copy_global(const GlobalNode& original) {
    const auto str = [&](Cell text) { return graph_.string(Tag::str, text_of(text)); };
    const Cell made = graph_.global(str(original.module), str(original.name));
    if (!original.python2_spelling.is(Tag::absent)) {
      const Cells parts = items_of(original.python2_spelling);
      made.node<GlobalNode>().python2_spelling = graph_.tuple(std::array{str(parts[0]), str(parts[1])});
    }
    return made;
  }

  std::vector<Cell> copy_all(Cells originals) {
    std::vector<Cell> made;
    made.reserve(originals.size());
    for (const Cell original : originals) made.push_back(copy(original));
    return made;
  }

  void fill(Cell original, Cell shell) {
    if (original.is(Tag::list)) return graph_.append(shell, copy_all(items_of(original)));
    if (original.is(Tag::set)) return graph_.add(shell, copy_all(items_of(original)));
    if (!original.is(Tag::dict)) return fill_object(original.node<ObjectNode>(), shell);

    const auto& dict = original.node<TableNode>();
    graph_.set_items(shell, copy_all(pairs_of(graph_, dict)));
    if (dict.is_ordered()) {
      TableExtra& extra = *shell.node<TableNode>().extra;
      extra.state = copy(dict.extra->state);
      graph_.extend(extra.earlier_states, copy_all(dict.extra->earlier_states.cells()));
    }
  }

  void fill_object(const ObjectNode& original, Cell shell) {
    auto& object = shell.node<ObjectNode>();
    object.callee = copy(original.callee);
    object.args = copy(original.args);
    object.state = copy(original.state);
    object.is_old_style = original.is_old_style;
    object.native = original.native;
    if (original.extra == nullptr) return;

    const ObjectExtra& from = *original.extra;
    ObjectExtra& extra = graph_.extra(object);
    extra = {.kwargs = copy(from.kwargs),
             .base = copy(from.base),
             .plain = copy(from.plain),
             .from_base = from.from_base,
             .items_were_added = from.items_were_added};
    graph_.extend(extra.items, copy_all(from.items.cells()));
    graph_.extend(extra.earlier_states, copy_all(from.earlier_states.cells()));
    graph_.set_items(shell, copy_all(pairs_of(graph_, from.entries)));
    for (const Cell step : sequel_of(original).steps.cells()) {
      if (step.is(Tag::object)) {
        graph_.add_call(shell, copy(step));
      } else {
        const LateEntries late(step);
        graph_.add_late_entries(shell, copy(late.dict), late.begin, late.end);
      }
    }
  }

  Graph& graph_;
  std::unordered_map<const void*, Cell>& copies_;
  std::vector<Cell> shells_;
};

/// The content of a reading may lie in the annex or, if it is empty, in no document at all.
bool belongs_to(const Memory& memory, Cell part) {
  const ObjectExtra& nothing = extra_of(ObjectNode{});
  if (memory.owns(part.address()) || part.address() == &nothing.items || part.address() == &nothing.entries)
    return true;
  const std::scoped_lock lock(memory.home.annex_mutex);
  return memory.home.annex_memory != nullptr && memory.home.annex_memory->owns(part.address());
}

}  // namespace

Cell import_part(Graph& graph, const Document& source, Cell part) {
  const std::shared_ptr<const Memory>& memory = Access::memory(source);
  if (part.is_handle() && !(memory && belongs_to(*memory, part))) {
    fail(ErrorCode::invalid_argument, "the value to import does not belong to the document given with it");
  }
  if (!graph.imports) graph.imports = std::make_unique<std::unordered_map<const void*, Cell>>();
  if (graph.imports->emplace(memory.get(), Cell::none()).second) {
    graph.keep(source);
    for (const Global global : source.globals()) graph.list_global(Importer(graph).run(LooseCell(global).get()));
  }
  return Importer(graph).run(part);
}

}  // namespace brine::detail
