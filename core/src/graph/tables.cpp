#include "graph/tables.hpp"

#include "graph/access.hpp"

#include <brine/detail/compiler.hpp>
#include <brine/internal/describe.hpp>
#include <brine/internal/fail.hpp>

#include <algorithm>

namespace brine::detail {
namespace {

std::uint32_t short_hash(std::uint64_t hash) { return static_cast<std::uint32_t>(hash >> 32U); }

/// The top bits choose the slot, so that moving to a larger index writes it from front to back.
std::size_t home_of(const TableExtra& index, std::uint32_t hash) { return hash >> (32U - index.slot_bits); }

/// The first slot from the hash's home that is empty or passes `matches`.
template <class Matches>
Slot& probe(const TableExtra& index, std::uint32_t hash, Matches matches) {
  const std::size_t mask = (std::size_t{1} << index.slot_bits) - 1;
  for (std::size_t place = home_of(index, hash);; place = (place + 1) & mask) {
    Slot& slot = index.slots[place];
    if (slot.entry == 0 || (slot.hash == hash && matches(slot.entry - 1))) return slot;
  }
}

Slot& slot_for(const TableNode& table, Cell key, std::uint32_t hash, Keys& keys) {
  return probe(*table.extra, hash, [&](std::size_t position) { return keys.equal(table.items[position], key); });
}

std::optional<std::size_t> scan_for(const TableNode& table, Cell key, Keys& keys) {
  for (std::size_t position = table.size; position-- > 0;) {
    if (keys.equal(table.items[position], key)) return position;
  }
  return std::nullopt;
}

/// One bit, the same for equal keys, which spares most strs the search for a duplicate.
std::uint64_t fingerprint(Cell key) {
  const std::string_view text = key.is(Tag::str) ? text_of(key) : std::string_view();
  return std::uint64_t{1} << (text.empty() ? 0 : (text.size() * 11 + text.front() * 5 + text.back()) % 64);
}

}  // namespace

std::size_t grown_capacity(const SequenceNode& container, std::size_t needed) {
  if (needed > SequenceNode::max_size) {
    fail(ErrorCode::unsupported, "one container cannot hold more than {} items", SequenceNode::max_size);
  }
  if (container.capacity == 0) return needed;
  return std::min(std::max({needed, std::size_t{4}, std::size_t{container.capacity} * 2}), SequenceNode::max_size);
}

std::optional<std::size_t> find_key(const TableNode& table, Cell key, Keys& keys) {
  const std::uint64_t hash = table.is_indexed() ? keys.hash(key) : Keys::unhashable;
  if (hash == Keys::unhashable) return scan_for(table, key, keys);
  const Slot& slot = slot_for(table, key, short_hash(hash), keys);
  return slot.entry != 0 ? std::optional<std::size_t>(slot.entry - 1) : std::nullopt;
}

void Tables::insert(TableNode& table, Cells cells, Mode mode) {
  const std::size_t needed = table.size + (mode == Mode::set ? cells.size() : cells.size() / 2);
  if (needed > table.capacity) reserve(table, needed, mode);
  if (table.capacity <= small) {
    insert_unindexed(table, cells, mode);
  } else {
    reserve_index(table, needed);
    insert_indexed(table, cells, mode);
  }
}

void Tables::insert_unindexed(TableNode& table, Cells cells, Mode mode) {
  const std::size_t step = mode == Mode::set ? 1 : 2;
  std::uint64_t fingerprints = table.size == 0 ? 0 : UINT64_MAX;
  for (std::size_t i = 0; i < cells.size(); i += step) {
    const Cell key = cells[i];
    const bool may_repeat = (std::exchange(fingerprints, fingerprints | fingerprint(key)) & fingerprint(key)) != 0;
    std::optional<std::size_t> position;
    if (mode != Mode::log && table.items[table.size] != key) {
      if (!keys_.is_hashable(key)) fail_unhashable(key);
      if (may_repeat) position = scan_for(table, key, keys_);
      // A key that repeats takes no memory, so only `work` can stop it.
      if (position) keys_.spend(price::hashed_node + (table.size - *position) * price::node);
      if (!position && !table.items[table.size].is(Tag::absent)) unshare_keys(table, table.capacity);
    }
    if (!position) {
      position = table.size++;
      table.items[*position] = key;
    }
    if (mode != Mode::set) table.values[*position] = cells[i + 1];
  }
}

void Tables::insert_indexed(TableNode& table, Cells cells, Mode mode) {
  // A large index misses the cache at every key, so the slots for a batch of keys are fetched together.
  constexpr std::size_t batch = 32;
  const std::size_t step = mode == Mode::set ? 1 : 2;
  std::array<std::uint64_t, batch> hashes{};
  while (!cells.empty()) {
    const std::size_t count = std::min(batch, cells.size() / step);
    for (std::size_t i = 0; i < count; ++i) {
      hashes[i] = keys_.hash(cells[i * step]);
      prefetch<Prefetch::to_write>(&table.extra->slots[home_of(*table.extra, short_hash(hashes[i]))]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      const Cell key = cells[i * step];
      std::size_t position = table.size;
      if (hashes[i] != Keys::unhashable) {
        Slot& slot = slot_for(table, key, short_hash(hashes[i]), keys_);
        if (slot.entry == 0 || mode == Mode::log) slot = {short_hash(hashes[i]), table.size + 1};
        position = slot.entry - 1;
      } else if (mode != Mode::log) {
        fail_unhashable(key);
      }
      if (position == table.size) {
        table.items[table.size++] = key;
      } else {
        keys_.spend(price::hashed_node);
      }
      if (mode != Mode::set) table.values[position] = cells[i * step + 1];
    }
    cells = cells.subspan(count * step);
  }
}

void Tables::reserve(TableNode& table, std::size_t needed, Mode mode) {
  std::size_t capacity = grown_capacity(table, needed);
  if (needed <= small) capacity = std::min(capacity, small);
  if (mode != Mode::set) table.values = arena_.grow(table.values, table.capacity, capacity);
  if (capacity <= small) {
    unshare_keys(table, capacity);
  } else {
    table.items = arena_.grow(table.items, table.capacity, capacity);
  }
  table.capacity = static_cast<std::uint32_t>(capacity);
}

void Tables::unshare_keys(TableNode& table, std::size_t capacity) {
  Cell* own = arena_.array<Cell>(capacity);
  for (std::size_t i = 0; i < capacity; ++i) own[i] = i < table.size ? table.items[i] : Cell::absent();
  table.items = own;
}

void Tables::reserve_index(TableNode& table, std::size_t needed) {
  if (table.extra == nullptr) table.extra = arena_.make<TableExtra>();
  TableExtra& index = *table.extra;
  const auto bits = static_cast<std::uint8_t>(std::bit_width(needed + needed / 2));
  if (bits <= index.slot_bits) return;

  const std::span<Slot> old(index.slots, index.slots != nullptr ? std::size_t{1} << index.slot_bits : 0);
  index.slots = arena_.array<Slot>(std::size_t{1} << bits);
  index.slot_bits = bits;
  std::fill_n(index.slots, std::size_t{1} << bits, Slot{});
  for (const Slot& slot : old) {
    if (slot.entry != 0) probe(index, slot.hash, [](std::size_t) { return false; }) = slot;
  }
  arena_.release(old.data(), old.size_bytes());

  for (std::uint32_t position = 0; old.empty() && position < table.size; ++position) {
    const std::uint64_t hash = keys_.hash(table.items[position]);
    if (hash == Keys::unhashable) continue;
    slot_for(table, table.items[position], short_hash(hash), keys_) = {short_hash(hash), position + 1};
  }
}

bool Tables::erase(TableNode& dict, Cell key) {
  Keys lookup;  // the key may be a temporary, whose hash must not be remembered
  const std::optional<std::size_t> position = find_key(dict, key, lookup);
  if (!position) return false;

  if (dict.capacity <= small) unshare_keys(dict, dict.capacity);
  std::shift_left(dict.items + *position, dict.items + dict.size, 1);
  std::shift_left(dict.values + *position, dict.values + dict.size, 1);
  dict.items[--dict.size] = Cell::absent();
  if (dict.is_indexed()) {
    const TableExtra& index = *dict.extra;
    const std::vector<Slot> old(index.slots, index.slots + (std::size_t{1} << index.slot_bits));
    std::fill_n(index.slots, old.size(), Slot{});
    for (const Slot& slot : old) {
      if (slot.entry == 0 || slot.entry == *position + 1) continue;
      probe(index, slot.hash, [](std::size_t) { return false; }) = {slot.hash,
                                                                    slot.entry - (slot.entry > *position ? 1 : 0)};
    }
  }
  return true;
}

void Tables::fail_unhashable(Cell key) const {
  fail(misuse_, "a dict key or set member must be hashable, but this one is a {}{}", describe(value_of(key)),
       key.is(Tag::tuple) ? " that holds a mutable value" : "");
}

}  // namespace brine::detail
