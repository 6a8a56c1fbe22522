#include <brine/detail/compiler.hpp>
#include <brine/dtype.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/strided.hpp>

#include <array>

namespace brine {
namespace {

struct DTypeFacts {
  DType dtype;
  std::string_view name;
  DTypeKind kind;
  std::size_t size;
  std::string_view alias{};
  std::string_view abbreviation{};
};

constexpr DTypeFacts dtype_facts[] = {
    {DType::uint8, "uint8", DTypeKind::unsigned_integer, 1},
    {DType::int8, "int8", DTypeKind::signed_integer, 1},
    {DType::int16, "int16", DTypeKind::signed_integer, 2, "short"},
    {DType::int32, "int32", DTypeKind::signed_integer, 4, "int"},
    {DType::int64, "int64", DTypeKind::signed_integer, 8, "long"},
    {DType::float16, "float16", DTypeKind::floating, 2, "half", "fp16"},
    {DType::float32, "float32", DTypeKind::floating, 4, "float", "fp32"},
    {DType::float64, "float64", DTypeKind::floating, 8, "double", "fp64"},
    {DType::complex32, "complex32", DTypeKind::complex, 4, "chalf"},
    {DType::complex64, "complex64", DTypeKind::complex, 8, "cfloat"},
    {DType::complex128, "complex128", DTypeKind::complex, 16, "cdouble"},
    {DType::boolean, "bool", DTypeKind::boolean, 1},
    {DType::qint8, "qint8", DTypeKind::quantized, 1},
    {DType::quint8, "quint8", DTypeKind::quantized, 1},
    {DType::qint32, "qint32", DTypeKind::quantized, 4},
    {DType::bfloat16, "bfloat16", DTypeKind::floating, 2, {}, "bf16"},
    {DType::quint4x2, "quint4x2", DTypeKind::quantized, 1},
    {DType::quint2x4, "quint2x4", DTypeKind::quantized, 1},
    {DType::bits1x8, "bits1x8", DTypeKind::opaque, 1},
    {DType::bits2x4, "bits2x4", DTypeKind::opaque, 1},
    {DType::bits4x2, "bits4x2", DTypeKind::opaque, 1},
    {DType::bits8, "bits8", DTypeKind::opaque, 1},
    {DType::bits16, "bits16", DTypeKind::opaque, 2},
    {DType::float8_e5m2, "float8_e5m2", DTypeKind::floating, 1},
    {DType::float8_e4m3fn, "float8_e4m3fn", DTypeKind::floating, 1},
    {DType::float8_e5m2fnuz, "float8_e5m2fnuz", DTypeKind::floating, 1},
    {DType::float8_e4m3fnuz, "float8_e4m3fnuz", DTypeKind::floating, 1},
    {DType::uint16, "uint16", DTypeKind::unsigned_integer, 2},
    {DType::uint32, "uint32", DTypeKind::unsigned_integer, 4},
    {DType::uint64, "uint64", DTypeKind::unsigned_integer, 8},
    {DType::float8_e8m0fnu, "float8_e8m0fnu", DTypeKind::floating, 1},
    {DType::float4_e2m1fn_x2, "float4_e2m1fn_x2", DTypeKind::opaque, 1},
    {DType::bcomplex32, "bcomplex32", DTypeKind::complex, 4},
};

// Also what a number that was cast to DType, but is none, behaves as.
constexpr DTypeFacts unknown_dtype{DType::unknown, "unknown", DTypeKind::opaque, 1};

const DTypeFacts& facts_of(DType dtype) noexcept {
  static constexpr auto by_number = [] {
    std::array<const DTypeFacts*, 64> table{};
    table.fill(&unknown_dtype);
    for (const DTypeFacts& facts : dtype_facts) table[static_cast<std::size_t>(facts.dtype)] = &facts;
    return table;
  }();
  const auto number = static_cast<std::size_t>(dtype);
  return number < by_number.size() ? *by_number[number] : unknown_dtype;
}

}  // namespace

std::string_view name_of(DType dtype) noexcept { return facts_of(dtype).name; }
DTypeKind kind_of(DType dtype) noexcept { return facts_of(dtype).kind; }
std::size_t item_size(DType dtype) noexcept { return facts_of(dtype).size; }

std::optional<DType> find_dtype(std::string_view name) noexcept {
  if (name.empty()) return std::nullopt;
  for (const DTypeFacts& facts : dtype_facts) {
    if (name == facts.name || name == facts.alias || name == facts.abbreviation) return facts.dtype;
  }
  return std::nullopt;
}

std::span<const DType> all_dtypes() noexcept {
  static constexpr auto dtypes = [] {
    std::array<DType, std::size(dtype_facts)> list{};
    for (std::size_t i = 0; i < list.size(); ++i) list[i] = dtype_facts[i].dtype;
    return list;
  }();
  return dtypes;
}

std::uint64_t size_bytes(DType dtype, std::uint64_t count) {
  if (const std::size_t sharing = detail::elements_per_byte(dtype); sharing > 1) {
    return count / sharing + (count % sharing != 0 ? 1 : 0);
  }
  std::uint64_t bytes = 0;
  if (detail::multiply_overflows(count, item_size(dtype), bytes)) {
    detail::fail(ErrorCode::out_of_range, "{} elements of {} have more bytes than can be counted", count,
                 name_of(dtype));
  }
  return bytes;
}

namespace detail {

std::size_t elements_per_byte(DType dtype) noexcept {
  if (dtype == DType::quint4x2) return 2;
  return dtype == DType::quint2x4 ? 4 : 1;
}

DType stored_dtype(DType dtype) noexcept {
  switch (dtype) {
    case DType::qint8: return DType::int8;
    case DType::qint32: return DType::int32;
    case DType::quint8:
    case DType::quint4x2:
    case DType::quint2x4: return DType::uint8;
    case DType::complex32: return DType::float16;
    case DType::bcomplex32: return DType::bfloat16;
    case DType::complex64: return DType::float32;
    case DType::complex128: return DType::float64;
    default: return dtype;
  }
}

bool can_convert(DType from, DType to) noexcept {
  return from == to || (kind_of(from) != DTypeKind::opaque && kind_of(to) != DTypeKind::opaque &&
                        kind_of(to) != DTypeKind::quantized);
}

}  // namespace detail
}  // namespace brine
