#pragma once

#include "graph/access.hpp"
#include "graph/tables.hpp"

#include <brine/detail/compiler.hpp>
#include <brine/internal/fail.hpp>

#include <cmath>
#include <optional>

namespace brine::detail {

/// A graph under construction, in terms of cells. The unpickler and the public `Builder` both work through it, so that
/// they give the same graphs. Operations follow CPython's, and views passed in must live as long as the document.
class Graph {
 public:
  /// `misuse` is the code for an operation that Python would refuse, such as appending to a str.
  Graph(const Limits& limits, ErrorCode misuse);
  /// For a graph that is one part of a larger operation.
  Graph(Budget& budget, ErrorCode misuse);
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  /// What a caller has passed in, as a cell that this graph may keep. Text is copied.
  Cell cell(Key key);
  void require_own(Value value) const;

  Cell integer(std::int64_t number) {
    return Cell::fits(number) ? Cell::small_int(number) : Cell::of(Tag::wide_int, arena_.make<std::int64_t>(number));
  }
  Cell integer(std::string_view twos_complement);
  Cell floating(double number) {
    return std::isnan(number) ? Cell::of(Tag::nan, arena_.make<double>(number)) : Cell::floating(number);
  }
  Cell complex(double real, double imag) { return Cell::of(Tag::complex, arena_.make<ComplexNode>(real, imag)); }
  BRINE_ALWAYS_INLINE Cell string(Tag tag, std::string_view content, Origin origin = Origin::python3) {
    return Cell::of(tag, arena_.make<StringNode>(content, origin));
  }
  Cell bytearray(std::string_view content) {
    return Cell::of(Tag::bytearray, arena_.make<ByteArrayNode>(StringNode(content)));
  }

  BRINE_ALWAYS_INLINE Cell tuple(Cells items) { return items.empty() ? empty_tuple_ : sequence(Tag::tuple, items); }
  BRINE_ALWAYS_INLINE Cell list(Cells items = {}) { return sequence(Tag::list, items); }
  Cell dict() { return Cell::of(Tag::dict, arena_.make<TableNode>()); }
  Cell ordered_dict();
  /// A set or frozenset.
  Cell set(Tag tag, Cells members);

  /// The one node for this pair of strs.
  Cell global(Cell module, Cell name);
  Cell object(Cell callee, Via via, Cell args) {
    return Cell::of(Tag::object, arena_.make<ObjectNode>(callee, args, via));
  }
  Cell persistent(Cell id) { return Cell::of(Tag::persistent, arena_.make<ObjectNode>(id, empty_tuple_, Via::call)); }
  /// REDUCE, which resolves the calls that spell built-in values.
  Cell call(Cell callee, Cell args);
  /// NEWOBJ, or with `kwargs` NEWOBJ_EX.
  Cell create(Cell type, Cell args, Cell kwargs = Cell::absent());

  void append(Cell target, Cells items) {
    target.is(Tag::list) ? extend(target.node<SequenceNode>(), items) : append_to_other(target, items);
  }
  void set_items(Cell target, Cells pairs) {
    target.is(Tag::dict) ? tables_.set_items(target.node<TableNode>(), pairs) : set_items_of_other(target, pairs);
  }
  void add(Cell target, Cells members);
  bool erase(Cell target, Cell key);
  void set_state(Cell target, Cell state) {
    if (!target.is(Tag::object) || !target.node<ObjectNode>().state.is(Tag::absent)) return add_state(target, state);
    target.node<ObjectNode>().state = state;
  }
  void add_call(Cell object, Cell call);
  void add_late_entries(Cell object, Cell dict, std::uint32_t begin, std::uint32_t end);
  void attach(Cell target, Native native);

  /// Adds a global to `Document::globals`. Returns false if it is there already.
  bool list_global(Cell global);
  /// Keeps bytes alive for as long as the document.
  std::string_view keep(Buffer bytes);
  /// Keeps a document's bytes and natives alive for as long as this one.
  void keep(const Document& document);
  Document finish(Cell root, std::uint64_t bytes_read = 0, int protocol = 0) noexcept;
  /// A document of the graph as it is now, to be dropped before the graph changes again.
  [[nodiscard]] Document lend(Cell root, std::uint64_t bytes_read, int protocol) const noexcept {
    return Access::document(memory_, natives_, value_of(root), bytes_read, protocol);
  }

  ObjectExtra& extra(ObjectNode& object);
  void extend(SequenceNode& sequence, Cells items) {
    const std::size_t size = sequence.size + items.size();
    if (size > sequence.capacity) reserve(sequence, size);
    copy_cells(items, sequence.items + sequence.size);
    sequence.size = static_cast<std::uint32_t>(size);
  }

  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<const Args&...> format, const Args&... args) const {
    fail(misuse_, format, args...);
  }

  [[nodiscard]] Arena& arena() noexcept { return arena_; }
  [[nodiscard]] Tables& tables() noexcept { return tables_; }
  [[nodiscard]] const std::shared_ptr<Memory>& memory() const noexcept { return memory_; }
  [[nodiscard]] Budget& budget() noexcept { return budget_; }
  [[nodiscard]] Account& memory_account() noexcept { return budget_.memory(); }
  [[nodiscard]] Account& work() noexcept { return budget_.work(); }
  [[nodiscard]] const Limits& limits() const noexcept { return budget_.limits(); }

  /// What the limits scale with. It grows while a stream is read.
  std::uint64_t input_size = 0;
  /// Where its globals lead: its own, unless this graph is the annex of another.
  Home* home = nullptr;
  /// Whether a `Builder` may put in handles of other documents, which its caller then keeps alive.
  bool accepts_foreign = false;
  /// The copies that `Builder::import` has made, by the address of their originals.
  std::unique_ptr<std::unordered_map<const void*, Cell>> imports;

 private:
  /// The budget of a graph that is an operation by itself.
  struct OwnBudget {
    OwnBudget(const Limits& limits, const Graph& graph) noexcept;

    Budget budget;
  };

  Graph(const Limits* limits, Budget* borrowed, ErrorCode misuse);

  static void copy_cells(Cells cells, Cell* to) noexcept {
    if (cells.size() > 8) {
      std::memcpy(to, cells.data(), cells.size_bytes());
      return;
    }
    // Most runs are a few cells, for which a call to memcpy costs more than the copy.
    BRINE_UNROLL(8)
    for (std::size_t i = 0; i < cells.size(); ++i) to[i] = cells[i];
  }

  BRINE_ALWAYS_INLINE Cell sequence(Tag tag, Cells items) {
    const auto size = static_cast<std::uint32_t>(items.size() <= 8 ? items.size() : grown_capacity({}, items.size()));
    auto* node = arena_.make<SequenceNode>(arena_.array<Cell>(size), size, size);
    copy_cells(items, node->items);
    return Cell::of(tag, node);
  }
  void reserve(SequenceNode& sequence, std::size_t needed) {
    const std::size_t capacity = sequence.capacity == 0 && needed <= 8 ? needed : grown_capacity(sequence, needed);
    sequence.items = sequence.capacity == 0 ? arena_.array<Cell>(capacity)
                                            : arena_.grow(sequence.items, sequence.capacity, capacity);
    sequence.capacity = static_cast<std::uint32_t>(capacity);
  }

  void add_state(Cell target, Cell state);
  void append_to_other(Cell target, Cells items);
  void set_items_of_other(Cell target, Cells pairs);
  char* writable(ByteArrayNode& array, std::size_t size);
  bool erase_from_object(ObjectExtra& object, Cell key);
  Sequel& sequel(Cell object);
  Natives& natives();

  std::optional<OwnBudget> own_budget_;
  Budget& budget_;
  ErrorCode misuse_;
  std::shared_ptr<Memory> memory_;
  std::shared_ptr<Natives> natives_;
  Arena arena_;
  Tables tables_;
  Cell empty_tuple_;
  TableNode globals_;
};

/// The byte that a cell stands for in a bytes or bytearray.
char byte_of(const Graph& graph, Cell cell);

/// The position that a Python index, which may be negative, means in a sequence of this size.
std::optional<std::size_t> position_of(Cell index, std::size_t size) noexcept;

/// Limits that never refuse, for graphs that an application builds itself.
const Limits& no_limits() noexcept;

}  // namespace brine::detail
