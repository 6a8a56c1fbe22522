#pragma once

// One Python object in a column of them.

#include <brine/value.hpp>

#include <optional>
#include <string>

#include "tables/arrow/context.hpp"
#include "tables/arrow/types.hpp"

namespace brine::tables::detail {

/// What a cell is, and what the members of a `Cell` then hold.
enum class CellKind : std::uint8_t {
  missing,
  boolean,       ///< `count`.
  integer,       ///< `count`.
  huge_integer,  ///< `count` has the bits of a uint64 that no int64 holds.
  floating,      ///< `content`.
  text,          ///< `content`.
  bytes,         ///< `content`.
  geometry,      ///< `content`, in well-known binary.
  date,          ///< `count` days.
  time,          ///< `count` microseconds.
  timestamp,     ///< `count` microseconds, and `nanoseconds`.
  duration,      ///< `count` microseconds, and `nanoseconds`.
  decimal,       ///< `content` is the object.
  list,          ///< `content` has the items.
  array,         ///< `content` is a NumPy array.
  period,        ///< `count` is the ordinal, and `content` the frequency.
  interval,      ///< `content` is the object.
  other,
};

struct Cell {
  CellKind kind = CellKind::missing;
  std::int16_t nanoseconds = 0;
  DType dtype = DType::unknown;  ///< Of a number of NumPy.
  std::int64_t count = 0;
  Value content{};
};

/// Reads the cells of one column, and keeps track of their time zones.
class CellReader {
 public:
  explicit CellReader(Context& context) noexcept : context_(context) {}

  /// An object that is broken is `CellKind::other`.
  [[nodiscard]] Cell read(Value value);

  /// The zone of all timestamps so far, which is empty if they have none. Nothing if only some have one.
  [[nodiscard]] std::optional<std::string> zone() const;
  /// Whether that zone is UTC only for want of one name for theirs.
  [[nodiscard]] bool has_lost_zones() const noexcept { return has_lost_zones_; }

 private:
  Cell read_object(Value value);
  Cell read_time(Value content, std::int32_t nanoseconds, std::optional<Str> zone);
  std::optional<Cell> read_numpy_time(Value scalar);
  void meet_zone(const std::optional<std::string>& name);

  Context& context_;
  bool has_naive_ = false;
  bool has_lost_zones_ = false;
  std::string zone_;
};

/// None, NaN, `NaT` or `NA`. For any but an object, this is quicker than reading the cell.
[[nodiscard]] bool is_missing(Value value);

/// Arrow's name for a `tzinfo`, if it has one.
[[nodiscard]] std::optional<std::string> zone_name(Value zone, const Context& context);
[[nodiscard]] std::string frequency_name(Value frequency, const Context& context);

}  // namespace brine::tables::detail
