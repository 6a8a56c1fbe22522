#pragma once

// What a value stands for. Conversions, JSON, `repr`, paths and the other languages all ask here, so they agree.

#include <brine/value.hpp>

#include <cstdint>
#include <optional>

namespace brine {

/// What a value is to someone who wants its data, and what the `content` of its reading then is. The numbers are
/// stable.
enum class Role {
  opaque,    ///< Nothing is known. The content is the value itself or, for a mere wrapper, what it wraps.
  missing,   ///< None.
  number,    ///< A bool, int, float or complex.
  text,      ///< A str.
  bytes,     ///< A bytes or bytearray.
  time,      ///< A `date`, `time`, `datetime` or `timedelta` of the standard library.
  sequence,  ///< A list, tuple, set or frozenset.
  mapping,   ///< A dict. One that holds an object's entries may repeat a key; the last counts.
  record,    ///< A dict from the names of fields to their values.
  array,     ///< The array or tensor itself; `elements_of` gives what is in it.
  table,     ///< The table itself; `elements_of` gives its rows.
};

struct Reading {
  Role role = Role::opaque;
  /// It lives as long as the document. Its parts have readings of their own.
  Value content{};
  /// Whether the class is unknown, and the role was told from how the object was made.
  bool is_guess = false;
  /// Whether the content leaves out more than the name of the class.
  bool is_partial = false;
  /// Of a time: 0 to 999, to add to the content's microseconds.
  std::int32_t nanoseconds = 0;
  /// Of an instant whose local time only a time zone database could tell: the zone's key. The content is then in UTC.
  std::optional<Str> zone{};
};

/// What a value stands for, for a caller that names no type. An object whose payload is broken is opaque; only times
/// and arrays are not checked until they are viewed.
/// The only error is `ErrorCode::over_limit`: what readings build counts against the limits of the document's load.
[[nodiscard]] Reading reading_of(Value value);

/// The value in this role, for a caller that names a type. Here any guess may serve: an enum member is text, an
/// instance with nothing in it is an empty sequence, an array or table is the sequence of its rows.
/// Where rows or text have to be built, it throws if that fails.
[[nodiscard]] std::optional<Reading> reading_as(Value value, Role role);

/// What is in a value whose role is array or table: a NumPy array, or a list with a dict for each row. It is built at
/// the first request, and lives as long as the document.
[[nodiscard]] Value elements_of(Value value);

}  // namespace brine
