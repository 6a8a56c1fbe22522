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

using detail::base64;
using detail::integer_literal;

/// "module.name", or the name alone for a built-in.
[[nodiscard]] std::string qualified_name(Global global);

}  // namespace brine::text
