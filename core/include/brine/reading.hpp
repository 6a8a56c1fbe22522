#pragma once

// The plain data that a value stands for, such as the items of a deque or the fields of a model. Conversions, JSON,
// `repr`, paths and the other languages all use these functions, so they agree.

#include <brine/value.hpp>

#include <cstdint>
#include <optional>

namespace brine {

/// The kind of data that a value stands for. Each comment says what the `content` of its reading is. The numbers are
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
  /// Whether the class is unknown, so that the role is a guess from how the object was made.
  bool is_guess = false;
  /// Whether the content leaves out more than the name of the class.
  bool is_partial = false;
  /// Of a time: 0 to 999, to add to the content's microseconds.
  std::int32_t nanoseconds = 0;
  /// For a time whose local clock only a time zone database could tell: the name of its zone. The content is then in
  /// UTC.
  std::optional<Str> zone{};
};

/// What a value stands for, if you want no particular type. A damaged object is opaque, except that times and arrays
/// are not checked until you convert them.
/// The only error is `ErrorCode::over_limit`, because any content that has to be made counts against the limits of the
/// document's load.
[[nodiscard]] Reading reading_of(Value value);

/// The value in the role that you want, or nothing if it cannot take that role. Guesses are accepted here: an enum
/// member can be text, an instance with nothing in it can be an empty sequence, and an array or table can be the
/// sequence of its rows. If rows or text have to be made and that fails, it throws.
[[nodiscard]] std::optional<Reading> reading_as(Value value, Role role);

/// What is in a value whose role is array or table: a NumPy array, or a list with a dict for each row. It is built at
/// the first request, and lives as long as the document.
[[nodiscard]] Value elements_of(Value value);

}  // namespace brine
