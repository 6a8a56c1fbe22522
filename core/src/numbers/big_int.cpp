#include "numbers/digits.hpp"

#include <brine/big_int.hpp>
#include <brine/internal/number_text.hpp>

#include <algorithm>
#include <bit>
#include <iterator>

namespace brine {

using boost::multiprecision::cpp_int;

namespace {

void negate(std::string& little_endian) {
  bool carry = true;
  for (char& byte : little_endian) {
    byte = static_cast<char>(~byte + (carry ? 1 : 0));
    carry = carry && byte == 0;
  }
}

std::string twos_complement(const cpp_int& magnitude, bool is_negative) {
  std::vector<unsigned char> exported;
  export_bits(magnitude, std::back_inserter(exported), 8, false);
  std::string bytes(exported.begin(), exported.end());
  bytes += '\0';
  if (is_negative) negate(bytes);
  return bytes;
}

std::string magnitude_of(BigInt integer) {
  std::string bytes(chars_of(integer.bytes()));
  if (integer.is_negative()) negate(bytes);
  return bytes;
}

std::string hexadecimal(BigInt integer) {
  const std::string magnitude = magnitude_of(integer);
  std::string digits;
  std::for_each(magnitude.rbegin(), magnitude.rend(), [&](char byte) {
    for (const unsigned shift : {4U, 0U}) digits += "0123456789abcdef"[static_cast<unsigned char>(byte) >> shift & 15U];
  });
  return digits.replace(0, digits.find_first_not_of('0'), integer.is_negative() ? "-0x" : "0x");
}

}  // namespace

cpp_int to_cpp_int(Value integer) {
  const std::optional<BigInt> big = integer.resolved().get_if<BigInt>();
  if (!big) return integer.as<std::int64_t>();
  const std::string magnitude = magnitude_of(*big);
  const auto* first = reinterpret_cast<const unsigned char*>(magnitude.data());
  cpp_int number;
  import_bits(number, first, first + magnitude.size(), 8, false);
  if (big->is_negative()) number.backend().negate();
  return number;
}

Value make_integer(Builder& builder, const cpp_int& integer) {
  return builder.integer(bytes_of(twos_complement(integer, integer < 0)));
}

std::string detail::twos_complement_of(std::span<const unsigned char> digits, unsigned base, bool is_negative) {
  cpp_int magnitude;
  if (base != 10) {
    import_bits(magnitude, digits.begin(), digits.end(), std::countr_zero(base));
    return twos_complement(magnitude, is_negative);
  }
  constexpr std::size_t digits_per_word = 19;
  while (!digits.empty()) {
    const auto run = digits.first(std::min(digits.size(), digits_per_word));
    std::uint64_t scale = 1;
    std::uint64_t word = 0;
    for (const unsigned char digit : run) {
      scale *= 10;
      word = word * 10 + digit;
    }
    magnitude *= scale;
    magnitude += word;
    digits = digits.subspan(run.size());
  }
  return twos_complement(magnitude, is_negative);
}

std::string detail::integer_text(Value integer, std::uint64_t max_digits) {
  const std::optional<BigInt> big = integer.get_if<BigInt>();
  if (!big) return std::to_string(integer.as<std::int64_t>());
  // Each byte but the first two adds more than 2.4 digits, so most that are too long are never converted.
  if ((big->bytes().size() - 2) * 12 / 5 > max_digits) return hexadecimal(*big);
  std::string decimal = to_cpp_int(integer).str();
  return decimal.size() - (big->is_negative() ? 1 : 0) <= max_digits ? decimal : hexadecimal(*big);
}

}  // namespace brine
