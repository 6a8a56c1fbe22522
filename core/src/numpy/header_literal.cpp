#include "numpy/header_literal.hpp"

#include "numpy/access.hpp"

#include <brine/internal/fail.hpp>
#include <brine/internal/utf8.hpp>

#include <algorithm>
#include <charconv>

namespace brine::detail {
namespace {

// NOLINTBEGIN(misc-no-recursion): `value` stops at the depth of the deepest dtype
class HeaderParser {
 public:
  HeaderParser(std::string_view text, HeaderEncoding encoding, Builder& builder) noexcept
      : rest_(text), encoding_(encoding), builder_(builder) {}

  Value whole() {
    const Value result = value(0);
    skip_space();
    if (!rest_.empty()) fail_here();
    return result;
  }

 private:
  [[noreturn]] void fail_here() const {
    if (rest_.empty()) fail(ErrorCode::malformed, "the .npy header ends too early");
    fail(ErrorCode::malformed, "the .npy header cannot be read at '{}'", rest_.substr(0, 20));
  }

  void skip_space() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

  bool take(std::string_view token) {
    skip_space();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) fail_here();
  }

  /// Reads parts, with commas between them, up to `close`. Returns whether there was a comma.
  template <class ReadPart>
  bool parts(std::string_view close, ReadPart read_part) {
    bool has_comma = false;
    while (!take(close)) {
      read_part();
      if (take(close)) break;
      expect(",");
      has_comma = true;
    }
    return has_comma;
  }

  Value value(std::size_t depth) {
    check_dtype_depth(depth / 2);  // a record takes two levels: its list, and the tuple of a field
    std::vector<Value> items;
    const auto read_item = [&] { items.push_back(value(depth + 1)); };
    if (take("(")) return parts(")", read_item) || items.empty() ? builder_.tuple(items) : items[0];
    if (take("[")) {
      parts("]", read_item);
      return builder_.list(items);
    }
    if (take("{")) return dict(depth);
    if (take("True")) return true;
    if (take("False")) return false;
    if (take("None")) return {};
    if (take("'") || take("u'")) return string('\'');
    if (take("\"") || take("u\"")) return string('"');
    const auto number = integer<std::int64_t>(rest_.size(), 10);
    take("L");
    return number;
  }

  Value dict(std::size_t depth) {
    const Dict result = builder_.dict();
    parts("}", [&] {
      const auto key = value(depth + 1).as<Str>();
      expect(":");
      builder_.set_item(result, key, value(depth + 1));
    });
    return result;
  }

  template <class Number>
  Number integer(std::size_t most_digits, int base) {
    Number number = 0;
    const std::string_view digits = rest_.substr(0, most_digits);
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, base);
    if (error != std::errc{}) fail_here();
    rest_.remove_prefix(end - rest_.data());
    return number;
  }

  char32_t character() {
    if (rest_.empty()) fail_here();
    if (encoding_ == HeaderEncoding::utf8) {
      const auto code = take_code_point(rest_);
      if (!code) fail(ErrorCode::malformed, "the .npy header is not valid UTF-8");
      return *code;
    }
    const auto code = static_cast<unsigned char>(rest_.front());
    rest_.remove_prefix(1);
    return code;
  }

  /// The escapes that `repr` writes.
  char32_t escaped() {
    const char32_t letter = character();
    switch (letter) {
      case 'n': return '\n';
      case 'r': return '\r';
      case 't': return '\t';
      case 'x': return integer<std::uint8_t>(2, 16);
      case 'u': return integer<std::uint16_t>(4, 16);
      case 'U':
        if (const auto code = integer<std::uint32_t>(8, 16); code <= 0x10FFFF) return code;
        break;
      case '\\':
      case '\'':
      case '"': return letter;
      default: break;
    }
    fail_here();
  }

  Value string(char32_t quote) {
    std::string text;
    for (char32_t code = character(); code != quote; code = character())
      append_utf8(text, code == '\\' ? escaped() : code);
    return builder_.str(text);
  }

  std::string_view rest_;
  HeaderEncoding encoding_;
  Builder& builder_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

Value parse_header_literal(std::string_view text, HeaderEncoding encoding, Builder& builder) {
  return HeaderParser(text, encoding, builder).whole();
}

}  // namespace brine::detail
