// The standard forms in compiler.hpp against the forms that this compiler uses, and against known answers.

#include <brine/detail/compiler.hpp>
#include <brine/load.hpp>

#include <array>
#include <bit>
#include <random>
#include <string>
#include <vector>

#include "support/catch.hpp"

namespace brine::test {
namespace {

using detail::standard::Exact;

template <class T>
std::vector<T> edges_of() {
  std::vector<T> edges;
  for (const int shift : {0, 7, 31, 32, 62, 63}) {
    for (const std::uint64_t near_by : {UINT64_MAX, std::uint64_t{0}, std::uint64_t{1}}) {
      edges.push_back(static_cast<T>((std::uint64_t{1} << shift) + near_by));
      edges.push_back(static_cast<T>(0 - (std::uint64_t{1} << shift) - near_by));
    }
  }
  return edges;
}

template <class A, class B, class Result>
int count_disagreements() {
  int count = 0;
  Result ours = 0;
  Result theirs = 0;
  const auto compare = [&](bool one, bool other) { count += one != other || ours != theirs ? 1 : 0; };
  for (const A a : edges_of<A>()) {
    for (const B b : edges_of<B>()) {
      compare((Exact::of(a) + Exact::of(b)).overflows(ours), detail::add_overflows(a, b, theirs));
      compare((Exact::of(a) + -Exact::of(b)).overflows(ours), detail::subtract_overflows(a, b, theirs));
      compare((Exact::of(a) * Exact::of(b)).overflows(ours), detail::multiply_overflows(a, b, theirs));
    }
  }
  return count;
}

TEST_CASE("checked arithmetic is exact for any mix of types") {
  CHECK(count_disagreements<std::int64_t, std::int64_t, std::int64_t>() == 0);
  CHECK(count_disagreements<std::uint64_t, std::uint64_t, std::uint64_t>() == 0);
  CHECK(count_disagreements<std::int64_t, std::uint64_t, std::int64_t>() == 0);
  CHECK(count_disagreements<std::int64_t, std::int32_t, std::uint32_t>() == 0);
  CHECK(count_disagreements<std::int8_t, std::int8_t, std::int8_t>() == 0);

  std::int64_t result = 0;
  CHECK(detail::multiply_overflows(INT64_MIN, -1, result));
  CHECK(detail::add_overflows(INT64_MAX, 1, result));
  CHECK(detail::subtract_overflows(0, INT64_MIN, result));
  CHECK_FALSE(detail::multiply_overflows(std::uint64_t{1} << 63U, -1, result));
  CHECK(result == INT64_MIN);
}

TEST_CASE("wide products and reversed bytes") {
  for (const auto multiply :
       {+[](std::uint64_t a, std::uint64_t b) { return detail::multiply_wide(a, b); },
        +[](std::uint64_t a, std::uint64_t b) { return detail::standard::multiply_wide(a, b); }}) {
    CHECK(multiply(UINT64_MAX, UINT64_MAX).high == UINT64_MAX - 1);
    CHECK(multiply(UINT64_MAX, UINT64_MAX).low == 1);
    CHECK(multiply(0x0123'4567'89AB'CDEF, 0xFEDC'BA98'7654'3210).high == 0x0121'FA00'AD77'D742);
  }
  CHECK(detail::reverse_bytes(std::uint16_t{0x0102}) == 0x0201);
  CHECK(detail::reverse_bytes(std::uint32_t{0x0102'0304}) == 0x0403'0201);
  CHECK(detail::reverse_bytes(std::uint64_t{0x0102'0304'0506'0708}) == 0x0807'0605'0403'0201);
}

TEST_CASE("masks answer for each of 16 bytes") {
  std::mt19937 random(1);
  constexpr std::array<unsigned char, 8> alphabet{0, 1, 0x1F, 0x20, 0x7F, 0x80, 0xA0, 0xFF};
  int wrong = 0;
  for (int round = 0; round < 2000; ++round) {
    std::array<unsigned char, 16> bytes{};
    for (unsigned char& byte : bytes) byte = alphabet[random() % alphabet.size()];
    const unsigned char wanted = alphabet[random() % alphabet.size()];
    const auto compare = [&](std::uint32_t mask, auto holds) {
      for (std::size_t i = 0; i < bytes.size(); ++i) mask ^= holds(bytes[i]) ? 1U << i : 0;
      wrong += mask != 0 ? 1 : 0;
    };
    compare(detail::mask_equal(bytes.data(), static_cast<char>(wanted)), [&](int byte) { return byte == wanted; });
    compare(detail::mask_below(bytes.data(), 0x20), [](int byte) { return byte < 0x20; });
    compare(detail::mask_not_ascii(bytes.data()), [](int byte) { return byte >= 0x80; });
  }
  CHECK(wrong == 0);
}

TEST_CASE("floats in text are rounded as Python rounds them, with any standard library") {
  const auto bits_of = [](const std::string& text) {
    const Document document = load(Buffer("F" + text + "\n."));
    return std::bit_cast<std::uint64_t>(document.root().as<double>());
  };
  CHECK(bits_of("0.1") == 0x3FB9'9999'9999'999A);
  CHECK(bits_of("-.5E+1") == 0xC014'0000'0000'0000);
  CHECK(bits_of("5e-324") == 1);
  CHECK(bits_of("1e-999999999999999999999") == 0);
  CHECK(bits_of("-Infinity") == 0xFFF0'0000'0000'0000);
  CHECK(bits_of("9007199254740993." + std::string(900, '0')) == 0x4340'0000'0000'0000);
  CHECK(bits_of("9007199254740993." + std::string(900, '0') + "1") == 0x4340'0000'0000'0001);
  for (const char* text : {"1e309", "0x10", "1e", ".", "nan(1)"}) CHECK_ERROR(malformed, "float", bits_of(text));
}

}  // namespace
}  // namespace brine::test
