#include "encode/survey.hpp"

#include "base/guard.hpp"
#include "graph/scratch.hpp"

#include <algorithm>

namespace brine::detail {

Survey::Survey(Cell root, Cells calls, const DumpOptions& options, Graph& scratch, Account& memory)
    : options_(options), scratch_(scratch), memory_(memory), respelling_(options, scratch, memory) {
  visit({&root, 1});
  visit(calls);
  if (options.without_pop && may_have_cycle_) find_cycles(replaced(root));
}

void Survey::visit(Cells roots) {
  Scratch<Cells> todo(scratch_.memory_account());
  todo.push(roots);
  while (!todo.empty()) {
    // Depth first, so that the caller is asked in about the order of the file, and memory is read in that order too.
    Cells run = todo.pop();
    for (; !run.empty(); run = run.subspan(1)) {
      Cell cell = run.front();
      if (!cell.is_handle()) continue;
      if ((options_.replace && cell.is_any<Tag::object, Tag::persistent>()) || respelling_.applies_to(cell.tag())) {
        if (asked_.insert(cell.address())) find_replacement(cell);
        cell = replaced(cell);
        if (!cell.is_handle()) continue;
      }
      if (!seen_.insert(cell.address())) {
        shared_.insert(cell.address());
        may_have_cycle_ |= cell.is_compound() && !(cell.is(Tag::tuple) && items_of(cell).empty());
      } else if (cell.is_compound()) {
        if (cell.is(Tag::object)) note_late_entries(sequel_of(cell.node<ObjectNode>()));
        todo.push(run.subspan(1));
        const std::size_t first = todo.size();
        for_each_run(cell, [&](Cells children) { todo.push(children); });
        std::ranges::reverse(todo.from(first));
        break;
      }
    }
  }
}

void Survey::find_replacement(Cell value) {
  Cell replacement = value;
  if (options_.replace && !value.is(Tag::global) && !scratch_.memory()->owns(value.address())) {
    Builder builder = Access::builder(scratch_);
    const std::optional<Value> given =
        guarded(ErrorCode::hook_failed, "replace", [&] { return options_.replace(value_of(value), builder); });
    if (given) replacement = scratch_.cell(*given);
  }
  replacement = respelling_.respelled(replacement);
  if (replacement != value) replacements_.add(value.address(), replacement);
}

void Survey::note_late_entries(const Sequel& sequel) {
  for (const Cell step : sequel.steps.cells()) {
    if (!step.is(Tag::tuple) || options_.without_pop) continue;
    const LateEntries late(step);
    std::uint32_t& size = early_sizes_.try_emplace(late.dict.address(), late.begin).first->second;
    size = std::min(size, late.begin);
    shared_.insert(late.dict.address());
  }
}

/// Depth first. A node waits on the stack, under an absent cell, until all that it holds is done.
void Survey::find_cycles(Cell root) {
  NodeSet started;
  NodeSet done;
  Scratch<Cell> todo(memory_);
  const auto for_each_child = [&](Cell node, auto act) {
    for_each_run(node, [&](Cells children) {
      for (const Cell child : children) {
        if (replaced(child).is_compound()) act(replaced(child));
      }
    });
  };
  if (root.is_compound()) todo.push(root);
  while (!todo.empty()) {
    const Cell cell = todo.pop();
    if (cell.is(Tag::absent)) {
      const Cell node = todo.pop();
      for_each_child(node, [&](Cell child) {
        if (done.contains(child.address()) && !leads_to_cycle(child)) return;
        leading_to_cycles_.insert(node.address());
        if (node == root) shared_.insert(root.address());  // it is fetched again after the late containers
      });
      done.insert(node.address());
    } else if (started.insert(cell.address())) {
      todo.push(cell);
      todo.push(Cell::absent());
      for_each_child(cell, [&](Cell child) { todo.push(child); });
    }
  }
}

}  // namespace brine::detail
