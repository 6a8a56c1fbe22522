#pragma once

#include <brine/text.hpp>

#include <string>
#include <string_view>

namespace brine::detail {

/// What becomes of a surrogate, which a Python str may hold but Unicode text may not.
enum class JsonSurrogates {
  /// The six characters of Python's escape, `\\ud800`, as text. Every parser takes the result.
  spell_out,
  /// JSON's own escape, which Python reads back exactly but strict parsers refuse. A low surrogate right after a high
  /// one keeps its three raw bytes, since two escapes would be read as one character.
  keep,
};

/// Appends `text` as a JSON string, quotes included, that is safe on a terminal. A byte that is not UTF-8 is spelled
/// out as `\\xff`.
void append_json_string(std::string& json, std::string_view text,
                        JsonSurrogates surrogates = JsonSurrogates::spell_out);
/// The same without the quotes.
void append_json_characters(std::string& json, std::string_view text,
                            JsonSurrogates surrogates = JsonSurrogates::spell_out);

[[nodiscard]] std::string base64(ByteSpan bytes);

}  // namespace brine::detail
