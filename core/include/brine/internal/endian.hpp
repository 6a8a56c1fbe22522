#pragma once

#include <bit>
#include <cstddef>
#include <cstring>

namespace brine::detail {

static_assert(std::endian::native == std::endian::little, "brine runs on little-endian machines only");

/// Reads a little-endian number at any alignment.
template <class T>
[[nodiscard]] T load_little(const void* bytes) noexcept {
  T number;
  std::memcpy(&number, bytes, sizeof number);
  return number;
}

template <class T>
void store_little(void* bytes, T number) noexcept {
  std::memcpy(bytes, &number, sizeof number);
}

}  // namespace brine::detail
