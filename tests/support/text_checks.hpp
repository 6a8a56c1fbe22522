#pragma once

// Judges of brine's output that share no code with it.

#include <algorithm>
#include <string>
#include <string_view>

namespace brine::test {

/// Whether this is valid UTF-8, with no surrogates, whose every character passes `is_allowed`.
inline bool all_characters(std::string_view text, bool (*is_allowed)(char32_t)) {
  constexpr char32_t least[] = {0, 0x80, 0x800, 0x10000};
  for (std::size_t at = 0; at < text.size();) {
    char32_t code = static_cast<unsigned char>(text[at++]);
    const std::size_t more = code < 0xC0 ? 0 : code < 0xE0 ? 1 : code < 0xF0 ? 2 : 3;
    if ((more == 0 && code >= 0x80) || code >= 0xF8 || more > text.size() - at) return false;
    if (more > 0) code &= 0x3FU >> more;
    for (const char byte : text.substr(at, more)) {
      if ((byte & 0xC0) != 0x80) return false;
      code = code << 6U | (byte & 0x3FU);
    }
    at += more;
    if (code < least[more] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000) || !is_allowed(code)) return false;
  }
  return true;
}

/// Whether a terminal would only show this: no control character but newline, and none that reorders text.
inline bool is_plain_text(std::string_view text) {
  return all_characters(text, [](char32_t code) {
    const bool is_control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    const bool reorders = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return code == '\n' || (!is_control && !reorders);
  });
}

/// RFC 8259, at any depth.
class JsonGrammar {
 public:
  static bool accepts(std::string_view text) {
    return all_characters(text, [](char32_t) { return true; }) && JsonGrammar(text).document();
  }

 private:
  explicit JsonGrammar(std::string_view text) : rest_(text) {}

  bool document() {
    std::string closers;
    do {
      if (closers.ends_with('}') && !(string() && token(":"))) return false;
      const char closer = token("[") ? ']' : token("{") ? '}' : '\0';
      if (closer != '\0' && !token({&closer, 1})) {
        closers += closer;
        continue;
      }
      if (closer == '\0' && !scalar()) return false;
      while (!closers.empty() && token({&closers.back(), 1})) closers.pop_back();
      if (!closers.empty() && !token(",")) return false;
    } while (!closers.empty());
    skip(" \t\r\n");
    return rest_.empty();
  }

  bool scalar() {
    return rest_.starts_with('"') ? string() : token("null") || token("true") || token("false") || number();
  }

  bool number() {
    constexpr std::string_view digits = "0123456789";
    one_of("-");
    if (!one_of("0") && !skip(digits)) return false;
    if (one_of(".") && !skip(digits)) return false;
    if (!one_of("eE")) return true;
    one_of("+-");
    return skip(digits);
  }

  bool string() {
    if (!token("\"")) return false;
    while (!rest_.empty() && static_cast<unsigned char>(rest_.front()) >= 0x20) {
      if (one_of("\"")) return true;
      if (!one_of("\\")) {
        rest_.remove_prefix(1);
      } else if (one_of("u")) {
        for (int digit = 0; digit < 4; ++digit) {
          if (!one_of("0123456789abcdefABCDEF")) return false;
        }
      } else if (!one_of("\"\\/bfnrt")) {
        return false;
      }
    }
    return false;
  }

  bool token(std::string_view word) {
    skip(" \t\r\n");
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  bool one_of(std::string_view characters) {
    if (rest_.empty() || characters.find(rest_.front()) == characters.npos) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool skip(std::string_view characters) {
    const std::size_t count = std::min(rest_.find_first_not_of(characters), rest_.size());
    rest_.remove_prefix(count);
    return count > 0;
  }

  std::string_view rest_;
};

}  // namespace brine::test
