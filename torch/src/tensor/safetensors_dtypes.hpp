#pragma once

#include <brine/dtype.hpp>

#include <array>
#include <optional>
#include <string_view>
#include <utility>

namespace brine::detail {

/// The most that the safetensors package reads.
inline constexpr std::size_t longest_safetensors_header = 100'000'000;

/// The dtypes that the safetensors format has a name for. The last size of an F4 shape counts numbers, not bytes.
inline constexpr auto safetensors_dtypes = std::to_array<std::pair<DType, std::string_view>>({
    {DType::boolean, "BOOL"},
    {DType::uint8, "U8"},
    {DType::int8, "I8"},
    {DType::uint16, "U16"},
    {DType::int16, "I16"},
    {DType::uint32, "U32"},
    {DType::int32, "I32"},
    {DType::uint64, "U64"},
    {DType::int64, "I64"},
    {DType::float4_e2m1fn_x2, "F4"},
    {DType::float8_e4m3fn, "F8_E4M3"},
    {DType::float8_e5m2, "F8_E5M2"},
    {DType::float8_e4m3fnuz, "F8_E4M3FNUZ"},
    {DType::float8_e5m2fnuz, "F8_E5M2FNUZ"},
    {DType::float8_e8m0fnu, "F8_E8M0"},
    {DType::float16, "F16"},
    {DType::bfloat16, "BF16"},
    {DType::float32, "F32"},
    {DType::float64, "F64"},
    {DType::complex64, "C64"},
});

[[nodiscard]] constexpr std::optional<std::string_view> safetensors_name(DType dtype) noexcept {
  for (const auto& [known, name] : safetensors_dtypes) {
    if (known == dtype) return name;
  }
  return std::nullopt;
}

}  // namespace brine::detail
