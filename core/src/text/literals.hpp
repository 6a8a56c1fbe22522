#pragma once

// Values with no parts, as text.

#include <brine/detail/budget.hpp>
#include <brine/value.hpp>

#include <string>

namespace brine::text {

/// Python's `repr` of a str, of bytes, of a complex number and, as far as a pickle tells, of a global.
[[nodiscard]] std::string str_literal(std::string_view utf8);
[[nodiscard]] std::string bytes_literal(ByteSpan bytes);
[[nodiscard]] std::string complex_literal(Complex number);
[[nodiscard]] std::string global_literal(Global global);

/// `detail::integer_text`, with its quadratic time charged to `work`.
[[nodiscard]] std::string integer_literal(Value integer, const Limits& limits, detail::Account& work);

[[nodiscard]] std::string base64(ByteSpan bytes);
/// "module.name", or the name alone for a built-in.
[[nodiscard]] std::string qualified_name(Global global);

}  // namespace brine::text
