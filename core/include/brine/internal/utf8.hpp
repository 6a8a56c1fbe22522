#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace brine::detail {

/// Python's str can hold surrogates, and pickles carry them as three-byte sequences.
enum class Surrogates { refuse, allow };

[[nodiscard]] constexpr bool is_surrogate(char32_t code) noexcept { return code >= 0xD800 && code <= 0xDFFF; }

[[nodiscard]] bool is_ascii(std::string_view text) noexcept;
[[nodiscard]] bool is_utf8(std::string_view text, Surrogates surrogates) noexcept;

/// Takes one code point, which may be a surrogate, off the front of `text`. At a byte that starts no valid sequence it
/// takes that one byte and returns nothing. `text` must not be empty.
std::optional<char32_t> take_code_point(std::string_view& text) noexcept;

void append_utf8(std::string& text, char32_t code);
/// A backslash, the letter, and the code in so many hexadecimal digits.
void append_hex_escape(std::string& out, char letter, int digits, char32_t code);
/// The shortest of Python's escapes for the code.
void append_python_escape(std::string& out, char32_t code);

/// Valid UTF-8 that is safe on a terminal: control and invisible characters, surrogates and stray bytes are
/// written as Python's escapes.
[[nodiscard]] std::string printable(std::string_view text);

}  // namespace brine::detail
