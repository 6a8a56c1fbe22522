#include "graph/graph.hpp"

#include "graph/builtins.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/entry_point.hpp>
#include <brine/internal/saved_form.hpp>
#include <brine/internal/utf8.hpp>

#include <algorithm>

namespace brine::detail {
namespace {

/// Python lets BUILD pass on any value as long as the state asks for nothing.
bool is_empty_state(Cell state) {
  if (!state.is(Tag::tuple)) return state.is(Tag::none);
  const Cells parts = items_of(state);
  return parts.size() == 2 && parts[0].is(Tag::none) && parts[1].is(Tag::dict) && items_of(parts[1]).empty();
}

/// Returns the position that was erased.
std::optional<std::size_t> erase_item(SequenceNode& sequence, Cell index) {
  const std::optional<std::size_t> position = position_of(index, sequence.size);
  if (!position) return std::nullopt;
  std::shift_left(sequence.items + *position, sequence.items + sequence.size, 1);
  --sequence.size;
  return position;
}

}  // namespace

const Limits& no_limits() noexcept {
  static constexpr Limits limits{.memory = Limits::none, .work = Limits::none};
  return limits;
}

char byte_of(const Graph& graph, Cell cell) {
  if (!cell.is_any<Tag::small_int, Tag::boolean>() || cell.number() < 0 || cell.number() > 255) {
    graph.refuse("a byte must be an int from 0 to 255, not {}", describe(value_of(cell)));
  }
  return static_cast<char>(cell.number());
}

std::optional<std::size_t> position_of(Cell index, std::size_t size) noexcept {
  if (!index.is_any<Tag::small_int, Tag::boolean>()) return std::nullopt;
  const std::uint64_t position = static_cast<std::uint64_t>(index.number()) + (index.number() < 0 ? size : 0);
  return position < size ? std::optional<std::size_t>(position) : std::nullopt;
}

Graph::OwnBudget::OwnBudget(const Limits& limits, const Graph& graph) noexcept
    : budget(EntryPoint::budget(limits, [&graph] { return graph.input_size; })) {}

Graph::Graph(const Limits& limits, ErrorCode misuse) : Graph(&limits, nullptr, misuse) {}

Graph::Graph(Budget& budget, ErrorCode misuse) : Graph(nullptr, &budget, misuse) {}

Graph::Graph(const Limits* limits, Budget* borrowed, ErrorCode misuse)
    : budget_(borrowed != nullptr ? *borrowed : own_budget_.emplace(*limits, *this).budget),
      misuse_(misuse),
      memory_(std::make_shared<Memory>()),
      arena_(*memory_, budget_.memory()),
      tables_(arena_, budget_.work(), misuse),
      empty_tuple_(Cell::of(Tag::tuple, arena_.make<SequenceNode>())) {
  home = &memory_->home;
  home->unfinished = this;
  home->memory = memory_;
}

Cell Graph::cell(Key key) {
  const LooseCell loose(key);
  const Cell given = loose.get();
  if (!loose.is_temporary()) {
    if (!accepts_foreign) require_own(Access::value(key));
    return given;
  }
  if (given.is(Tag::wide_int)) return integer(given.node<std::int64_t>());
  if (given.is(Tag::nan)) return floating(given.node<double>());
  if (given.is(Tag::str) && !is_utf8(text_of(given), Surrogates::allow)) {
    fail(ErrorCode::invalid_argument, "a str must be valid UTF-8; use bytes for other data");
  }
  return string(given.tag(), arena_.copy(text_of(given)));
}

void Graph::require_own(Value value) const {
  if (value.identity() == nullptr || memory_->owns(value.identity())) return;
  fail(ErrorCode::invalid_argument, "this {} belongs to another document; pass it through Builder::import first",
       name_of(value.kind()));
}

Cell Graph::integer(std::string_view twos_complement) {
  std::string_view bytes = twos_complement;
  const auto sign_of = [](char byte) { return static_cast<signed char>(byte) < 0 ? '\xFF' : '\0'; };
  while (bytes.size() > 8 && bytes.back() == sign_of(bytes[bytes.size() - 2])) bytes.remove_suffix(1);
  if (bytes.size() > 8) return string(Tag::big_int, bytes);

  std::int64_t number = !bytes.empty() && sign_of(bytes.back()) != 0 ? -1 : 0;
  bytes.copy(reinterpret_cast<char*>(&number), bytes.size());
  return integer(number);
}

Cell Graph::ordered_dict() {
  const Cell made = dict();
  auto* extra = arena_.make<TableExtra>();
  extra->is_ordered = true;
  made.node<TableNode>().extra = extra;
  return made;
}

Cell Graph::set(Tag tag, Cells members) {
  auto* node = arena_.make<TableNode>();
  tables_.add_members(*node, members);
  return Cell::of(tag, node);
}

Cell Graph::global(Cell module, Cell name) {
  const Cell key = tuple(std::array{module, name});
  if (const auto position = find_key(globals_, key, tables_.keys())) return globals_.values[*position];
  const Builtin builtin = find_builtin(text_of(module), text_of(name));
  const Cell made = Cell::of(Tag::global, arena_.make<GlobalNode>(module, name, home, builtin));
  tables_.log_items(globals_, std::array{key, made});
  memory_->all_globals = globals_.value_cells();
  return made;
}

bool Graph::list_global(Cell global) {
  if (std::exchange(global.node<GlobalNode>().is_listed, true)) return false;
  memory_->globals.push_back(handle_to<Global>(global));
  return true;
}

Cell Graph::call(Cell callee, Cell args) {
  if (!callee.is_any<Tag::global, Tag::object>()) refuse("{} cannot be called", describe(value_of(callee)));
  if (!args.is(Tag::tuple)) refuse("the arguments of a call must be a tuple, not {}", describe(value_of(args)));
  if (callee.is(Tag::global) && builtin_of(callee) == Builtin::none) return object(callee, Via::call, args);
  return resolve_call(*this, callee, args);
}

Cell Graph::create(Cell type, Cell args, Cell kwargs) {
  if (!type.is_any<Tag::global, Tag::object>()) refuse("{} is not a class", describe(value_of(type)));
  if (!args.is(Tag::tuple)) refuse("the arguments of a class must be a tuple, not {}", describe(value_of(args)));
  const Cell made = object(type, Via::create, args);
  if (kwargs.is(Tag::absent)) return made;

  if (!kwargs.is(Tag::dict)) refuse("keyword arguments must be a dict, not {}", describe(value_of(kwargs)));
  for (const Cell keyword : items_of(kwargs)) {
    if (!keyword.is(Tag::str)) refuse("a keyword must be a str, not {}", describe(value_of(keyword)));
  }
  if (!items_of(kwargs).empty()) {
    const Cell copy = dict();  // as in a call, later changes to the dict do not reach the object
    set_items(copy, pairs_of(*this, kwargs.node<TableNode>()));
    extra(made.node<ObjectNode>()).kwargs = copy;
  }
  return made;
}

ObjectExtra& Graph::extra(ObjectNode& object) {
  if (object.extra == nullptr) object.extra = arena_.make<ObjectExtra>();
  return *object.extra;
}

char* Graph::writable(ByteArrayNode& array, std::size_t size) {
  char* bytes = const_cast<char*>(array.data);
  if (size > array.capacity) {
    const std::size_t capacity = std::max(size, array.capacity * 2);
    bytes = arena_.grow(bytes, array.capacity, capacity);
    if (array.capacity == 0) array.view().copy(bytes, array.size());
    array.capacity = capacity;
  }
  static_cast<StringNode&>(array) = std::string_view(bytes, size);
  return bytes;
}

void Graph::append_to_other(Cell target, Cells items) {
  if (items.empty()) return;
  if (target.is(Tag::object)) return extend(extra(target.node<ObjectNode>()).items, items);
  if (!target.is(Tag::bytearray)) refuse("cannot append to {}", describe(value_of(target)));
  for (const Cell item : items) {
    auto& array = target.node<ByteArrayNode>();
    const char byte = byte_of(*this, item);
    const std::size_t position = array.size();
    writable(array, position + 1)[position] = byte;
  }
}

void Graph::set_items_of_other(Cell target, Cells pairs) {
  if (pairs.empty()) return;
  if (target.is(Tag::object)) return tables_.log_items(extra(target.node<ObjectNode>()).entries, pairs);
  if (!target.is_any<Tag::list, Tag::bytearray>()) refuse("cannot set an item of {}", describe(value_of(target)));

  work().spend_nodes(pairs.size());
  const std::size_t size = target.is(Tag::list) ? items_of(target).size() : text_of(target).size();
  for (; !pairs.empty(); pairs = pairs.subspan(2)) {
    const std::optional<std::size_t> position = position_of(pairs[0], size);
    if (!position) refuse("{} is no index of {}", describe(value_of(pairs[0])), describe(value_of(target)));
    if (target.is(Tag::list)) {
      target.node<SequenceNode>().items[*position] = pairs[1];
    } else {
      const char byte = byte_of(*this, pairs[1]);
      writable(target.node<ByteArrayNode>(), size)[*position] = byte;
    }
  }
}

void Graph::add(Cell target, Cells members) {
  if (members.empty()) return;
  if (target.is(Tag::set)) return tables_.add_members(target.node<TableNode>(), members);
  if (!target.is(Tag::object)) refuse("cannot add members to {}", describe(value_of(target)));
  ObjectExtra& added_to = extra(target.node<ObjectNode>());
  added_to.items_were_added = true;
  extend(added_to.items, members);
}

bool Graph::erase(Cell target, Cell key) {
  if (target.is(Tag::dict)) return tables_.erase(target.node<TableNode>(), key);
  if (target.is(Tag::object)) return erase_from_object(extra(target.node<ObjectNode>()), key);
  if (!target.is(Tag::list)) refuse("cannot erase from {}", describe(value_of(target)));
  return erase_item(target.node<SequenceNode>(), key).has_value();
}

bool Graph::erase_from_object(ObjectExtra& object, Cell key) {
  const auto count_off = [&](Builtin base, std::size_t position) {
    if (builtin_of(object.base) == base && position < object.from_base) --object.from_base;
  };
  if (object.entries.size == 0) {
    const std::optional<std::size_t> position = erase_item(object.items, key);
    if (position) count_off(Builtin::list, *position);
    return position.has_value();
  }
  const std::uint32_t size = object.entries.size;
  Keys lookup;
  while (const std::optional<std::size_t> position = find_key(object.entries, key, lookup)) {  // keys may repeat
    work().spend_nodes(size);
    tables_.erase(object.entries, key);
    count_off(Builtin::dict, *position);
  }
  return object.entries.size != size;
}

void Graph::add_state(Cell target, Cell state) {
  const auto keep = [&](SequenceNode& earlier, const Cell& replaced) {
    // Each lookup of an attribute goes through all the states, so a steep price keeps them to a few hundred.
    work().spend_nodes(std::uint64_t{earlier.size} * earlier.size);
    extend(earlier, {&replaced, 1});
  };
  if (target.is(Tag::object) || (target.is(Tag::persistent) && is_attribute_state(value_of(state)))) {
    auto& object = target.node<ObjectNode>();
    if (!object.state.is(Tag::absent)) keep(extra(object).earlier_states, object.state);
    object.state = state;
  } else if (target.is(Tag::dict) && target.node<TableNode>().is_ordered()) {
    TableExtra& ordered = *target.node<TableNode>().extra;
    if (!ordered.state.is(Tag::absent)) keep(ordered.earlier_states, ordered.state);
    ordered.state = state;
  } else if (target.is(Tag::global) || !is_empty_state(state)) {
    refuse("{} cannot take {} as its state", describe(value_of(target)), describe(value_of(state)));
  } else {
    work().spend_nodes();
  }
}

Sequel& Graph::sequel(Cell object) {
  Sequel*& sequel = extra(object.node<ObjectNode>()).sequel;
  if (sequel == nullptr) sequel = arena_.make<Sequel>();
  return *sequel;
}

void Graph::add_call(Cell object, Cell call) {
  if (!call.is(Tag::object)) refuse("a call that only makes {} has no effect", describe(value_of(call)));
  extend(sequel(object).calls, {&call, 1});
  extend(sequel(object).steps, {&call, 1});
}

void Graph::add_late_entries(Cell object, Cell dict, std::uint32_t begin, std::uint32_t end) {
  extend(sequel(object).steps, std::array{tuple(std::array{dict, Cell::small_int(begin), Cell::small_int(end)})});
}

void Graph::attach(Cell target, Native native) {
  if (!target.is_any<Tag::object, Tag::persistent>()) {
    refuse("a native needs an object or persistent id to hang on, not {}", describe(value_of(target)));
  }
  if (!native) return;
  // Resolved now, so that reading never has to follow a chain.
  if (Value* value = native.value()) *value = value->resolved();
  Access::set_home(native, home);
  target.node<ObjectNode>().native = &natives().made.emplace_back(std::move(native));
}

Natives& Graph::natives() {
  if (!natives_) natives_ = std::make_shared<Natives>();
  return *natives_;
}

std::string_view Graph::keep(Buffer bytes) { return chars_of(memory_->kept.emplace_back(std::move(bytes)).bytes()); }

void Graph::keep(const Document& document) {
  keep(document.share({}));
  if (!home->types && Access::memory(document)) home->types = Access::memory(document)->home.types;
  if (Access::natives(document)) natives().imported.push_back(Access::natives(document));
}

Document Graph::finish(Cell root, std::uint64_t bytes_read, int protocol) noexcept {
  home->unfinished = nullptr;
  if (globals_.size != 0 || natives_) home->limits = limits().for_input(input_size);
  return Access::document(std::move(memory_), std::move(natives_), value_of(root), bytes_read, protocol);
}

}  // namespace brine::detail
