#pragma once

#include <brine/builder.hpp>
#include <brine/detail/budget.hpp>
#include <brine/internal/node_set.hpp>

namespace brine::detail {

/// Rebuilds the dicts and lists that a distributed checkpoint flattened into dotted names.
class Nesting {
 public:
  Nesting(Builder& builder, Budget& budget) : builder_(builder), budget_(budget), root_(builder.dict()) {}

  /// `path` is a tuple of keys, where an int means a list, and may come from another document.
  void place(Value path, Value value);
  /// Nothing if a path was missing or contradicted another: the values are there under their dotted names anyway.
  [[nodiscard]] std::optional<Value> root() const noexcept { return root_; }

 private:
  [[nodiscard]] bool try_place(Tuple path, Value value);

  Builder& builder_;
  Budget& budget_;
  std::optional<Value> root_;
  NodeSet made_;  // a path may not lead into a saved value, which the flat form shares
};

}  // namespace brine::detail
