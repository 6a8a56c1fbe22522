#pragma once

// The records that cells and handles point to. Bytes touched per node decide the speed of a load, so what is rare
// lives in an "extra" that most nodes lack.

#include "graph/cell.hpp"

#include <brine/registry.hpp>

#include <atomic>
#include <string_view>

namespace brine {
struct KnownType;
}

namespace brine::detail {

struct Home;

struct ComplexNode {
  double real;
  double imag;
};

enum class Origin : std::uint8_t {
  python3,
  python2,
  python2_transcoded,  ///< The node is a `TranscodedNode`.
};

/// A str, bytes or big integer, and the base of a bytearray.
struct StringNode {
  StringNode(std::string_view content, Origin from = Origin::python3) noexcept
      : data(content.data()), size_and_origin(std::uint64_t{content.size()} << 2U | static_cast<std::uint64_t>(from)) {}

  [[nodiscard]] std::size_t size() const noexcept { return size_and_origin >> 2U; }
  [[nodiscard]] Origin origin() const noexcept { return static_cast<Origin>(size_and_origin & 3U); }
  [[nodiscard]] std::string_view view() const noexcept { return {data, size()}; }

  const char* data;
  std::uint64_t size_and_origin;
};

struct TranscodedNode : StringNode {
  std::string_view original;
};

struct ByteArrayNode : StringNode {
  std::size_t capacity = 0;  ///< 0 while the bytes are shared, and so must be copied before a change.
};

/// A tuple or list.
struct SequenceNode {
  static constexpr std::size_t max_size = UINT32_MAX / 2;

  [[nodiscard]] Cells cells() const noexcept { return {items, size}; }

  Cell* items = nullptr;
  std::uint32_t size = 0;
  std::uint32_t capacity = 0;
};

/// A place in a table's index, empty while `entry` is 0.
struct Slot {
  std::uint32_t hash;
  std::uint32_t entry;  ///< The position plus one.
};

struct TableExtra {
  Slot* slots = nullptr;
  std::uint8_t slot_bits = 0;  ///< There are 2^slot_bits slots.
  bool is_ordered = false;
  Cell state = Cell::absent();
  SequenceNode earlier_states{};
};

/// A dict, set or frozenset. Its items are the keys; a set has no values.
struct TableNode : SequenceNode {
  [[nodiscard]] bool is_indexed() const noexcept { return extra != nullptr && extra->slots != nullptr; }
  [[nodiscard]] bool is_ordered() const noexcept { return extra != nullptr && extra->is_ordered; }
  [[nodiscard]] Cells value_cells() const noexcept { return {values, values != nullptr ? size : 0}; }

  Cell* values = nullptr;
  TableExtra* extra = nullptr;
};

/// The globals that mean something to the core.
enum class Builtin : std::uint8_t {
  none,
  object,
  list,
  dict,
  set,
  frozenset,
  complex,
  bytes,
  bytearray,
  encode,
  ordered_dict,
  reconstructor,
  newobj,
  newobj_ex,
  getattr,
  partial,
  dill_get_attr,
  dill_import_module,
};

struct GlobalNode {
  Cell module;
  Cell name;
  Home* home;
  Builtin builtin;
  bool is_listed = false;
  const Reconstructor* reconstructor = nullptr;  ///< Valid during the load only.
  /// The module and name as a tuple, if the pickle had one of several Python 2 names that Python 3 merged into this.
  Cell python2_spelling = Cell::absent();
  std::atomic<const KnownType*> known{};  ///< Its row, once a reading has looked for it.
};

/// What a pickle did for the effect alone, while an object that it had just made was on top of the stack.
struct Sequel {
  SequenceNode calls{};
  /// The same calls, and among them the `LateEntries` that went into dicts which existed already.
  SequenceNode steps{};
};

struct ObjectExtra {
  SequenceNode items{};
  TableNode entries{};
  SequenceNode earlier_states{};
  Cell kwargs = Cell::absent();
  Cell base = Cell::absent();
  /// For a roundabout spelling, the plain one: the global that a `getattr` names, or a created object's class, args and
  /// kwargs as a tuple of three.
  Cell plain = Cell::absent();
  Sequel* sequel = nullptr;
  std::uint32_t from_base = 0;
  bool items_were_added = false;
};

/// An object or, with its id as the callee, a persistent id.
struct ObjectNode {
  Cell callee;
  Cell args;
  Via via : 8;
  bool is_old_style = false;  ///< See `Recipe`.
  std::uint32_t pending = 0;  ///< While it waits for its reconstructor, its place in that queue plus one.
  Cell state = Cell::absent();
  const Native* native = nullptr;
  ObjectExtra* extra = nullptr;
};

inline std::string_view text_of(Cell string) noexcept { return string.node<StringNode>().view(); }
inline Cells items_of(Cell sequence) noexcept { return sequence.node<SequenceNode>().cells(); }
inline Builtin builtin_of(Cell cell) noexcept {
  return cell.is(Tag::global) ? cell.node<GlobalNode>().builtin : Builtin::none;
}

inline const ObjectExtra& extra_of(const ObjectNode& object) noexcept {
  static constexpr ObjectExtra nothing{};
  return object.extra != nullptr ? *object.extra : nothing;
}

inline const Sequel& sequel_of(const ObjectNode& object) noexcept {
  static constexpr Sequel nothing{};
  return extra_of(object).sequel != nullptr ? *object.extra->sequel : nothing;
}

/// A step of a `Sequel`, which stores it as a tuple. dill fills a function's globals so, after it has made the
/// function.
struct LateEntries {
  explicit LateEntries(Cell tuple) noexcept
      : dict(items_of(tuple)[0]),
        begin(static_cast<std::uint32_t>(items_of(tuple)[1].number())),
        end(static_cast<std::uint32_t>(items_of(tuple)[2].number())) {}

  Cell dict;
  std::uint32_t begin;
  std::uint32_t end;
};

/// The global that a cell is or that a `getattr` call spells, else absent.
inline Cell global_named_by(Cell cell) noexcept {
  const Cell named = cell.is(Tag::object) ? extra_of(cell.node<ObjectNode>()).plain : cell;
  return named.is(Tag::global) ? named : Cell::absent();
}

/// The global that an object is made by, in any spelling, else absent.
inline Cell type_of(const ObjectNode& object) noexcept {
  const Cell plain = extra_of(object).plain;
  return global_named_by(plain.is(Tag::tuple) ? items_of(plain)[0] : object.callee);
}

/// Calls `visit(Cells)` with the children of a compound cell, in runs. Some may be absent.
template <class Visit>
void for_each_run(Cell cell, Visit&& visit) {
  if (cell.is_any<Tag::object, Tag::persistent>()) {
    const auto& object = cell.node<ObjectNode>();
    visit(Cells(&object.callee, 1));
    visit(Cells(&object.args, 1));
    if (const ObjectExtra* extra = object.extra) {
      for (const Cells run : {Cells(&extra->kwargs, 1), Cells(&extra->base, 1), extra->items.cells(),
                              extra->entries.cells(), extra->entries.value_cells(), extra->earlier_states.cells()}) {
        visit(run);
      }
    }
    visit(Cells(&object.state, 1));
    if (extra_of(object).sequel != nullptr) visit(object.extra->sequel->calls.cells());
    return;
  }
  visit(items_of(cell));
  if (!cell.is(Tag::dict)) return;
  const auto& dict = cell.node<TableNode>();
  visit(dict.value_cells());
  if (dict.is_ordered()) {
    visit(dict.extra->earlier_states.cells());
    visit(Cells(&dict.extra->state, 1));
  }
}

}  // namespace brine::detail
