// Decimal, Fraction and UUID.

#include "numbers/digits.hpp"
#include "python/payload.hpp"

#include <brine/internal/describe.hpp>

#include <algorithm>
#include <charconv>

namespace brine {
namespace python {
namespace {

bool is_all_digits(std::string_view text) { return text.find_first_not_of("0123456789") == text.npos; }

bool take_prefix(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

std::string without_leading_zeros(std::string digits) { return digits.erase(0, digits.find_first_not_of('0')); }

std::optional<Decimal> parse_finite_decimal(std::string_view text, Decimal decimal) {
  constexpr std::int64_t largest_exponent = 2'000'000'000'000'000'000;  // beyond Python's, and far from overflow
  const std::size_t e = text.find('e');
  if (e != text.npos) {
    std::string_view power = text.substr(e + 1);
    const bool is_negative = detail::take_sign(power);
    const std::errc error = std::from_chars(power.data(), power.data() + power.size(), decimal.exponent).ec;
    if (!is_all_digits(power) || error != std::errc{} || decimal.exponent > largest_exponent) return std::nullopt;
    if (is_negative) decimal.exponent = -decimal.exponent;
  }
  std::string digits(text.substr(0, e));
  if (const std::size_t point = digits.find('.'); point != digits.npos) {
    digits.erase(point, 1);
    decimal.exponent -= static_cast<std::int64_t>(digits.size() - point);
  }
  if (digits.empty() || !is_all_digits(digits)) return std::nullopt;
  decimal.digits = without_leading_zeros(std::move(digits));
  if (decimal.digits.empty()) decimal.digits = "0";
  return decimal;
}

std::optional<Decimal> parse_decimal(std::string lower) {
  for (char& letter : lower) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  std::string_view text = lower;
  Decimal decimal{.is_negative = detail::take_sign(text), .digits = ""};
  if (text == "inf" || text == "infinity") {
    decimal.form = Decimal::Form::infinity;
    return decimal;
  }
  if (take_prefix(text, "nan")) {
    decimal.form = Decimal::Form::nan;
  } else if (take_prefix(text, "snan")) {
    decimal.form = Decimal::Form::signaling_nan;
  } else {
    return parse_finite_decimal(text, decimal);
  }
  decimal.digits = without_leading_zeros(std::string(text));
  return is_all_digits(text) ? std::optional(decimal) : std::nullopt;
}

/// As the General Decimal Arithmetic specification's to-scientific-string.
std::string finite_decimal_text(const std::string& digits, std::int64_t exponent) {
  const std::int64_t before_point = static_cast<std::int64_t>(digits.size()) + exponent;
  if (exponent == 0) return digits;
  if (exponent > 0 || before_point <= -6) {
    return fmt::format("{}{}{}E{:+}", digits[0], digits.size() > 1 ? "." : "", digits.substr(1), before_point - 1);
  }
  if (before_point <= 0) return "0." + std::string(-before_point, '0') + digits;
  return std::string(digits).insert(before_point, ".");
}

Value parse_integer(std::string_view text, const Payload& payload, Builder& builder, Conversion& conversion) {
  const bool is_negative = detail::take_sign(text);
  if (text.empty() || !is_all_digits(text)) payload.fail("its text is not two integers");
  detail::check_limit(&Limits::integer_digits, conversion.limits(), text.size());
  conversion.work().spend(text.size() * (detail::price::parsed_digit + text.size() / 256));
  std::vector<unsigned char> digits(text.begin(), text.end());
  for (unsigned char& digit : digits) digit = static_cast<unsigned char>(digit - '0');
  return builder.integer(bytes_of(detail::twos_complement_of(digits, 10, is_negative)));
}

bool is_int(Value value) { return value.kind() == Kind::integer || value.kind() == Kind::big_integer; }

Value copy_of_integer(Builder& builder, Value integer) {
  const std::optional<BigInt> big = integer.get_if<BigInt>();
  return big ? builder.integer(big->bytes()) : integer;
}

Fraction checked_fraction(const Payload& payload, Value numerator, Value denominator, Conversion& conversion) {
  for (const Value part : {numerator, denominator}) {
    if (!is_int(part)) payload.fail("it holds " + detail::describe(part));
    if (const std::optional<BigInt> big = part.get_if<BigInt>())
      conversion.spend(big->bytes().size() + detail::price::integer_document);
  }
  if (denominator == 0) payload.fail("its denominator is zero");
  return {numerator, denominator};
}

}  // namespace

Fraction::Fraction(Value numerator, Value denominator) : numerator_(numerator), denominator_(denominator) {
  if (!is_int(numerator) || !is_int(denominator) || denominator == 0) {
    detail::fail(ErrorCode::invalid_argument, "a fraction needs two integers, and a denominator other than zero");
  }
  if (numerator.kind() == Kind::integer && denominator.kind() == Kind::integer) return;
  Builder builder;
  numerator_ = copy_of_integer(builder, numerator);
  denominator_ = copy_of_integer(builder, denominator);
  big_integers_ = std::make_shared<const Document>(std::move(builder).finish({}));
}

std::string to_string(const Decimal& decimal) {
  const std::string sign = decimal.is_negative ? "-" : "";
  switch (decimal.form) {
    case Decimal::Form::infinity: return sign + "Infinity";
    case Decimal::Form::nan: return sign + "NaN" + without_leading_zeros(decimal.digits);
    case Decimal::Form::signaling_nan: return sign + "sNaN" + without_leading_zeros(decimal.digits);
    case Decimal::Form::finite: break;
  }
  return sign + finite_decimal_text(decimal.digits, decimal.exponent);
}

std::string to_string(const Uuid& uuid) {
  std::string text;
  for (std::size_t i = 0; i < uuid.bytes.size(); ++i) {
    text += fmt::format("{}{:02x}", i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "", uuid.bytes[i]);
  }
  return text;
}

}  // namespace python

python::Decimal Converter<python::Decimal>::from(Value value, Conversion& conversion) {
  const python::Payload payload(value, python::Type::decimal, 1, 1);
  const auto text = payload.argument<std::string_view>(0);
  conversion.spend(text.size());
  conversion.work().spend(text.size(), detail::price::parsed_digit);
  std::optional<python::Decimal> decimal = python::parse_decimal(std::string(text));
  if (!decimal) payload.fail(detail::describe(payload[0]) + " is no number");
  return std::move(*decimal);
}

Value Converter<python::Decimal>::make(Builder& builder, const python::Decimal& view) {
  const bool is_finite = view.form == python::Decimal::Form::finite;
  if (!python::is_all_digits(view.digits) || (is_finite && view.digits.empty())) {
    detail::fail(ErrorCode::invalid_argument, "'{}' is not the digits of a decimal", view.digits);
  }
  return python::make_call(builder, "decimal", "Decimal", {builder.str(python::to_string(view))});
}

python::Fraction Converter<python::Fraction>::from(Value value, Conversion& conversion) {
  const python::Payload payload(value, python::Type::fraction, 1, 2);
  if (payload.size() == 2) return python::checked_fraction(payload, payload[0], payload[1], conversion);
  const auto text = payload.argument<std::string_view>(0);
  conversion.work().spend(text.size());
  const std::size_t slash = text.find('/');
  Builder scratch;
  const auto parse = [&](std::string_view part) { return python::parse_integer(part, payload, scratch, conversion); };
  const Value numerator = parse(text.substr(0, slash));
  return python::checked_fraction(payload, numerator, slash == text.npos ? 1 : parse(text.substr(slash + 1)),
                                  conversion);
}

Value Converter<python::Fraction>::make(Builder& builder, const python::Fraction& view) {
  return python::make_call(
      builder, "fractions", "Fraction",
      {python::copy_of_integer(builder, view.numerator()), python::copy_of_integer(builder, view.denominator())});
}

python::Uuid Converter<python::Uuid>::from(Value value, Conversion& conversion) {
  const python::Payload payload(value, python::Type::uuid, 0, 0);
  const Value number = payload.attribute("int", conversion);
  const std::int64_t small = number.get_if<std::int64_t>().value_or(-1);
  const std::optional<BigInt> big = number.get_if<BigInt>();
  ByteSpan bytes = big ? big->bytes() : std::as_bytes(std::span(&small, 1));
  const bool is_negative = bytes.back() >= std::byte{0x80};
  if (bytes.back() == std::byte{0}) bytes = bytes.first(bytes.size() - 1);
  python::Uuid uuid;
  if (is_negative || bytes.size() > uuid.bytes.size()) {
    payload.fail(detail::describe(number) + " is not an unsigned number of 128 bits");
  }
  std::ranges::transform(bytes, uuid.bytes.rbegin(),
                         [](std::byte byte) { return std::to_integer<std::uint8_t>(byte); });
  return uuid;
}

Value Converter<python::Uuid>::make(Builder& builder, const python::Uuid& view) {
  std::array<std::uint8_t, 17> number{};  // the last byte keeps it positive
  std::ranges::reverse_copy(view.bytes, number.begin());
  const Dict state = builder.dict();
  builder.set_item(state, "int", builder.integer(std::as_bytes(std::span(number))));
  const Object uuid = builder.create(builder.global("uuid", "UUID"));
  builder.set_state(uuid, state);
  return uuid;
}

}  // namespace brine
