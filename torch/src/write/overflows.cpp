#include "write/overflows.hpp"

#include <brine/internal/endian.hpp>

#include <cmath>

namespace brine::detail {
namespace {

/// Halfway from the largest float8_e4m3fn to the next step. The dtype has no infinity, and PyTorch clamps to 448.
constexpr double e4m3fn_range = 464;

template <class Code>
bool has_code(ByteSpan elements, Code mask, Code code) {
  Code found = 0;
  for (std::size_t at = 0; at < elements.size(); at += sizeof(Code)) {
    found |= static_cast<Code>((load_little<Code>(&elements[at]) & mask) == code);
  }
  return found != 0;
}

/// A quick look for any element that an overflow could have made.
bool has_extreme(ByteSpan elements, DType dtype) {
  switch (dtype) {
    case DType::float32: return has_code<std::uint32_t>(elements, float_infinity, float_infinity);
    case DType::float16: return has_code<std::uint16_t>(elements, 0x7C00, 0x7C00);
    case DType::bfloat16: return has_code<std::uint16_t>(elements, 0x7F80, 0x7F80);
    case DType::float8_e5m2: return has_code<std::uint8_t>(elements, 0x7C, 0x7C);
    case DType::float8_e4m3fn: return has_code<std::uint8_t>(elements, 0x7E, 0x7E);
    case DType::float8_e8m0fnu: return has_code<std::uint8_t>(elements, 0xFF, 0xFF);
    case DType::float8_e4m3fnuz:
    case DType::float8_e5m2fnuz: return has_code<std::uint8_t>(elements, 0xFF, 0x80);
    default: return false;
  }
}

}  // namespace

void OverflowCounter::add(ByteSpan converted) {
  const bool is_converted = dtype_ != source_.dtype();
  if (is_converted && has_extreme(converted, dtype_)) compare_with_source(converted);
  next_ += converted.size() / item_size(dtype_);
}

void OverflowCounter::compare_with_source(ByteSpan converted) {
  if (!read_source_) read_source_ = open_reader(data_of(source_), {DType::float64, 0, source_.element_count()});
  std::vector<double> before(converted.size() / item_size(dtype_));
  std::vector<float> after(before.size());
  read_source_(next_, before.size(), std::as_writable_bytes(std::span(before)));
  convert_elements(converted, dtype_, std::as_writable_bytes(std::span(after)), DType::float32);
  for (std::size_t i = 0; i < before.size(); ++i) {
    const bool is_clamped = dtype_ == DType::float8_e4m3fn && std::fabs(before[i]) > e4m3fn_range;
    if (std::isfinite(before[i]) && (is_clamped || !std::isfinite(after[i]))) ++count_;
  }
}

std::string_view overflow_outcome(DType dtype) noexcept {
  if (dtype == DType::float8_e4m3fn) return "448 or -448";
  return item_size(dtype) > 1 || dtype == DType::float8_e5m2 ? "infinite" : "NaN";
}

}  // namespace brine::detail
