#include "array/steps.hpp"

#include <brine/detail/compiler.hpp>
#include <brine/internal/fail.hpp>

#include <array>
#include <limits>
#include <utility>

#include <brine/detail/small_floats.hpp>

namespace brine::detail {
namespace {

template <class From, class To>
To plain_cast(From number) noexcept {
  return static_cast<To>(number);
}

template <class From, class To>
constexpr Step plain_step = std::is_same_v<From, To> ? nullptr : map_items<From, plain_cast<From, To>>;

template <class Format>
float look_up(std::uint8_t code) noexcept {
  static constexpr auto table = [] {
    std::array<float, 256> numbers{};
    for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = Format::decode(static_cast<std::uint8_t>(i));
    return numbers;
  }();
  return table[code];
}

std::int32_t truth_of(std::uint8_t flag) noexcept { return flag != 0 ? 1 : 0; }

/// Whether the integer `To` holds the number, once a fraction is cut off.
template <class To, class From>
bool fits(From number) noexcept {
  using Range = std::numeric_limits<To>;
  if constexpr (std::is_floating_point_v<From>) {
    constexpr auto least = static_cast<From>(Range::min());
    constexpr auto beyond = static_cast<From>(To{1} << (Range::digits - 1)) * 2;
    return (number >= least || number > least - 1) && number < beyond;  // `least - 1` may round to `least`
  } else {
    return std::in_range<To>(number);
  }
}

template <class Number>
[[noreturn]] void fail_to_fit(Number number, DType target) {
  fail(ErrorCode::out_of_range, "the element {} does not fit {}", number, name_of(target));
}

template <class From, class To>
To checked_cast(From number) {
  if (!fits<To>(number)) [[unlikely]] {
    fail_to_fit(number, dtype_of<To>);
  }
  return static_cast<To>(number);
}

template <class From>
Step cast_step_from(DType target) noexcept {
  switch (target) {
    case DType::boolean: return plain_step<From, bool>;
    case DType::int8: return map_items<From, checked_cast<From, std::int8_t>>;
    case DType::int16: return map_items<From, checked_cast<From, std::int16_t>>;
    case DType::int32: return map_items<From, checked_cast<From, std::int32_t>>;
    case DType::int64: return map_items<From, checked_cast<From, std::int64_t>>;
    case DType::uint8: return map_items<From, checked_cast<From, std::uint8_t>>;
    case DType::uint16: return map_items<From, checked_cast<From, std::uint16_t>>;
    case DType::uint32: return map_items<From, checked_cast<From, std::uint32_t>>;
    case DType::uint64: return map_items<From, checked_cast<From, std::uint64_t>>;
    case DType::float32: return plain_step<From, float>;
    default: return plain_step<From, double>;
  }
}

std::uint8_t encode_power_of_two(float number) {
  if (number < 0) fail_to_fit(number, DType::float8_e8m0fnu);
  return Float8E8M0fnu::encode(number);
}

template <class Bits>
Bits flip_sign(Bits bits) noexcept {
  return static_cast<Bits>(bits ^ Bits{1} << (8 * sizeof bits - 1));
}

template <class Bits>
Bits twos_complement(Bits bits) noexcept {
  return static_cast<Bits>(Bits{0} - bits);
}

template <class Part>
struct Parts {
  Part real;
  Part imaginary;
};

template <class Bits>
Parts<Bits> conjugate(Parts<Bits> number) noexcept {
  return {number.real, flip_sign(number.imaginary)};
}

template <class Bits>
Parts<Bits> with_zero_imaginary(Bits real) noexcept {
  return {real, 0};
}

template <class Float>
Float real_part(Parts<Float> number) {
  if (number.imaginary != 0) [[unlikely]] {
    fail(ErrorCode::out_of_range, "the element ({}{:+}j) is not real; ask for a complex dtype", number.real,
         number.imaginary);
  }
  return number.real;
}

/// `choose(Bits{})` for the unsigned integer of 2, 4 or 8 bytes.
template <class Choose>
Step step_for_size(std::size_t size, Choose choose) noexcept {
  if (size == 2) return choose(std::uint16_t{});
  return size == 4 ? choose(std::uint32_t{}) : choose(std::uint64_t{});
}

}  // namespace

DType wide_dtype(DType real) noexcept {
  if (kind_of(real) == DTypeKind::floating) return real == DType::float64 ? real : DType::float32;
  if (real == DType::uint32) return DType::int64;
  return item_size(real) < 4 ? DType::int32 : real;
}

Step widen_step(DType real) noexcept {
  switch (real) {
    case DType::boolean: return map_items<std::uint8_t, truth_of>;
    case DType::int8: return plain_step<std::int8_t, std::int32_t>;
    case DType::int16: return plain_step<std::int16_t, std::int32_t>;
    case DType::uint8: return plain_step<std::uint8_t, std::int32_t>;
    case DType::uint16: return plain_step<std::uint16_t, std::int32_t>;
    case DType::uint32: return plain_step<std::uint32_t, std::int64_t>;
    case DType::float16: return map_items<std::uint16_t, Float16Codec::decode>;
    case DType::bfloat16: return map_items<std::uint16_t, BFloat16Codec::decode>;
    case DType::float8_e5m2: return map_items<std::uint8_t, look_up<Float8E5M2>>;
    case DType::float8_e4m3fn: return map_items<std::uint8_t, look_up<Float8E4M3fn>>;
    case DType::float8_e5m2fnuz: return map_items<std::uint8_t, look_up<Float8E5M2fnuz>>;
    case DType::float8_e4m3fnuz: return map_items<std::uint8_t, look_up<Float8E4M3fnuz>>;
    case DType::float8_e8m0fnu: return map_items<std::uint8_t, look_up<Float8E8M0fnu>>;
    default: return nullptr;
  }
}

Step cast_step(DType wide, DType target) noexcept {
  if (wide == target) return nullptr;
  switch (wide) {
    case DType::int32: return cast_step_from<std::int32_t>(target);
    case DType::int64: return cast_step_from<std::int64_t>(target);
    case DType::uint64: return cast_step_from<std::uint64_t>(target);
    case DType::float32: return cast_step_from<float>(target);
    default: return cast_step_from<double>(target);
  }
}

Step encode_step(DType target) noexcept {
  switch (target) {
    case DType::float16: return map_items<float, Float16Codec::encode>;
    case DType::bfloat16: return map_items<float, BFloat16Codec::encode>;
    case DType::float8_e5m2: return map_items<float, Float8E5M2::encode>;
    case DType::float8_e4m3fn: return map_items<float, Float8E4M3fn::encode>;
    case DType::float8_e5m2fnuz: return map_items<float, Float8E5M2fnuz::encode>;
    case DType::float8_e4m3fnuz: return map_items<float, Float8E4M3fnuz::encode>;
    case DType::float8_e8m0fnu: return map_items<float, encode_power_of_two>;
    default: return nullptr;
  }
}

Step swap_step(std::size_t size) noexcept {
  if (size == 1) return nullptr;
  return step_for_size(size, []<class Bits>(Bits) -> Step { return map_items<Bits, reverse_bytes<Bits>>; });
}

Step negate_step(DType real) noexcept {
  const std::size_t size = item_size(real);
  switch (kind_of(real)) {
    case DTypeKind::floating:
      if (size == 1) return nullptr;
      return step_for_size(size, []<class Bits>(Bits) -> Step { return map_items<Bits, flip_sign<Bits>>; });
    case DTypeKind::signed_integer:
    case DTypeKind::unsigned_integer:
      if (size == 1) return map_items<std::uint8_t, twos_complement<std::uint8_t>>;
      return step_for_size(size, []<class Bits>(Bits) -> Step { return map_items<Bits, twos_complement<Bits>>; });
    default: return nullptr;
  }
}

Step normalize_bool_step() noexcept { return plain_step<std::uint8_t, bool>; }

Step conjugate_step(std::size_t part_size) noexcept {
  return step_for_size(part_size, []<class Bits>(Bits) -> Step { return map_items<Parts<Bits>, conjugate<Bits>>; });
}

Step to_complex_step(std::size_t part_size) noexcept {
  return step_for_size(part_size, []<class Bits>(Bits) -> Step { return map_items<Bits, with_zero_imaginary<Bits>>; });
}

Step real_part_step(DType wide) noexcept {
  if (wide == DType::float32) return map_items<Parts<float>, real_part<float>>;
  return map_items<Parts<double>, real_part<double>>;
}

Step either_part_step() noexcept { return plain_step<std::uint16_t, bool>; }

}  // namespace brine::detail
