#pragma once

#include "encode/atoms.hpp"
#include "encode/survey.hpp"
#include "graph/scratch.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <brine/detail/budget.hpp>

namespace brine::detail {

/// Writes a graph as opcodes. In place of recursion it keeps a stack of steps that are still to do.
///
/// A list or dict exists before its content, so a cycle through it finds it in the memo. A tuple or object is
/// *constructed* from operands, and a cycle can reach it again before it exists. It is then constructed there, inside
/// its own operands, and the outer attempt is dropped in favour of that one, as CPython does.
class Pickler {
 public:
  Pickler(Value root, const Writer& writer, const DumpOptions& options, Budget& budget);

  [[nodiscard]] Value written_root() { return value_of(survey_.replaced(root_)); }
  void run();

  // In place of `run`, for a `PickleWriter`, which writes the containers around its values itself.
  void write_part(Value part);
  /// Puts what was written last into the memo, and gives its index.
  std::uint64_t memoize_last();
  void end();
  [[nodiscard]] PickleOutput& output() noexcept { return output_; }
  [[nodiscard]] Atoms& atoms() noexcept { return atoms_; }
  [[nodiscard]] Graph& scratch() noexcept { return scratch_; }

 private:
  enum class Action : std::uint8_t {
    emit,       ///< `op`.
    value,      ///< `cell`.
    values,     ///< `count` items, or pairs.
    batches,    ///< The same, in batches that `op` closes.
    construct,  ///< `cell`, by `op` from `count` operands or from all since the mark.
    build,      ///< Each of `count` items as a state.
    sequel,     ///< Each of `count` items as a call to drop, or as `LateEntries`.
    filled,     ///< Nothing more is on its way into the container `cell`.
  };

  struct Step {
    Action action;
    Op op{};
    bool has_mark = false;
    bool is_tracked = false;
    std::uint32_t count = 0;
    Cell cell = Cell::none();
    const Cell* items = nullptr;
    const Cell* values = nullptr;
  };

  struct MemoEntry {
    static constexpr std::uint64_t unwritten = UINT64_MAX;

    std::uint64_t index = unwritten;
    std::uint64_t memo_size_at_attempt = unwritten;
  };

  /// A list or dict that is written in more than one go.
  struct Unfinished {
    Cell container;
    std::uint32_t written;
    bool is_being_filled;
  };

  void take_steps();
  void take(const Step& step);
  void write(Cell cell);
  void write_node(Cell node, bool is_tracked);
  void write_values(Step step);
  void write_batch(Step step);

  void write_string(Cell string);
  void write_bytes(std::string_view content);
  void write_bytearray(Cell array);
  bool write_out_of_band(Cell buffer);
  void write_empty(Cell container);
  void write_helper(std::string_view module, std::string_view name);
  template <class WriteArguments>
  void write_call(std::string_view module, std::string_view name, std::size_t count, WriteArguments write_arguments);

  void write_sequel(const Step& step);
  void write_late(Cell container, std::uint32_t end);
  void write_pop();
  void finish_containers();

  void plan_tuple(Cell tuple, bool is_tracked);
  void plan_set(Cell set, bool is_tracked);
  void plan_persistent(Cell persistent, bool is_tracked);
  void plan_object(Cell object, bool is_tracked);
  void plan_old_style(Cell object, bool is_tracked);
  void plan_from_base(const ObjectNode& object);
  void plan_content(Cell container);
  void plan_early_part(Cell container);
  void plan_part(Cell container, std::uint32_t begin, std::uint32_t end);
  void plan_literal(Op code, Cells items, const Cell* values = nullptr);
  void plan_construction(Step step);
  void construct(const Step& step);
  void memoize(Cell node);

  void plan(Op code) { steps_.push({.action = Action::emit, .op = code}); }
  void plan(Cell cell) { steps_.push({.action = Action::value, .cell = cell}); }
  void plan(Action action, Cells items, const Cell* values = nullptr, Op code = {}) {
    if (items.empty()) return;
    const auto count = static_cast<std::uint32_t>(items.size());
    steps_.push({.action = action, .op = code, .count = count, .items = items.data(), .values = values});
  }

  const DumpOptions& options_;
  int protocol_;
  Graph scratch_{no_limits(), ErrorCode::invalid_argument};
  Cell root_;
  Survey survey_;
  PickleOutput output_;
  Atoms atoms_;
  // Tuples in cycles are planned again for each way into them, so the steps can outgrow the graph.
  Scratch<Step> steps_;
  boost::unordered_flat_map<const void*, MemoEntry> memo_;
  std::uint64_t memo_size_ = 0;
  std::size_t open_constructions_ = 0;
  std::size_t open_readers_ = 0;  // calls and BUILDs, which may read the containers that they are given
  std::vector<Unfinished> unfinished_;
  boost::unordered_flat_map<const void*, std::size_t> places_in_unfinished_;
  std::vector<std::pair<std::string_view, std::uint64_t>> helpers_;
};

}  // namespace brine::detail
