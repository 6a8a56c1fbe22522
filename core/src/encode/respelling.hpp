#pragma once

#include "graph/graph.hpp"

#include <brine/dump.hpp>

namespace brine::detail {

/// Finds other spellings for what an old protocol or Python 2 lacks. They are those of CPython's pickler.
class Respelling {
 public:
  Respelling(const DumpOptions& options, Graph& scratch, Account& memory) noexcept
      : options_(options), scratch_(scratch), memory_(memory) {}

  /// Whether `respelled` can change a value with this tag.
  [[nodiscard]] bool applies_to(Tag tag) const noexcept {
    if (options_.protocol >= 4) return false;
    return tag == Tag::global || (tag == Tag::object && options_.respell);
  }
  /// The value itself, or one in the scratch graph to write in its place.
  [[nodiscard]] Cell respelled(Cell value);

  /// Whether this is an object whose keyword arguments were respelled.
  [[nodiscard]] static bool is_made_by_partial(Cell value, const Graph& scratch);

 private:
  Cell respell_global(Cell original);
  Cell respell_keywords(const ObjectNode& object);
  Cell respell_array(Cell array);
  Cell made_by_call(const ObjectNode& object, Cell callee, Cell args);
  Cell attribute(Cell owner, std::string_view name);
  Cell global(std::string_view module, std::string_view name);
  Cell call(Cell callee, Cells args) { return scratch_.object(callee, Via::call, scratch_.tuple(args)); }

  const DumpOptions& options_;
  Graph& scratch_;
  Account& memory_;
};

}  // namespace brine::detail
