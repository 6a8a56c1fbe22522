#pragma once

// The types that say more than a layout: dictionaries, zones, and pandas' periods and intervals.

#include "tables/arrow/array.hpp"

namespace brine::tables::detail {

inline constexpr std::string_view json_extension = "arrow.json";
inline constexpr std::string_view geometry_extension = "geoarrow.wkb";
inline constexpr std::string_view period_extension = "pandas.period";
inline constexpr std::string_view interval_extension = "pandas.interval";
inline constexpr std::string_view other_interval_extension = "brine.interval";

[[nodiscard]] TypePtr dictionary_type(const Type& codes, TypePtr categories, bool is_ordered);
/// Checks that each code which is not null is that of one of so many categories.
void check_codes(const Array& codes, std::size_t categories, const Context& context);
/// The same for pandas' codes, once those that are -1 have been made null.
void check_pandas_codes(Array& codes, std::size_t categories, const Context& context);

/// Whether this could be a key of the time zone database, or an offset such as "+05:30".
[[nodiscard]] bool is_zone_name(std::string_view name) noexcept;
/// A count in another unit, if that holds it exactly.
[[nodiscard]] std::optional<std::int64_t> in_unit(std::int64_t count, TimeUnit from, TimeUnit to) noexcept;

[[nodiscard]] ArrayPtr make_periods(Array ordinals, std::string_view frequency);
/// What `str` gives for a cell that is a period.
[[nodiscard]] std::optional<std::string> period_text(const Array& array, std::size_t row);

/// An interval is null where its left end is. `side` is "left", "right", "both" or "neither".
[[nodiscard]] ArrayPtr make_intervals(const ArrayPtr& left, const ArrayPtr& right, std::string_view side,
                                      const Context& context);
/// Of a type of intervals.
[[nodiscard]] std::optional<std::string_view> closed_side_of(const Type& type) noexcept;

}  // namespace brine::tables::detail
