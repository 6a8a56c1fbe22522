#pragma once

// What holds the values of columns in pandas: NumPy arrays, extension arrays and indexes.

#include <functional>
#include <optional>

#include "tables/arrow/lazy_array.hpp"
#include "tables/read/instance.hpp"

namespace brine::tables::detail {

struct Series {
  LazyArray cells;
  std::string dtype;  ///< As pandas names it.
  /// Whether pandas needs that name to restore the dtype from Arrow, and can parse it.
  bool needs_dtype = false;
};

/// Columns of one length. Their shape is known, and their values are read on request, through the context in which
/// the block was opened.
struct Block {
  std::size_t width = 1;
  std::size_t length = 0;
  std::function<Series(std::size_t column)> read{};
  /// Of one column of Python objects: those.
  std::optional<Items> objects{};
};

[[nodiscard]] Block open_block(Value values, Context& context);
/// A block that must have one column.
[[nodiscard]] Block open_column(Value values, Context& context);
/// Whether this is an array class of pandas that `open_block` knows.
[[nodiscard]] bool is_extension_array(const Instance& instance) noexcept;

/// Until pandas 0.24, `SparseArray` was a subclass of `ndarray`.
[[nodiscard]] bool is_sparse_ndarray(const Instance& instance);
/// A `SparseArray` of any era.
[[nodiscard]] Block open_sparse(const Instance& array, Context& context);
/// Gives the times in a block a zone, or none.
[[nodiscard]] Block in_zone(Block times, std::optional<Value> zone, Context& context);
/// Periods from a block of their ordinals, and an offset or its name.
[[nodiscard]] Block as_periods(Block ordinals, Value frequency, Context& context);
/// An `IntervalArray` or `IntervalIndex`.
[[nodiscard]] Block open_intervals(const Instance& intervals, Context& context);

}  // namespace brine::tables::detail
