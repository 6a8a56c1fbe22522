#pragma once

// The arguments of opcodes, as values. The text forms follow CPython's C unpickler, quirks included.

#include "decode/cursor.hpp"

#include <brine/detail/compiler.hpp>
#include <brine/load.hpp>

namespace brine::detail {

/// What takes the cursor is inlined, to keep that in registers.
class Literals {
 public:
  Literals(Graph& graph, Python2Strings python2_strings, Dialect dialect = Dialect::python) noexcept
      : graph_(graph), python2_strings_(python2_strings), dialect_(dialect) {}

  BRINE_ALWAYS_INLINE Cell float8(Cursor& input) {
    return graph_.floating(std::bit_cast<double>(reverse_bytes(input.number<std::uint64_t>())));
  }
  BRINE_ALWAYS_INLINE Cell long4(Cursor& input) {
    const auto size = input.number<std::int32_t>();
    if (size < 0) fail(ErrorCode::malformed, "an integer cannot have {} bytes", size);
    return graph_.integer(input.take(size));
  }

  template <class Length>
  BRINE_ALWAYS_INLINE Cell unicode(Cursor& input) {
    const std::string_view text = input.counted<Length>();
    return graph_.string(short_text::is_ascii(text, input.readable_from(text)) ? Tag::str : tag_for(text), text);
  }
  Cell bytes(std::string_view content) { return graph_.string(Tag::bytes, content); }
  Cell python2_string(std::string_view bytes);

  BRINE_ALWAYS_INLINE Cell int_line(Cursor& input) {
    const std::optional<std::uint32_t> number = input.short_decimal_line();
    return number ? Cell::small_int(*number) : any_int_line(input.line());
  }
  BRINE_ALWAYS_INLINE std::uint64_t index_line(Cursor& input) {
    const std::optional<std::uint32_t> index = input.short_decimal_line();
    return index ? *index : any_index_line(input.line());
  }
  BRINE_ALWAYS_INLINE Cell unicode_line(Cursor& input) {
    const std::string_view text = input.line();  // Python 2 leaves a carriage return as it is
    return short_text::is_verbatim(text, input.readable_from(text)) ? graph_.string(Tag::str, text)
                                                                    : any_unicode_line(text);
  }
  Cell long_line(std::string_view text);
  Cell float_line(std::string_view text);
  Cell string_line(std::string_view text);
  Cell ascii_line(std::string_view text);
  /// A module's or global's name.
  Cell name_line(std::string_view text);

 private:
  static void require_utf8(std::string_view text);
  /// What a counted str is read as.
  [[nodiscard]] Tag tag_for(std::string_view text) const;
  [[noreturn]] static void fail_crlf();
  static void refuse_cr(std::string_view line) {
    if (line.ends_with('\r')) fail_crlf();
  }
  Cell any_int_line(std::string_view text);
  std::uint64_t any_index_line(std::string_view text);
  Cell any_unicode_line(std::string_view text);
  /// Python's `int(text, base)`, for base 0 or 10.
  Cell parse_integer(std::string_view text, unsigned base);

  Graph& graph_;
  Python2Strings python2_strings_;
  Dialect dialect_;
};

}  // namespace brine::detail
