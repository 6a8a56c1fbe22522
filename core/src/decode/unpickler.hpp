#pragma once

#include "decode/discards.hpp"
#include "decode/hooks.hpp"
#include "decode/literals.hpp"
#include "decode/memo.hpp"
#include "decode/opcodes.hpp"
#include "decode/stack.hpp"

#include <brine/detail/compiler.hpp>

namespace brine::detail {

/// The pickle machine. It follows CPython's C unpickler, except that calls are recorded instead of made.
class Unpickler final : RawInput {
 public:
  Unpickler(Input& input, Graph& graph, Hooks& hooks, Discards& discards, const LoadOptions& options,
            std::uint64_t nesting = 0) noexcept
      : input_(input),
        graph_(graph),
        hooks_(hooks),
        discards_(discards),
        options_(options),
        literals_(graph, options.python2_strings, options.dialect),
        stack_(graph.memory_account()),
        memo_(graph.memory_account(), graph.work()),
        fetched_(graph.memory_account()),
        nesting_(nesting) {}

  /// Runs one pickle. The memo carries over to the next unless it is forgotten.
  Cell run();
  void forget_memo() noexcept { memo_.clear(); }

  [[nodiscard]] int protocol() const noexcept { return protocol_; }
  [[nodiscard]] bool has_missed_in_memo() const noexcept { return memo_.has_missed(); }

 private:
  /// A dict on the stack that came from the memo.
  struct FetchedDict {
    Cell dict;
    std::size_t depth;
    std::uint32_t size;  ///< When it came.
  };

  Cell run_opcodes();
  [[nodiscard]] Location location() const;

  // These take the cursor, and so are inlined.
  BRINE_ALWAYS_INLINE Cell global_from_lines(Cursor& input) {
    const Cell module = literals_.name_line(input.line());
    return global_from_text(module, literals_.name_line(input.line()));
  }
  BRINE_ALWAYS_INLINE Cell inst(Cells args, Cursor& input) { return instantiate(global_from_lines(input), args); }
  BRINE_ALWAYS_INLINE void build(Cursor& input) {
    const Cell state = stack_.pop();
    Cell& target = stack_.top();
    graph_.set_state(target, state);
    if (hooks_.reads_after_build(target)) input.while_parked([&] { target = hooks_.after_build(target, *this); });
  }

  /// For a value that picklers put into the memo at once. Running that opcode here spares it a jump and a check.
  BRINE_ALWAYS_INLINE void push_new(Cell cell, Cursor& input) {
    push(cell);
    if (input.take_opcode(Op::memoize)) {
      memo_.put_next(cell);
    } else if (input.take_opcode(Op::long_binput)) {
      memo_.put(input.number<std::uint32_t>(), cell);
    }
  }
  BRINE_ALWAYS_INLINE void long_get(Cursor& input) {
    get(input.number<std::uint32_t>());
    memo_.prefetch_for(input.ahead());
  }

  /// Puts what was just popped into the container that is now on top.
  template <void (Graph::*operation)(Cell, Cells)>
  void fill(Cells popped) {
    if (popped.empty()) [[unlikely]] {
      charge_idle_opcode();
    }
    (graph_.*operation)(stack_.top(), popped);
  }
  BRINE_ALWAYS_INLINE void push(Cell cell) { stack_.push(cell); }
  void push_object(Cell made) { stack_.push(hooks_.note(made, input_.step().offset)); }
  void put(std::uint64_t index) { memo_.put(index, stack_.top()); }
  BRINE_ALWAYS_INLINE void get(std::uint64_t index) {
    const Cell fetched = memo_.get(index);
    if (fetched.is(Tag::dict)) [[unlikely]] {
      note_fetched(fetched);
    }
    push(fetched);
  }

  /// It is `memory` that bounds the time of a load, so an opcode that keeps nothing must count as work.
  void charge_idle_opcode();
  void note_fetched(Cell dict);
  void discard_top();
  void discard(Cells values, bool is_before_root);
  void discard_to_mark();
  void declare_protocol(int protocol);
  Cell find_class(Cell module, Cell name);
  Cell global_from_text(Cell module, Cell name);
  Cell global_from_stack();
  Cell dict_from(Cells pairs);
  Cell readonly(Cell buffer);
  Cell instantiate(Cell type, Cells args);
  Cell reduce(Cells parts) {
    const bool is_bare = !parts[1].is(Tag::tuple) && options_.dialect == Dialect::torchscript;
    return graph_.call(parts[0], is_bare ? graph_.tuple(parts.last(1)) : parts[1]);
  }
  Cell newobj(Cells parts) { return graph_.create(parts[0], parts[1], parts.size() == 3 ? parts[2] : Cell::absent()); }
  Cell obj(Cells class_and_args);

  ByteSpan read(std::uint64_t size) override;
  Value load() override;

  Input& input_;
  Graph& graph_;
  Hooks& hooks_;
  Discards& discards_;
  const LoadOptions& options_;
  Literals literals_;
  Stack stack_;
  MemoTable memo_;
  Scratch<FetchedDict, 8> fetched_;
  std::uint64_t nesting_;
  std::uint64_t start_ = 0;
  int protocol_ = 0;
  bool has_python2_names_ = true;
};

}  // namespace brine::detail
