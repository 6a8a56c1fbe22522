// The flat form of the built-in kinds and of objects.

#include "flattener.hpp"
#include "hooks.hpp"
#include "objects.hpp"

#include <brine/pytorch/classes.hpp>

using namespace brine;
using namespace brine::c;

namespace {

bool is_leaf(Value value) noexcept { return value.kind() < Kind::tuple || value.kind() == Kind::global; }

std::int64_t bits_of(const void* pointer) noexcept {
  return static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(pointer));
}

/// The entries in a state of attributes: a dict, or a pair of them.
std::size_t attribute_count(Value state) {
  const auto entries_in = [](Value part) { return part.kind() == Kind::dict ? part.size() : 0; };
  const std::optional<Tuple> pair = state.get_if<Tuple>();
  return pair && pair->size() == 2 ? entries_in((*pair)[0]) + entries_in((*pair)[1]) : entries_in(state);
}

}  // namespace

Flattener::Flattener(Value root, const brine_flatten_options& options, std::span<std::byte> room, bool has_handles)
    : root_(root),
      has_views_(!options.no_views),
      has_all_parts_(options.views >= BRINE_VIEWS_ALL_PARTS),
      has_readings_(options.views >= BRINE_VIEWS_READINGS),
      has_handles_(has_handles),
      conversion_(root, from_c(options.limits)),
      block_(room, conversion_),
      first_cells_(conversion_) {
  if (options.views < 0 || options.views > BRINE_VIEWS_READINGS) {
    refuse("this version of brine does not have these views", ErrorCode::unsupported);
  }
}

void Flattener::run() {
  put(block_.allocate(1, sizeof(brine_cell)), root_);
  while (!tasks_.empty()) {
    auto [offset, content] = tasks_.back();
    tasks_.pop_back();
    if (const Items* items = get_if<Items>(&content)) {
      for (const Value item : *items) put(std::exchange(offset, offset + sizeof(brine_cell)), item);
    } else if (const Entries* entries = get_if<Entries>(&content)) {
      for (const auto [key, value] : *entries) {
        put(offset, key);
        put(offset + sizeof(brine_cell), value);
        offset += 2 * sizeof(brine_cell);
      }
    } else {
      put(offset, get<Value>(content));
    }
  }
}

void Flattener::put(std::size_t offset, Value value) {
  if (value.kind() >= Kind::object) value = value.resolved();
  if (is_leaf(value)) return put_leaf(offset, value);
  if (!put_again(offset, value)) block_.write(offset, compound(value));
}

void Flattener::put_later(std::size_t offset, Value value) {
  is_leaf(value) ? put_leaf(offset, value) : defer({offset, value});
}

void Flattener::put_leaf(std::size_t offset, Value value) {
  if (!put_again(offset, value)) block_.write(offset, leaf(value));
}

/// Repeats the cell of a node that has one. Otherwise the caller is to write its first at `offset`.
bool Flattener::put_again(std::size_t offset, Value value) {
  const void* node = value.identity();
  const std::optional<std::size_t> first = node != nullptr ? first_cells_.find_or_add(node, offset) : std::nullopt;
  if (!first) return false;
  brine_cell cell = block_.read(*first);
  cell.flags |= BRINE_CELL_SHARED;
  block_.write(*first, cell);
  block_.write(offset, cell);
  return true;
}

void Flattener::defer(Task task) {
  if (tasks_.size() == tasks_.capacity()) {
    const std::size_t more = std::max<std::size_t>(tasks_.size(), 16);
    conversion_.spend(more, sizeof(Task));
    tasks_.reserve(tasks_.size() + more);
  }
  tasks_.push_back(task);
}

brine_cell Flattener::reserve(std::int32_t kind, std::size_t count, std::size_t spare) {
  return {kind, 0, count, block_.allocate(count + spare, sizeof(brine_cell))};
}

brine_cell Flattener::group(std::int32_t kind, std::initializer_list<brine_cell> parts) {
  const brine_cell cell = reserve(kind, parts.size());
  for (std::size_t i = 0; i < parts.size(); ++i) block_.write(slot(cell, i), parts.begin()[i]);
  return cell;
}

brine_cell Flattener::string(std::int32_t kind, std::string_view bytes) {
  const std::size_t offset = block_.allocate(bytes.size(), 1);
  std::ranges::copy(bytes_of(bytes), block_.bytes(offset, bytes.size()).begin());
  return {kind, 0, bytes.size(), offset};
}

brine_cell Flattener::leaf(Value value) {
  switch (value.kind()) {
    case Kind::str: return string(BRINE_KIND_STR, value.get_if<Str>()->view());
    case Kind::bytes: return string(BRINE_KIND_BYTES, chars_of(value.get_if<Bytes>()->view()));
    case Kind::bytearray: return string(BRINE_KIND_BYTEARRAY, chars_of(value.get_if<ByteArray>()->view()));
    case Kind::big_integer: return string(BRINE_KIND_BIG_INTEGER, chars_of(value.get_if<BigInt>()->bytes()));
    case Kind::complex: {
      const Complex parts = *value.get_if<Complex>();
      return group(BRINE_KIND_COMPLEX, {number(parts.real()), number(parts.imag())});
    }
    case Kind::global: {
      const Global global = *value.get_if<Global>();
      brine_cell cell =
          group(BRINE_KIND_GLOBAL, {string(BRINE_KIND_STR, global.module()), string(BRINE_KIND_STR, global.name())});
      if (has_readings_ && reading_of(value).role == Role::missing) cell.flags = BRINE_CELL_MISSING;
      return cell;
    }
    default: return number(value);
  }
}

brine_cell Flattener::compound(Value value) {
  if (value.kind() >= Kind::object) {
    const std::optional<brine_cell> viewed = has_views_ ? view(value) : std::nullopt;
    return viewed ? *viewed : record(value);
  }
  const std::optional<Dict> dict = value.get_if<Dict>();
  if (!dict) return sequence(static_cast<brine_kind>(value.kind()), value.as<Items>());
  if (!dict->is_ordered()) return mapping(*dict);
  brine_cell cell = mapping(*dict, 1);
  cell.flags = BRINE_CELL_ORDERED;
  block_.write(slot(cell, cell.size), attributes(value));
  return cell;
}

brine_cell Flattener::sequence(std::int32_t kind, Items items) {
  const brine_cell cell = reserve(kind, items.size());
  if (cell.size != 0) defer({static_cast<std::size_t>(cell.data), items});
  return cell;
}

brine_cell Flattener::mapping(Entries entries, std::size_t spare) {
  const brine_cell cell = reserve(BRINE_KIND_DICT, 2 * entries.size(), spare);
  if (cell.size != 0) defer({static_cast<std::size_t>(cell.data), entries});
  return cell;
}

brine_cell Flattener::attributes(Value owner) {
  const std::optional<Value> state = owner.state();
  if (!state) return {};
  const Items earlier = owner.earlier_states();
  if (const std::optional<Dict> dict = state->get_if<Dict>(); dict && earlier.empty()) {
    return dict->empty() ? brine_cell{} : mapping(*dict);
  }

  // Merging goes through every state, even where they all say the same.
  for (const Value each : earlier) conversion_.spend(1 + attribute_count(each), sizeof(Entry));
  conversion_.spend(attribute_count(*state), sizeof(Entry));
  const std::vector<Entry> merged = owner.attrs();
  if (merged.empty()) return {};
  const brine_cell cell = reserve(BRINE_KIND_DICT, 2 * merged.size());
  for (std::size_t i = 0; i < merged.size(); ++i) {
    put_later(slot(cell, 2 * i), merged[i].key);
    put_later(slot(cell, 2 * i + 1), merged[i].value);
  }
  return cell;
}

brine_cell Flattener::record(Value value) {
  std::size_t last = BRINE_SLOT_HANDLE;
  if (has_all_parts_) last = has_readings_ ? BRINE_SLOT_TIME : BRINE_SLOT_CALLS;
  brine_cell cell = reserve(static_cast<brine_kind>(value.kind()), last + 1);
  std::ranges::fill(block_.bytes(cell.data, cell.size * sizeof(brine_cell)), std::byte{0});
  const auto set = [&](std::size_t index, const brine_cell& part) { block_.write(slot(cell, index), part); };

  if (const std::optional<Object> object = value.get_if<Object>()) {
    const Recipe recipe = object->recipe();
    if (recipe.via == Via::create) cell.flags |= BRINE_CELL_CREATED;
    put_later(slot(cell, BRINE_SLOT_TYPE), object->type() ? *object->type() : recipe.callee);
    if (!object->args().empty()) put_later(slot(cell, BRINE_SLOT_ARGS), object->args());
    if (!object->kwargs().empty()) set(BRINE_SLOT_KWARGS, mapping(object->kwargs()));
    if (!object->items().empty()) set(BRINE_SLOT_ITEMS, sequence(BRINE_KIND_LIST, object->items()));
    if (!object->entries().empty()) set(BRINE_SLOT_ENTRIES, mapping(object->entries()));
    if (has_all_parts_ && !object->calls().empty()) set(BRINE_SLOT_CALLS, sequence(BRINE_KIND_LIST, object->calls()));
  } else {
    put_later(slot(cell, BRINE_SLOT_TYPE), value.get_if<Persistent>()->id());
  }

  if (pytorch::find_tensor(value)) cell.flags |= BRINE_CELL_TENSOR;
  const brine_cell attrs = attributes(value);
  set(BRINE_SLOT_ATTRS, attrs);
  const Value state = value.state().value_or(Value());
  if (attrs.kind == BRINE_KIND_NONE || attribute_count(state) == 0) put_later(slot(cell, BRINE_SLOT_STATE), state);
  if (const brine_native* native = find_pointer(value)) {
    set(BRINE_SLOT_NATIVE, number(bits_of(native->pointer)));
    set(BRINE_SLOT_NATIVE_TYPE, number(static_cast<std::int64_t>(native->type)));
  }
  if (has_handles_) set(BRINE_SLOT_HANDLE, number(bits_of(value.identity())));
  if (has_readings_) cell.flags |= put_readings(cell, value);
  return cell;
}

brine_status brine_flatten(brine_value value, const brine_flatten_options* options, void* room, size_t capacity,
                           brine_flat* flat, brine_error** error) {
  if (flat != nullptr) *flat = {};
  return store(flat, error, [&] {
    Flattener flattener(from_c(value), options_from_c(options), room_of(room, capacity), true);
    flattener.run();
    return flattener.finish();
  });
}

namespace {

/// With a place for the document, the block has handles.
brine_flat load_flat(brine_bytes input, const brine_load_options* load, const brine_flatten_options* flatten,
                     std::span<std::byte> room, brine_document** kept) {
  Document document = brine::load(Buffer::borrow(from_c(input)), LoadSettings(load).options());
  Flattener flattener(document.root(), options_from_c(flatten), room, kept != nullptr);
  const std::uint64_t bytes_read = document.bytes_read();
  flattener.run();
  if (kept != nullptr && flattener.has_deferred()) *kept = wrap<brine_document>(*new Document(std::move(document)));
  brine_flat made = flattener.finish();
  made.bytes_read = bytes_read;
  return made;
}

}  // namespace

brine_status brine_load_flat(const void* input, size_t size, const brine_load_options* load,
                             const brine_flatten_options* flatten, void* room, size_t capacity, brine_flat* flat,
                             brine_error** error) {
  if (flat != nullptr) *flat = {};
  return store(flat, error, [&] { return load_flat({input, size}, load, flatten, room_of(room, capacity), nullptr); });
}

brine_status brine_load_flat_deferring(const void* input, size_t size, const brine_load_options* load,
                                       const brine_flatten_options* flatten, void* room, size_t capacity,
                                       brine_flat* flat, brine_document** document, brine_error** error) {
  if (flat != nullptr) *flat = {};
  return store(flat, error, [&] {
    need(document, "document") = nullptr;
    return load_flat({input, size}, load, flatten, room_of(room, capacity), document);
  });
}
