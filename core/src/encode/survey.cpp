#include "encode/survey.hpp"

#include "base/guard.hpp"
#include "graph/scratch.hpp"

#include <algorithm>

namespace brine::detail {

Survey::Survey(Cell root, const DumpOptions& options, Graph& scratch) {
  NodeSet seen;
  Scratch<Cells> todo(scratch.memory_account());
  todo.push({&root, 1});
  while (!todo.empty()) {
    // Depth first, so that the caller is asked in about the order of the file, and memory is read in that order too.
    Cells run = todo.pop();
    for (; !run.empty(); run = run.subspan(1)) {
      Cell cell = run.front();
      if (!cell.is_handle()) continue;
      if (options.replace && cell.is_any<Tag::object, Tag::persistent>()) {
        ask_about(cell, options, scratch);
        cell = replaced(cell);
        if (!cell.is_handle()) continue;
      }
      if (!seen.insert(cell.address())) {
        shared_.insert(cell.address());
      } else if (cell.is_compound()) {
        todo.push(run.subspan(1));
        const std::size_t first = todo.size();
        for_each_run(cell, [&](Cells children) { todo.push(children); });
        std::ranges::reverse(todo.from(first));
        break;
      }
    }
  }
}

void Survey::ask_about(Cell object, const DumpOptions& options, Graph& scratch) {
  if (!asked_.insert(object.address()) || scratch.memory()->owns(object.address())) return;
  Builder builder = Access::builder(scratch);
  const std::optional<Value> replacement =
      guarded(ErrorCode::hook_failed, "replace", [&] { return options.replace(value_of(object), builder); });
  if (replacement) replacements_.emplace(object.address(), scratch.cell(*replacement));
}

}  // namespace brine::detail
