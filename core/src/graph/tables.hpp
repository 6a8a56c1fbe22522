#pragma once

#include "graph/arena.hpp"
#include "graph/keys.hpp"

#include <array>

namespace brine::detail {

/// The position of the last key in `table` that equals `key`.
[[nodiscard]] std::optional<std::size_t> find_key(const TableNode& table, Cell key, Keys& keys);

/// Fills dicts and sets, in insertion order.
///
/// A small table has no index, and its array of keys is only ever added to. So dicts that get the same keys in the
/// same order, as records and instances do, share one array: a key that is already in the next place needs neither
/// storing nor a search for duplicates. Unused places are absent.
class Tables {
 public:
  Tables(Arena& arena, Account& work, ErrorCode misuse) : arena_(arena), keys_(&work), misuse_(misuse) {}

  /// `pairs` alternates keys and values. A repeated key keeps its first place and takes the last value.
  void set_items(TableNode& dict, Cells pairs) {
    const std::size_t count = pairs.size() / 2;
    if (dict.capacity == 0 && count != 0) follow_model(dict, pairs[0], count);
    if (dict.capacity <= small && dict.size + count <= dict.capacity) {
      std::size_t size = dict.size;
      const Cell* pair = pairs.data();
      for (; pair != pairs.data() + pairs.size() && dict.items[size] == pair[0]; pair += 2) {
        dict.values[size++] = pair[1];
      }
      pairs = pairs.subspan(2 * (size - dict.size));
      dict.size = static_cast<std::uint32_t>(size);
    }
    if (!pairs.empty()) insert(dict, pairs, Mode::dict);
  }
  void add_members(TableNode& set, Cells members) { insert(set, members, Mode::set); }
  /// For an object's entries: every pair is kept, whatever its key.
  void log_items(TableNode& entries, Cells pairs) { insert(entries, pairs, Mode::log); }
  bool erase(TableNode& dict, Cell key);

  [[nodiscard]] Keys& keys() noexcept { return keys_; }

 private:
  enum class Mode : std::uint8_t { dict, set, log };
  static constexpr std::size_t small = 32;

  /// Shares the keys of the last dict that started with this one.
  void follow_model(TableNode& dict, Cell first_key, std::size_t count) {
    const std::size_t place = first_key.bits() * 0x9E3779B97F4A7C15U >> 60U;
    const TableNode* model = std::exchange(models_[place], &dict);
    if (model == nullptr || model->size < count || model->capacity > small || model->items[0] != first_key) return;
    const std::size_t expected = count == 1 ? model->size : count;  // protocol 0 adds entries one at a time
    dict.values = arena_.array<Cell>(expected);
    dict.items = model->items;
    dict.capacity = static_cast<std::uint32_t>(expected);
  }

  void insert(TableNode& table, Cells cells, Mode mode);
  void insert_unindexed(TableNode& table, Cells cells, Mode mode);
  void insert_indexed(TableNode& table, Cells cells, Mode mode);
  void reserve(TableNode& table, std::size_t needed, Mode mode);
  void reserve_index(TableNode& table, std::size_t needed);
  void unshare_keys(TableNode& table, std::size_t capacity);
  [[noreturn]] void fail_unhashable(Cell key) const;

  Arena& arena_;
  Keys keys_;
  ErrorCode misuse_;
  std::array<const TableNode*, 16> models_{};
};

/// The capacity for a container that must hold `needed` items: exact at first, then at least doubled.
[[nodiscard]] std::size_t grown_capacity(const SequenceNode& container, std::size_t needed);

}  // namespace brine::detail
