#pragma once

// The indexes of pandas, which label a frame's rows and its columns.

#include "tables/read/block.hpp"

namespace brine::tables::detail {

struct AxisLevel {
  std::optional<Value> name;
  Block values;
  /// In a `MultiIndex`: for each place along the axis, which of the values is there.
  std::optional<Value> codes{};
};

struct Axis {
  std::size_t length = 0;
  std::vector<AxisLevel> levels{};
  bool is_multi = false;
  bool is_default = false;  ///< An unnamed `RangeIndex` of 0 to n-1.
};

[[nodiscard]] Axis open_axis(Value index, Context& context);
/// An index that is no `MultiIndex`.
[[nodiscard]] Block open_flat_index(const Instance& index, Context& context);

/// A level's value for each place along its axis.
[[nodiscard]] Series read_level(const AxisLevel& level, Context& context);

/// The labels of an axis, as the names of columns.
struct Labels {
  std::vector<std::string> names;
  std::vector<TypePtr> level_types;  ///< Null for a level of Python objects.
};
[[nodiscard]] Labels read_labels(const Axis& axis, Context& context);
/// What Python's `str` gives, but for a tuple that of its parts' `str`.
[[nodiscard]] std::string label_text(Value label, Context& context);

}  // namespace brine::tables::detail
