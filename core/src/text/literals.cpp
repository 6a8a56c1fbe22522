#include "text/literals.hpp"

#include <brine/internal/endian.hpp>
#include <brine/internal/json_text.hpp>
#include <brine/internal/number_text.hpp>
#include <brine/internal/utf8.hpp>

#include <algorithm>
#include <array>
#include <iterator>

namespace brine {
namespace {

constexpr char32_t unprintable_edges[] = {
#include "text/unprintable.inc"
};

bool is_printable_code(char32_t code) {
  if (code < 0x80) return code >= ' ' && code < 0x7F;
  return (std::ranges::upper_bound(unprintable_edges, code) - std::begin(unprintable_edges)) % 2 == 0;
}

/// For each byte of UTF-8, a bit for each byte that may follow it (by its low six bits) in text that JSON leaves as it
/// is. A longer character counts only if all 64 that start with its first two bytes do.
constexpr std::array<std::uint64_t, 256> plain_json_pairs = [] {
  std::array<std::uint64_t, 256> pairs{};
  for (std::size_t byte = ' '; byte < 0xF0; ++byte) pairs[byte] = UINT64_MAX;
  pairs['"'] = pairs['\\'] = pairs[0x7F] = 0;
  for (std::size_t run = 0; unprintable_edges[run] < 0x10000; run += 2) {
    for (char32_t code = std::max<char32_t>(unprintable_edges[run], 0x80); code < unprintable_edges[run + 1];) {
      if (code >= 0x10000) break;
      const char32_t pair = code < 0x800 ? 0xC0U << 6U | code : 0xE0U << 6U | code >> 6U;
      pairs[pair >> 6U] &= ~(std::uint64_t{1} << (pair & 63U));
      code = code < 0x800 ? code + 1 : (code | 63U) + 1;
    }
  }
  return pairs;
}();

/// Moves the ASCII characters that need no escape from the front of `text` to `out`.
void take_plain_run(std::string& out, std::string_view& text, char quote) {
  std::size_t length = 0;
  while (length + 8 <= text.size() &&
         text::unusual_bytes(detail::load_little<std::uint64_t>(&text[length]), quote) == 0)
    length += 8;
  for (; length < text.size(); ++length) {
    const auto byte = static_cast<unsigned char>(text[length]);
    if (byte < ' ' || byte >= 0x7F || byte == '\\' || text[length] == quote) break;
  }
  out += text.substr(0, length);
  text.remove_prefix(length);
}

/// `append_other` takes one character that is not printable ASCII off the front of the text.
template <class AppendOther>
void append_python_characters(std::string& out, std::string_view text, char quote, AppendOther append_other) {
  for (take_plain_run(out, text, quote); !text.empty(); take_plain_run(out, text, quote)) {
    if (text.front() == quote || text.front() == '\\') {
      out += '\\';
      out += text.front();
      text.remove_prefix(1);
    } else {
      append_other(out, text);
    }
  }
}

void append_json_character(std::string& json, char32_t code) {
  switch (code) {
    case '"': json += "\\\""; return;
    case '\\': json += "\\\\"; return;
    case '\n': json += "\\n"; return;
    case '\r': json += "\\r"; return;
    case '\t': json += "\\t"; return;
    default: break;
  }
  if (is_printable_code(code)) {
    detail::append_utf8(json, code);
  } else if (code <= 0xFFFF) {
    detail::append_hex_escape(json, 'u', 4, code);
  } else {
    detail::append_hex_escape(json, 'u', 4, 0xD800 + ((code - 0x10000) >> 10U));
    detail::append_hex_escape(json, 'u', 4, 0xDC00 + (code & 0x3FFU));
  }
}

}  // namespace

bool text::is_plain_json(std::string_view utf8) noexcept {
  std::uint64_t is_plain = 1;
  std::uint64_t followers = UINT64_MAX;
  for (const char letter : utf8) {
    const auto byte = static_cast<unsigned char>(letter);
    is_plain &= followers >> (byte & 63U);
    followers = plain_json_pairs[byte];
  }
  return (is_plain & followers) != 0;
}

char text::quote_for(std::string_view text) noexcept {
  return text.find('\'') != text.npos && text.find('"') == text.npos ? '"' : '\'';
}

void text::append_str_characters(std::string& literal, std::string_view utf8, char quote) {
  append_python_characters(literal, utf8, quote, [](std::string& out, std::string_view& rest) {
    const auto lead = static_cast<unsigned char>(rest.front());
    const std::optional<char32_t> code = detail::take_code_point(rest);
    if (code && is_printable_code(*code)) {
      detail::append_utf8(out, *code);
    } else {
      detail::append_python_escape(out, code.value_or(lead));
    }
  });
}

void text::append_bytes_characters(std::string& literal, std::string_view bytes, char quote) {
  append_python_characters(literal, bytes, quote, [](std::string& out, std::string_view& rest) {
    detail::append_python_escape(out, static_cast<unsigned char>(rest.front()));
    rest.remove_prefix(1);
  });
}

std::string text::str_literal(std::string_view utf8) {
  std::string literal(1, quote_for(utf8));
  append_str_characters(literal, utf8, literal.front());
  return literal += literal.front();
}

std::string text::complex_literal(Complex number) {
  return detail::complex_text(detail::float_text(number.real()), detail::float_text(number.imag()));
}

std::string detail::base64(ByteSpan bytes) {
  constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string out((bytes.size() + 2) / 3 * 4, '=');
  for (std::size_t from = 0, to = 0; from < bytes.size(); from += 3, to += 4) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - from);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < count; ++i) bits |= std::to_integer<std::uint32_t>(bytes[from + i]) << (16 - 8 * i);
    for (std::size_t i = 0; i <= count; ++i) out[to + i] = alphabet[(bits >> (18 - 6 * i)) & 63U];
  }
  return out;
}

std::string text::qualified_name(Global global) {
  if (global.module() == "builtins") return std::string(global.name());
  return fmt::format("{}.{}", global.module(), global.name());
}

std::string text::global_literal(Global global) {
  // A pickle does not say whether a global is a class, a function or an instance; of these it is known.
  constexpr std::string_view classes[] = {"bool",      "bytearray", "bytes", "complex", "dict",  "float",
                                          "frozenset", "int",       "list",  "object",  "range", "set",
                                          "slice",     "str",       "tuple", "type"};
  const bool is_class = global.module() == "builtins" && std::ranges::count(classes, global.name()) > 0;
  return is_class ? fmt::format("<class '{}'>", global.name()) : printable(qualified_name(global));
}

void detail::append_json_characters(std::string& json, std::string_view text, JsonSurrogates surrogates) {
  std::size_t end_of_high_surrogate = std::string::npos;
  for (take_plain_run(json, text, '"'); !text.empty(); take_plain_run(json, text, '"')) {
    const auto lead = static_cast<unsigned char>(text.front());
    const std::optional<char32_t> code = take_code_point(text);
    if (!code || (is_surrogate(*code) && surrogates == JsonSurrogates::spell_out)) {
      json += '\\';
      detail::append_python_escape(json, code.value_or(lead));
    } else if (is_surrogate(*code) && *code >= 0xDC00 && json.size() == end_of_high_surrogate) {
      append_utf8(json, *code);
    } else {
      append_json_character(json, *code);
      if (is_surrogate(*code) && *code < 0xDC00) end_of_high_surrogate = json.size();
    }
  }
}

void detail::append_json_string(std::string& json, std::string_view text, JsonSurrogates surrogates) {
  json += '"';
  append_json_characters(json, text, surrogates);
  json += '"';
}

std::string json_string(std::string_view text) {
  std::string json;
  detail::append_json_string(json, text);
  return json;
}

std::string printable(std::string_view text) { return detail::printable(text); }

}  // namespace brine
