#pragma once

// The arguments of opcodes, as values. The text forms follow CPython's C unpickler, quirks included.

#include "decode/cursor.hpp"

#include <brine/load.hpp>

namespace brine::detail {

class Literals {
 public:
  Literals(Cursor& input, Graph& graph, Python2Strings python2_strings) noexcept
      : input_(input), graph_(graph), python2_strings_(python2_strings) {}

  Cell float8() { return graph_.floating(std::bit_cast<double>(__builtin_bswap64(input_.number<std::uint64_t>()))); }
  Cell long4();

  template <class Length>
  Cell unicode() {
    const std::string_view text = input_.counted<Length>();
    if (!input_.is_short_ascii(text)) require_utf8(text);
    return graph_.string(Tag::str, text);
  }
  template <class Length>
  Cell bytes() {
    return graph_.string(Tag::bytes, input_.counted<Length>());
  }
  template <class Length>
  Cell string() {
    return python2_string(input_.counted<Length>());
  }

  Cell int_line();
  Cell long_line();
  std::uint64_t index_line();
  Cell float_line();
  Cell string_line();
  Cell unicode_line();
  Cell ascii_line();
  /// A module's or global's name.
  Cell name_line();

 private:
  static void require_utf8(std::string_view text);
  [[noreturn]] static void fail_crlf();
  std::string_view line_without_cr() {
    const std::string_view text = input_.line();
    if (text.ends_with('\r')) fail_crlf();
    return text;
  }
  Cell python2_string(std::string_view bytes);
  /// Python's `int(text, base)`, for base 0 or 10.
  Cell parse_integer(std::string_view text, unsigned base);

  Cursor& input_;
  Graph& graph_;
  Python2Strings python2_strings_;
};

}  // namespace brine::detail
