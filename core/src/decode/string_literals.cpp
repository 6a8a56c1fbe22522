#include "decode/literals.hpp"
#include "numbers/digits.hpp"

#include <brine/internal/utf8.hpp>

namespace brine::detail {
namespace {

char take_char(std::string_view& text) {
  const char taken = text.front();
  text.remove_prefix(1);
  return taken;
}

char32_t take_hex_escape(std::string_view& text, char letter, std::size_t digits) {
  char32_t code = 0;
  for (std::size_t i = 0; i < digits; ++i) {
    if (text.empty() || digit_value(text.front()) >= 16) {
      fail(ErrorCode::malformed, "a \\{} escape needs {} hexadecimal digits", letter, digits);
    }
    code = code * 16 + digit_value(take_char(text));
  }
  return code;
}

/// The content of a Python bytes literal.
std::string unescape_bytes(std::string_view text) {
  constexpr std::string_view letters = "\\'\"abfnrtv";
  constexpr std::string_view meanings = "\\'\"\a\b\f\n\r\t\v";
  std::string bytes;
  while (!text.empty()) {
    const char symbol = take_char(text);
    if (symbol != '\\') {
      bytes += symbol;
    } else if (text.empty()) {
      fail(ErrorCode::malformed, "a string ends in a lone backslash");
    } else if (digit_value(text.front()) < 8) {
      unsigned code = 0;
      for (int i = 0; i < 3 && !text.empty() && digit_value(text.front()) < 8; ++i) {
        code = code * 8 + digit_value(take_char(text));
      }
      bytes += static_cast<char>(code);
    } else if (text.starts_with('x')) {
      text.remove_prefix(1);
      bytes += static_cast<char>(take_hex_escape(text, 'x', 2));
    } else if (letters.find(text.front()) != std::string_view::npos) {
      bytes += meanings[letters.find(take_char(text))];
    } else {
      bytes += '\\';  // an unknown escape stays as it is
    }
  }
  return bytes;
}

/// Python's "raw-unicode-escape": Latin-1 in which only \u and \U are escapes.
std::string unescape_unicode(std::string_view text) {
  std::string utf8;
  while (!text.empty()) {
    char symbol = take_char(text);
    if (symbol == '\\' && !text.empty()) {
      symbol = take_char(text);
      if (symbol == 'u' || symbol == 'U') {
        const char32_t code = take_hex_escape(text, symbol, symbol == 'u' ? 4 : 8);
        if (code > 0x10FFFF) fail(ErrorCode::malformed, "a \\U escape lies beyond Unicode");
        append_utf8(utf8, code);
        continue;
      }
      utf8 += '\\';
    }
    append_utf8(utf8, static_cast<unsigned char>(symbol));
  }
  return utf8;
}

bool is_verbatim(std::string_view text) {
  unsigned special = 0;
  for (const char symbol : text) special |= static_cast<unsigned char>(symbol) | (symbol == '\\' ? 0x80U : 0U);
  return special < 0x80;
}

}  // namespace

void Literals::require_utf8(std::string_view text) {
  if (!is_utf8(text, Surrogates::allow)) fail(ErrorCode::malformed, "a str is not valid UTF-8");
}

Tag Literals::tag_for(std::string_view text) const {
  if (dialect_ == Dialect::torchscript) return is_utf8(text, Surrogates::allow) ? Tag::str : Tag::bytes;
  require_utf8(text);
  return Tag::str;
}

void Literals::fail_crlf() {
  // CPython would go on in some cases, and then give every str a carriage return that was never in it.
  fail(ErrorCode::malformed,
       "the pickle's line ends were changed to CRLF, as by text mode on Windows or by git; change them back to LF, "
       "for example with dos2unix");
}

Cell Literals::python2_string(std::string_view bytes) {
  const auto as_is = [&](Tag tag) { return graph_.string(tag, bytes, Origin::python2); };
  if (python2_strings_ == Python2Strings::bytes) return as_is(Tag::bytes);
  if (is_ascii(bytes)) return as_is(Tag::str);

  if (python2_strings_ == Python2Strings::latin1) {
    std::string utf8;
    for (const char byte : bytes) append_utf8(utf8, static_cast<unsigned char>(byte));
    const StringNode text(graph_.arena().copy(utf8), Origin::python2_transcoded);
    return Cell::of(Tag::str, graph_.arena().make<TranscodedNode>(text, bytes));
  }
  const bool wants_ascii = python2_strings_ == Python2Strings::ascii;
  if (!wants_ascii && is_utf8(bytes, Surrogates::refuse)) return as_is(Tag::str);
  if (python2_strings_ == Python2Strings::utf8_or_bytes) return as_is(Tag::bytes);
  fail(ErrorCode::malformed, "a Python 2 str is not {}; read such strings as bytes or as Latin-1",
       wants_ascii ? "ASCII" : "valid UTF-8");
}

Cell Literals::string_line(std::string_view text) {
  refuse_cr(text);
  if (text.size() < 2 || text.front() != text.back() || (text.front() != '\'' && text.front() != '"')) {
    fail(ErrorCode::malformed, "a string must stand between matching quotes");
  }
  text = text.substr(1, text.size() - 2);
  return python2_string(is_verbatim(text) ? text : graph_.arena().copy(unescape_bytes(text)));
}

Cell Literals::any_unicode_line(std::string_view text) {
  return graph_.string(Tag::str, is_verbatim(text) ? text : graph_.arena().copy(unescape_unicode(text)));
}

Cell Literals::ascii_line(std::string_view text) {
  refuse_cr(text);
  if (!is_ascii(text)) fail(ErrorCode::malformed, "a persistent id in text form must be ASCII");
  return graph_.string(Tag::str, text);
}

Cell Literals::name_line(std::string_view text) {
  refuse_cr(text);
  if (text.empty()) fail(ErrorCode::malformed, "a global needs both a module and a name");
  if (!is_utf8(text, Surrogates::refuse)) fail(ErrorCode::malformed, "the name of a global is not valid UTF-8");
  return graph_.string(Tag::str, text);
}

}  // namespace brine::detail
