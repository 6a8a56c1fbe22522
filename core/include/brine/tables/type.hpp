#pragma once

// The types of columns, which are Arrow's. Include <brine/tables.hpp> rather than this header.

#include <brine/dtype.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace brine::tables {

enum class TypeId {
  null,  ///< Every cell is null.
  boolean,
  number,  ///< An integer or a float.
  decimal,
  string,
  binary,
  fixed_binary,
  date,       ///< Days since 1970 as int32, or milliseconds as int64.
  time,       ///< Units since midnight.
  timestamp,  ///< Units since 1970: in UTC if there is a zone, else by the wall clock.
  duration,
  calendar_interval,  ///< Months, days and nanoseconds.
  list,
  fixed_list,
  map,         ///< A list of records of a key and a value.
  record,      ///< Arrow's struct.
  dictionary,  ///< Codes into a column of categories.
};

enum class TimeUnit { seconds, milliseconds, microseconds, nanoseconds };

using Metadata = std::vector<std::pair<std::string, std::string>>;

struct Type;

struct Field {
  std::string name;
  std::shared_ptr<const Type> type;
  bool is_nullable = true;
  Metadata metadata{};
};

/// Members that do not apply to `id` keep their defaults.
struct Type {
  TypeId id = TypeId::null;
  /// How a number, a date, a time, a timestamp, a duration or a dictionary's code is stored.
  DType stored = DType::unknown;
  /// The bytes of a decimal or a fixed binary, or the items of a fixed list.
  std::int32_t width = 0;
  /// Whether a string, a binary or a list has offsets of 64 bits.
  bool is_large = false;
  /// Whether a dictionary's categories have an order, or a map's keys are sorted.
  bool is_ordered = false;
  std::int32_t precision = 0;  ///< A decimal's digits.
  std::int32_t scale = 0;      ///< How many of them follow the point.
  TimeUnit unit = TimeUnit::seconds;
  std::string zone{};  ///< "UTC", "Europe/Berlin" or "+05:30".
  /// A record's fields; else one, for the items of a list, the entries of a map or the categories of a dictionary.
  std::vector<Field> fields{};
  /// What the values mean, such as "arrow.json" or "pandas.period", and that extension type's parameters.
  std::string extension{};
  std::string extension_metadata{};
};

/// Such as "int64", "timestamp[ns, UTC]" or "list<string>".
[[nodiscard]] std::string to_string(const Type& type);

}  // namespace brine::tables
