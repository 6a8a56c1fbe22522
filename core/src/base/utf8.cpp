#include <brine/internal/endian.hpp>
#include <brine/internal/utf8.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

namespace brine::detail {
namespace {

// Validation is a state machine with no branches. A state is a shift count into the row for the next byte, so each
// step is one load, which does not wait for the state, and one shift.
enum State : std::uint8_t {
  invalid = 0,
  complete = 6,
  needs_1 = 12,
  needs_2 = 18,
  needs_3 = 24,
  after_e0 = 30,
  after_ed = 36,
  after_f0 = 42,
  after_f4 = 48,
};

constexpr std::array<std::uint64_t, 256> transitions(Surrogates surrogates) {
  std::array<std::uint64_t, 256> rows{};
  const auto on = [&](State from, int first, int last, State to) {
    for (int byte = first; byte <= last; ++byte) rows[byte] |= std::uint64_t{to} << from;
  };
  on(complete, 0x00, 0x7F, complete);
  on(complete, 0xC2, 0xDF, needs_1);
  on(complete, 0xE0, 0xE0, after_e0);
  on(complete, 0xE1, 0xEC, needs_2);
  on(complete, 0xED, 0xED, after_ed);
  on(complete, 0xEE, 0xEF, needs_2);
  on(complete, 0xF0, 0xF0, after_f0);
  on(complete, 0xF1, 0xF3, needs_3);
  on(complete, 0xF4, 0xF4, after_f4);
  on(needs_1, 0x80, 0xBF, complete);
  on(needs_2, 0x80, 0xBF, needs_1);
  on(needs_3, 0x80, 0xBF, needs_2);
  on(after_e0, 0xA0, 0xBF, needs_1);
  on(after_ed, 0x80, surrogates == Surrogates::allow ? 0xBF : 0x9F, needs_1);
  on(after_f0, 0x90, 0xBF, needs_2);
  on(after_f4, 0x80, 0x8F, needs_2);
  return rows;
}

constexpr auto with_surrogates = transitions(Surrogates::allow);
constexpr auto without_surrogates = transitions(Surrogates::refuse);
constexpr std::uint64_t state_mask = 63;
constexpr std::uint64_t high_bits = 0x8080808080808080;

/// Unicode's default ignorable code points, which include those that reorder text, and the two line separators. With
/// them, one name can look like another.
constexpr std::pair<char32_t, char32_t> invisible_ranges[] = {
    {0xAD, 0xAD},     {0x34F, 0x34F},   {0x61C, 0x61C},     {0x115F, 0x1160},   {0x17B4, 0x17B5},  {0x180B, 0x180F},
    {0x200B, 0x200F}, {0x2028, 0x202E}, {0x2060, 0x206F},   {0x3164, 0x3164},   {0xFE00, 0xFE0F},  {0xFEFF, 0xFEFF},
    {0xFFA0, 0xFFA0}, {0xFFF0, 0xFFF8}, {0x1BCA0, 0x1BCA3}, {0x1D173, 0x1D17A}, {0xE0000, 0xE0FFF}};

bool disturbs_terminal(char32_t code) {
  if (code <= 0x9F) return code < 0x20 || code >= 0x7F;
  for (const auto& [first, last] : invisible_ranges) {
    if (code >= first && code <= last) return true;
  }
  return is_surrogate(code);
}

}  // namespace

bool is_ascii(std::string_view text) noexcept {
  std::uint64_t seen = 0;
  for (; text.size() >= 8; text.remove_prefix(8)) seen |= load_little<std::uint64_t>(text.data());
  for (const char byte : text) seen |= static_cast<unsigned char>(byte);
  return (seen & high_bits) == 0;
}

bool is_utf8(std::string_view text, Surrogates surrogates) noexcept {
  const auto& rows = surrogates == Surrogates::allow ? with_surrogates : without_surrogates;
  std::uint64_t state = complete;
  const auto step_through = [&](std::string_view part) {
    for (const char byte : part) state = rows[static_cast<unsigned char>(byte)] >> (state & state_mask);
  };
  constexpr std::size_t block = 32;
  for (; text.size() >= block; text.remove_prefix(block)) {
    const std::string_view part = text.substr(0, block);
    if ((state & state_mask) == invalid) return false;
    if ((state & state_mask) != complete || !is_ascii(part)) step_through(part);
  }
  if (text.size() > block / 2 && (state & state_mask) == complete && is_ascii(text)) return true;
  step_through(text);
  return (state & state_mask) == complete;
}

std::optional<char32_t> take_code_point(std::string_view& text) noexcept {
  const auto lead = static_cast<unsigned char>(text.front());
  const int length = std::countl_one(lead);
  const std::string_view sequence = text.substr(0, length);
  if (length == 0 || length > 4 || !is_utf8(sequence, Surrogates::allow)) {
    text.remove_prefix(1);
    return length == 0 ? std::optional<char32_t>(lead) : std::nullopt;
  }
  char32_t code = lead & (0x7FU >> length);
  for (const char byte : sequence.substr(1)) code = code << 6U | (static_cast<unsigned char>(byte) & 0x3FU);
  text.remove_prefix(length);
  return code;
}

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int continuations = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(0xFF80U >> continuations | code >> (6 * continuations));
  for (int i = continuations - 1; i >= 0; --i) text += static_cast<char>(0x80U | (code >> (6 * i) & 0x3FU));
}

void append_hex_escape(std::string& out, char letter, int digits, char32_t code) {
  out += '\\';
  out += letter;
  while (digits-- > 0) out += "0123456789abcdef"[(code >> (4 * digits)) & 0xFU];
}

void append_python_escape(std::string& out, char32_t code) {
  switch (code) {
    case '\n': out += "\\n"; return;
    case '\r': out += "\\r"; return;
    case '\t': out += "\\t"; return;
    default: break;
  }
  if (code <= 0xFF) {
    append_hex_escape(out, 'x', 2, code);
  } else if (code <= 0xFFFF) {
    append_hex_escape(out, 'u', 4, code);
  } else {
    append_hex_escape(out, 'U', 8, code);
  }
}

std::string printable(std::string_view text) {
  const auto is_plain = [](char byte) { return byte >= ' ' && byte <= '~'; };
  std::string safe(text.begin(), std::ranges::find_if_not(text, is_plain));
  text.remove_prefix(safe.size());
  while (!text.empty()) {
    const auto lead = static_cast<unsigned char>(text.front());
    const std::optional<char32_t> code = take_code_point(text);
    if (code && !disturbs_terminal(*code)) {
      append_utf8(safe, *code);
    } else {
      append_python_escape(safe, code.value_or(lead));
    }
  }
  return safe;
}

}  // namespace brine::detail
