#pragma once

// What two values must agree in to be equal, one level at a time.

#include <brine/internal/walk.hpp>
#include <brine/reading.hpp>

#include <functional>
#include <optional>
#include <string>

#include "diff/gaps.hpp"

namespace brine::detail {

struct Form {
  enum class Sort {
    tensor,  ///< Compared by its name, elsewhere.
    scalar,  ///< `content` has no parts.
    array,   ///< A NumPy array that is no tensor, and holds no objects.
    node,    ///< `content` has children.
  };

  Sort sort;
  Value content;
  /// What must be the same besides the content: the class, as far as it matters. Empty for a plain scalar.
  std::string label{};
  /// Whether its parts are internals, so that a difference among them is told of the value as a whole.
  bool is_atom = false;
  bool is_array = false;
};

[[nodiscard]] Form form_of(Value value, Budget& budget);

/// For the contents of two scalars. Numbers also go into `gaps`, which holds the tolerance.
[[nodiscard]] bool are_equal_scalars(Value a, Value b, bool has_tolerance, Gaps& gaps, Account& work);
/// For the contents of two arrays with one label.
[[nodiscard]] bool are_equal_arrays(Value a, Value b, Budget& budget);
/// A quick test, for the commonest values. False says nothing.
[[nodiscard]] bool are_plainly_equal(Value a, Value b, Account& work);

/// A child of one or both of two nodes.
struct ChildPair {
  Place place = Place::entries;
  std::optional<Value> key{};  ///< Empty where the place holds one value, or members that have no order.
  std::optional<Value> a{};
  std::optional<Value> b{};
};

/// Matches children by key or position, and the members of sets by what they are. Either node may be missing.
void pair_children(std::optional<Value> a, std::optional<Value> b, Budget& budget,
                   const std::function<void(const ChildPair&)>& take);

}  // namespace brine::detail
