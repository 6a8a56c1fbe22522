#pragma once

#include "graph/cell.hpp"
#include "graph/scratch.hpp"

#include <brine/detail/compiler.hpp>
#include <brine/internal/fail.hpp>

namespace brine::detail {

/// The unpickler's stack. Marks are kept beside it, and nothing pops through one.
/// Cells that were popped stay readable until the next push.
class Stack {
 public:
  explicit Stack(Account& memory) noexcept : cells_(memory), outer_floors_(memory) {}

  BRINE_ALWAYS_INLINE void push(Cell cell) { cells_.push(cell); }

  [[nodiscard]] Cell& top() {
    require(1);
    return cells_.top();
  }

  Cell pop() {
    require(1);
    return cells_.pop();
  }

  Cells pop(std::size_t count) {
    require(count);
    return pop_from(cells_.size() - count);
  }

  void mark() { outer_floors_.push(std::exchange(floor_, cells_.size())); }

  Cells pop_to_mark() {
    if (outer_floors_.empty()) fail(ErrorCode::malformed, "there is no MARK for this opcode to close");
    return pop_from(std::exchange(floor_, outer_floors_.pop()));
  }

  Cells pop_pairs_to_mark() {
    const Cells pairs = pop_to_mark();
    if (pairs.size() % 2 != 0) fail(ErrorCode::malformed, "a key has no value: the number of items is odd");
    return pairs;
  }

  [[nodiscard]] std::size_t size() const noexcept { return cells_.size(); }
  [[nodiscard]] bool is_empty() const noexcept { return cells_.empty() && outer_floors_.empty(); }
  [[nodiscard]] bool has_mark_on_top() const noexcept { return cells_.size() == floor_ && !outer_floors_.empty(); }
  /// Absent if a mark or nothing is there.
  [[nodiscard]] Cell peek() noexcept { return cells_.size() > floor_ ? cells_.top() : Cell::absent(); }
  /// From the bottom, through all marks.
  [[nodiscard]] Cells all() noexcept { return cells_.from(0); }

  void clear() noexcept {
    cells_.truncate(0);
    outer_floors_.truncate(0);
    floor_ = 0;
  }

 private:
  void require(std::size_t count) const {
    if (cells_.size() < floor_ + count) [[unlikely]] {
      fail(ErrorCode::malformed, "the stack holds too few values for this opcode");
    }
  }

  Cells pop_from(std::size_t position) noexcept {
    const Cells popped = cells_.from(position);
    cells_.truncate(position);
    return popped;
  }

  Scratch<Cell> cells_;
  std::size_t floor_ = 0;
  Scratch<std::size_t, 16> outer_floors_;
};

}  // namespace brine::detail
