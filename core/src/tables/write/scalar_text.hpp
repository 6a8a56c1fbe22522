#pragma once

#include <cstring>

#include "tables/arrow/array.hpp"
#include "tables/write/output.hpp"

namespace brine::tables::detail {

/// A bool, number, decimal, date, time, timestamp or duration. Floats are as short as reads back exactly, durations are
/// seconds, and the others are ISO 8601. A zone that this machine does not know is written as UTC.
struct ScalarText {
  char letters[Output::most_room - 1];
  std::uint8_t size;  ///< 0 for a null.

  void put_into(Output& output) const {
    char* const room = output.room();
    std::memcpy(room, this, sizeof *this);  // which is quicker than a size that varies
    output.advance_to(room + size);
  }
};

/// Writes the cells from `first` on, with `separator` before a time of day. Many at once are much quicker than as many
/// one by one, since the processor then works on several.
using ScalarWriter = void (*)(std::span<ScalarText> texts, const Array& array, std::size_t first, char separator);
/// Null for any other type.
[[nodiscard]] ScalarWriter scalar_writer(const Type& type) noexcept;
[[nodiscard]] std::string scalar_text(const Array& array, std::size_t row, char separator = ' ');

/// A duration as pandas prints it: "-1 days +23:59:59.500000".
[[nodiscard]] std::string timedelta_text(std::int64_t count, TimeUnit unit);

/// Division that rounds down, with what is left.
struct Quotient {
  std::int64_t whole;
  std::int64_t rest;
};
[[nodiscard]] constexpr Quotient divide_down(std::int64_t number, std::int64_t divisor) noexcept {
  const std::int64_t rest = number % divisor;
  return rest < 0 ? Quotient{number / divisor - 1, rest + divisor} : Quotient{number / divisor, rest};
}

/// Of a date, in either of its forms.
[[nodiscard]] inline std::int64_t days_at(const Array& array, std::size_t row) noexcept {
  return array.integer(row) / (array.type->stored == DType::int64 ? seconds_per_day * 1000 : 1);
}

}  // namespace brine::tables::detail
