#include "encode/atoms.hpp"

#include "graph/access.hpp"
#include "graph/describe.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/number_text.hpp>
#include <brine/internal/utf8.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace brine::detail {
namespace {

template <class Number>
void number_line(PickleOutput& output, Op code, Number number, std::string_view ending) {
  std::array<char, 32> text{};
  char* end = std::to_chars(text.data(), text.data() + text.size(), number).ptr;
  output.op(code);
  output.text({text.data(), std::ranges::copy(ending, end).out});
}

bool is_printable_ascii(char symbol) { return symbol >= ' ' && symbol <= '~' && symbol != '\\'; }

bool fits_on_a_line(std::string_view text) {
  return is_ascii(text) && text.find('\n') == std::string_view::npos && !text.ends_with('\r');
}

}  // namespace

void Atoms::fail_needs_protocol(int needed, std::string_view what) const {
  fail(ErrorCode::unsupported, "protocol {} cannot express {}; use protocol {} or higher", protocol_, what, needed);
}

void Atoms::fail_needs_respelling(std::string_view what) const {
  fail(ErrorCode::unsupported,
       "protocol {} has no opcode for {}; use protocol 4 or higher, or the option respell (--respell) to write it by "
       "other calls, as CPython does",
       protocol_, what);
}

void Atoms::decimal_line(Op code, std::int64_t number) { number_line(output_, code, number, "\n"); }

void Atoms::float_line(double number) {
  if (!std::isnan(number)) return number_line(output_, Op::float_text, number, "\n");
  // libc++ and MSVC would write "-nan(ind)", which Python does not read.
  output_.op(Op::float_text);
  output_.text(std::signbit(number) ? "-nan\n" : "nan\n");
}

void Atoms::rare_integer(std::int64_t number) {
  if (number >= INT32_MIN && number <= INT32_MAX) return decimal_line(Op::int_text, number);
  if (protocol_ < 2) return number_line(output_, Op::long_text, number, "L\n");
  const auto significant_bits = std::bit_width(static_cast<std::uint64_t>(number < 0 ? ~number : number));
  const std::size_t size = static_cast<std::size_t>(significant_bits) / 8 + 1;
  output_.counted<std::uint8_t>(Op::long1, {reinterpret_cast<const char*>(&number), size});
}

void Atoms::big_integer(Cell integer) {
  const std::string_view bytes = text_of(integer);
  if (protocol_ < 2) {
    const std::string digits = integer_text(value_of(integer), max_digits_);
    if (digits.find('x') != std::string::npos) {
      fail_needs_protocol(2, fmt::format("an int of more than {} digits, which Python would refuse", max_digits_));
    }
    return output_.line(Op::long_text, digits + "L");
  }
  if (bytes.size() <= UINT8_MAX) return output_.counted<std::uint8_t>(Op::long1, bytes);
  if (bytes.size() > INT32_MAX) fail(ErrorCode::unsupported, "no protocol can express an int of 2 GiB or more");
  output_.counted<std::int32_t>(Op::long4, bytes);
}

void Atoms::latin1_str(std::string_view bytes) {
  const auto wide =
      static_cast<std::size_t>(std::ranges::count_if(bytes, [](unsigned char byte) { return byte >= 0x80; }));
  work_.spend(bytes.size(), wide == 0 ? 1 : price::widened_byte);
  if (wide == 0) return str(bytes);
  std::string text(bytes.size() + wide, '\0');
  char* next = text.data();
  for (const char letter : bytes) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte >= 0x80) *next++ = static_cast<char>(0xC0U | (byte >> 6U));
    *next++ = static_cast<char>(byte >= 0x80 ? byte & 0xBFU : byte);
  }
  str(text);
}

void Atoms::unicode_line(std::string_view utf8) {
  output_.op(Op::unicode);
  while (true) {
    const std::size_t plain = std::ranges::find_if_not(utf8, is_printable_ascii) - utf8.begin();
    work_.spend(plain, price::skipped_node);
    output_.text(utf8.substr(0, plain));
    utf8.remove_prefix(plain);
    if (utf8.empty()) break;
    work_.spend(2, price::escaped_byte);
    const char32_t code = take_code_point(utf8).value_or(0);
    const bool is_escaped = code > 0xFF || code == '\\' || code < ' ';
    std::string spelled;
    if (is_escaped) {
      append_hex_escape(spelled, code > 0xFFFF ? 'U' : 'u', code > 0xFFFF ? 8 : 4, code);
    } else {
      spelled += static_cast<char>(code);
    }
    output_.text(spelled);
  }
  output_.text("\n");
}

void Atoms::long_payload(Op four_bytes, Op eight_bytes, std::string_view payload) {
  if (payload.size() <= UINT32_MAX) return output_.counted<std::uint32_t>(four_bytes, payload);
  if (protocol_ < 4) fail_needs_protocol(4, "a str or bytes of 4 GiB or more");
  output_.counted<std::uint64_t>(eight_bytes, payload);
}

void Atoms::python2_string(std::string_view bytes) {
  if (protocol_ >= 1 && bytes.size() <= UINT8_MAX) return output_.counted<std::uint8_t>(Op::short_binstring, bytes);
  if (protocol_ >= 1 && bytes.size() <= INT32_MAX) return output_.counted<std::int32_t>(Op::binstring, bytes);
  if (protocol_ >= 1) fail(ErrorCode::unsupported, "only protocol 0 can express a Python 2 str of 2 GiB or more");
  work_.spend(bytes.size(), price::escaped_byte);
  output_.op(Op::string);
  output_.text("'");
  for (const char byte : bytes) {
    std::string spelled;
    if (is_printable_ascii(byte) && byte != '\'') {
      spelled += byte;
    } else {
      append_hex_escape(spelled, 'x', 2, static_cast<unsigned char>(byte));
    }
    output_.text(spelled);
  }
  output_.text("'\n");
}

void Atoms::bytes(std::string_view content) {
  if (content.size() <= UINT8_MAX) return output_.counted<std::uint8_t>(Op::short_binbytes, content);
  long_payload(Op::binbytes, Op::binbytes8, content);
}

void Atoms::global(std::string_view module, std::string_view name) {
  if (protocol_ < 4) return name_lines(Op::global, {module, name}, Cell::absent());
  str(module);
  str(name);
  output_.op(Op::stack_global);
}

void Atoms::global(const GlobalNode& named) {
  const GlobalName meant{text_of(named.module), text_of(named.name)};
  protocol_ < 4 ? name_lines(Op::global, meant, named.python2_spelling) : global(meant.module, meant.name);
}

void Atoms::instance_lines(const GlobalNode& type) {
  name_lines(Op::inst, {text_of(type.module), text_of(type.name)}, type.python2_spelling);
}

void Atoms::name_lines(Op code, GlobalName meant, Cell python2_spelling) {
  const auto which = [&](std::string_view why) {
    return fmt::format("the global {}.{}, {}", abridged(meant.module, 80), abridged(meant.name, 80), why);
  };
  if (meant.name.find('.') != std::string_view::npos) fail_needs_respelling(which("which is nested in a class"));
  if (meant.module.empty() || meant.name.empty() || !fits_on_a_line(meant.module) || !fits_on_a_line(meant.name)) {
    fail_needs_protocol(4, which("whose name is not a line of ASCII"));
  }
  GlobalName written = meant;
  if (protocol_ < 3) {
    written = python2_spelling.is(Tag::absent)
                  ? python2_name(meant)
                  : GlobalName{text_of(items_of(python2_spelling)[0]), text_of(items_of(python2_spelling)[1])};
    if (python3_name(written) != meant) fail_needs_protocol(3, which("which Python would read as another one"));
  }
  output_.line(code, written.module);
  output_.text(written.name);
  output_.text("\n");
}

void Atoms::persistent_line(Cell id) {
  if (!id.is(Tag::str) || !fits_on_a_line(text_of(id))) {
    fail_needs_protocol(1, "a persistent id that is not a line of ASCII, such as " + describe(value_of(id)));
  }
  output_.line(Op::persid, text_of(id));
}

}  // namespace brine::detail
