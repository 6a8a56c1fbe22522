#include "tables/arrow/decimal.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace brine::tables::detail {
namespace {

using Limbs = std::array<std::uint32_t, 8>;

void multiply_add(Limbs& limbs, std::uint32_t factor, std::uint64_t carry) noexcept {
  for (std::uint32_t& limb : limbs) {
    carry += std::uint64_t{limb} * factor;
    limb = static_cast<std::uint32_t>(carry);
    carry >>= 32U;
  }
}

void negate(Limbs& limbs) noexcept {
  for (std::uint32_t& limb : limbs) limb = ~limb;
  multiply_add(limbs, 1, 1);
}

std::uint64_t divide_by_billion(Limbs& limbs) noexcept {
  std::uint64_t rest = 0;
  for (std::size_t i = limbs.size(); i-- > 0;) {
    rest = rest << 32U | limbs[i];
    limbs[i] = static_cast<std::uint32_t>(rest / 1'000'000'000);
    rest %= 1'000'000'000;
  }
  return rest;
}

}  // namespace

Digits digits_of(ByteSpan integer) {
  const bool is_negative = integer.back() >= std::byte{0x80};
  Limbs limbs;
  limbs.fill(is_negative ? UINT32_MAX : 0);
  std::memcpy(limbs.data(), integer.data(), integer.size());
  if (is_negative) negate(limbs);
  std::string digits;
  do {
    std::uint64_t group = divide_by_billion(limbs);
    for (int i = 0; i < 9; ++i, group /= 10) digits += static_cast<char>('0' + group % 10);
  } while (limbs != Limbs{});
  while (digits.size() > 1 && digits.back() == '0') digits.pop_back();
  std::reverse(digits.begin(), digits.end());
  return {is_negative, std::move(digits)};
}

void store_digits(bool is_negative, std::string_view digits, std::size_t zeros, std::span<std::byte> integer) noexcept {
  Limbs limbs{};
  for (const char digit : digits) multiply_add(limbs, 10, digit - '0');
  for (std::size_t i = 0; i < zeros; ++i) multiply_add(limbs, 10, 0);
  if (is_negative) negate(limbs);
  std::memcpy(integer.data(), limbs.data(), integer.size());
}

std::string decimal_text(ByteSpan integer, std::int32_t scale) {
  auto [is_negative, text] = digits_of(integer);
  if (scale < 0) text += "E+" + std::to_string(-scale);
  if (scale > 0) {
    if (std::ssize(text) <= scale) text.insert(0, scale + 1 - text.size(), '0');
    text.insert(text.size() - scale, 1, '.');
  }
  return is_negative ? '-' + text : text;
}

}  // namespace brine::tables::detail
