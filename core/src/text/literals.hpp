#pragma once

// Values with no parts, as text.

#include <brine/internal/json_text.hpp>
#include <brine/internal/number_text.hpp>
#include <brine/value.hpp>

#include <string>

namespace brine::text {

/// Python's `repr` of a str, of a complex number and, as far as a pickle tells, of a global.
[[nodiscard]] std::string str_literal(std::string_view utf8);
[[nodiscard]] std::string complex_literal(Complex number);
[[nodiscard]] std::string global_literal(Global global);

/// The quote that Python puts around a str or bytes, and what it puts between two of them.
[[nodiscard]] char quote_for(std::string_view text) noexcept;
void append_str_characters(std::string& literal, std::string_view utf8, char quote);
void append_bytes_characters(std::string& literal, std::string_view bytes, char quote);

/// Zero if all eight bytes are printable ASCII, and none is a backslash or the quote.
[[nodiscard]] constexpr std::uint64_t unusual_bytes(std::uint64_t bytes, char quote) noexcept {
  constexpr std::uint64_t ones = 0x0101010101010101;
  const std::uint64_t outside = (bytes - ones * ' ') | (bytes + ones) | bytes;
  return (outside | ((bytes ^ (ones * '\\')) - ones) | ((bytes ^ (ones * quote)) - ones)) & (ones << 7U);
}

/// Whether JSON holds this valid UTF-8 as it is. It also says no for some rare characters that need no escape.
[[nodiscard]] bool is_plain_json(std::string_view utf8) noexcept;

using detail::base64;
using detail::integer_literal;

/// "module.name", or the name alone for a built-in.
[[nodiscard]] std::string qualified_name(Global global);

}  // namespace brine::text
