#pragma once

#include <brine/detail/compiler.hpp>
#include <brine/internal/endian.hpp>

#include <array>
#include <cstdint>
#include <string_view>

namespace brine::detail {

/// A fast hash under a secret that is drawn once for each process, so that a file cannot be built to collide.
class SeededHash {
 public:
  SeededHash() : secret_(process_secret()) {}

  [[nodiscard]] std::uint64_t operator()(std::uint64_t a, std::uint64_t b = 0) const noexcept {
    return fold(fold(a ^ secret_[0], b ^ secret_[1]), secret_[2]);
  }

  [[nodiscard]] std::uint64_t operator()(std::string_view text) const noexcept {
    const char* next = text.data();
    std::size_t left = text.size();
    std::uint64_t state = secret_[3];
    for (; left > 16; next += 16, left -= 16) state = fold(word(next) ^ secret_[0], word(next + 8) ^ state);

    // Four loads that overlap cover 4 to 16 bytes with no branch on the length.
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    if (left >= 4) {
      const std::size_t inner = left / 8 * 4;
      first = half(next) << 32U | half(next + left - 4);
      last = half(next + inner) << 32U | half(next + left - 4 - inner);
    } else {
      for (std::size_t i = 0; i < left; ++i) first = first << 8U | static_cast<unsigned char>(next[i]);
    }
    return fold(fold(first ^ secret_[1], last ^ state), secret_[2] ^ text.size());
  }

 private:
  using Secret = std::array<std::uint64_t, 4>;

  static const Secret& process_secret();
  static std::uint64_t word(const char* bytes) noexcept { return load_little<std::uint64_t>(bytes); }
  static std::uint64_t half(const char* bytes) noexcept { return load_little<std::uint32_t>(bytes); }
  static std::uint64_t fold(std::uint64_t a, std::uint64_t b) noexcept {
    const WideProduct product = multiply_wide(a, b);
    return product.low ^ product.high;
  }

  Secret secret_;
};

}  // namespace brine::detail
