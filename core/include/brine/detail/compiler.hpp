#pragma once

// All that brine asks of a compiler beyond standard C++20, each with a standard form that gives the same results.
// Define BRINE_STANDARD_CXX to get the standard forms from any compiler.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

#if defined(BRINE_STANDARD_CXX)
#elif defined(__GNUC__)
#define BRINE_GNU
#elif defined(_MSC_VER) && !defined(__clang__)
#define BRINE_MSVC
#include <intrin.h>
#endif

#if (defined(BRINE_GNU) && defined(__x86_64__)) || (defined(BRINE_MSVC) && defined(_M_X64) && !defined(_M_ARM64EC))
#define BRINE_X86_64
#endif

// Hints. The first three stand where an attribute does.

#if defined(BRINE_GNU)
#define BRINE_ALWAYS_INLINE [[gnu::always_inline]]
#define BRINE_NEVER_INLINE [[gnu::noinline]]
#define BRINE_COLD [[gnu::cold]]
#define BRINE_RESTRICT __restrict
#define BRINE_PRAGMA(words) _Pragma(#words)
#define BRINE_UNROLL(count) BRINE_PRAGMA(GCC unroll count)
#define BRINE_LIKELY(condition) __builtin_expect(static_cast<bool>(condition), true)
#define BRINE_UNLIKELY(condition) __builtin_expect(static_cast<bool>(condition), false)
#else
#if defined(BRINE_MSVC)
#define BRINE_ALWAYS_INLINE [[msvc::forceinline]]
#define BRINE_NEVER_INLINE [[msvc::noinline]]
#define BRINE_RESTRICT __restrict
#else
#define BRINE_ALWAYS_INLINE
#define BRINE_NEVER_INLINE
#define BRINE_RESTRICT
#endif
#define BRINE_COLD
#define BRINE_UNROLL(count)
#define BRINE_LIKELY(condition) static_cast<bool>(condition)
#define BRINE_UNLIKELY(condition) static_cast<bool>(condition)
#endif

// Jumps through a table of labels. Without them, use a switch.

#if defined(BRINE_GNU)
#define BRINE_HAS_LABEL_ADDRESSES
#define BRINE_BEGIN_LABEL_ADDRESSES BRINE_PRAGMA(GCC diagnostic push) BRINE_PRAGMA(GCC diagnostic ignored "-Wpedantic")
#define BRINE_END_LABEL_ADDRESSES BRINE_PRAGMA(GCC diagnostic pop)
#define BRINE_LABEL_ADDRESS(label) &&label  // NOLINT(bugprone-macro-parentheses): a label is no expression
// The empty `asm` differs in every line, so that the compiler cannot merge the jumps.
#define BRINE_JUMP_TO(variable)                 \
  __asm__("" : "+r"(variable) : "i"(__LINE__)); \
  goto*(variable)
#else
#define BRINE_BEGIN_LABEL_ADDRESSES
#define BRINE_END_LABEL_ADDRESSES
#endif

// Functions for vector units that not every x86-64 processor has. Call one only if `has_avx2` or `has_clmul` agrees.
// GCC for Windows does not align the stack for the 256-bit registers that it spills.

#if defined(BRINE_X86_64) && !(defined(BRINE_GNU) && defined(_WIN32) && !defined(__clang__))
#define BRINE_HAS_X86_VECTORS  // <immintrin.h> may be used
#endif
#if defined(BRINE_HAS_X86_VECTORS) && defined(BRINE_GNU)
#define BRINE_AVX2 [[gnu::target("avx2,f16c")]]
#define BRINE_CLMUL [[gnu::target("pclmul,sse4.1")]]
#else
#define BRINE_AVX2
#define BRINE_CLMUL
#endif

// Sanitizers.

#if defined(__SANITIZE_ADDRESS__)
#define BRINE_HAS_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define BRINE_HAS_ASAN
#endif
#endif

#if defined(BRINE_GNU) && defined(__clang__)
#define BRINE_NOT_INSTRUMENTED __attribute__((no_sanitize("coverage", "address", "undefined")))
#elif defined(BRINE_GNU)
#define BRINE_NOT_INSTRUMENTED __attribute__((no_sanitize_coverage, no_sanitize("address", "undefined")))
#else
#define BRINE_NOT_INSTRUMENTED
#endif

namespace brine::detail {

#if defined(BRINE_GNU) && defined(__SIZEOF_INT128__)
#define BRINE_HAS_INT128
__extension__ using BuiltinInt128 = __int128;
#endif

struct WideProduct {
  std::uint64_t low;
  std::uint64_t high;
};

/// The standard forms that take more than a line. They are always defined, so that tests can compare the two.
namespace standard {

constexpr WideProduct multiply_wide(std::uint64_t a, std::uint64_t b) noexcept {
  constexpr std::uint64_t half = UINT32_MAX;
  const std::uint64_t first = (a >> 32U) * (b & half) + ((a & half) * (b & half) >> 32U);
  const std::uint64_t second = (a & half) * (b >> 32U) + (first & half);
  return {a * b, (a >> 32U) * (b >> 32U) + (first >> 32U) + (second >> 32U)};
}

/// An integer of any type, as a sign and a magnitude.
struct Exact {
  template <std::integral T>
  static constexpr Exact of(T number) noexcept {
    const auto bits = static_cast<std::uint64_t>(+number);
    const bool is_negative = std::numeric_limits<T>::is_signed && bits >> 63U != 0;
    return {is_negative, is_negative ? 0 - bits : bits};
  }

  constexpr Exact operator-() const noexcept { return {!is_negative, magnitude, is_too_large}; }
  constexpr Exact operator+(Exact other) const noexcept {
    if (is_negative == other.is_negative) {
      return {is_negative, magnitude + other.magnitude, magnitude + other.magnitude < magnitude};
    }
    return magnitude >= other.magnitude ? Exact{is_negative, magnitude - other.magnitude}
                                        : Exact{other.is_negative, other.magnitude - magnitude};
  }
  constexpr Exact operator*(Exact other) const noexcept {
    const WideProduct product = multiply_wide(magnitude, other.magnitude);
    return {is_negative != other.is_negative, product.low, product.high != 0};
  }

  /// Stores the low bits, and says whether they are not the whole number.
  template <std::integral T>
  constexpr bool overflows(T& result) const noexcept {
    result = static_cast<T>(is_negative ? 0 - magnitude : magnitude);
    const Exact kept = of(result);
    return is_too_large || kept.magnitude != magnitude || (magnitude != 0 && kept.is_negative != is_negative);
  }

  bool is_negative;
  std::uint64_t magnitude;
  bool is_too_large = false;  ///< For the magnitude, which then holds the low bits.
};

template <std::unsigned_integral T>
constexpr T reverse_bytes(T bits) noexcept {
  std::uint64_t reversed = 0;
  for (std::size_t i = 0; i < sizeof bits; ++i) reversed = reversed << 8U | (std::uint64_t{bits} >> 8 * i & 0xFFU);
  return static_cast<T>(reversed);
}

/// One bit for each of 16 bytes that, after an exclusive or with `flip`, is below `limit`.
inline std::uint32_t mask_below(const void* bytes, std::uint8_t limit, std::uint8_t flip = 0) noexcept {
  constexpr std::uint64_t ones = 0x0101'0101'0101'0101;
  std::uint64_t words[2];
  std::memcpy(words, bytes, sizeof words);
  const auto mask_of = [&](std::uint64_t word) {
    word ^= ones * flip;
    const std::uint64_t tops = ~(((word & ones * 0x7F) + ones * (0x80U - limit)) | word) & ones * 0x80;
    return static_cast<std::uint32_t>(tops * 0x0002'0408'1020'4081 >> 56U);
  };
  return mask_of(words[0]) | mask_of(words[1]) << 8U;
}

}  // namespace standard

// Arithmetic. Each of the first three stores the low bits of the exact result, and says whether it did not fit.

template <std::integral A, std::integral B, std::integral Result>
[[nodiscard]] BRINE_ALWAYS_INLINE constexpr bool add_overflows(A a, B b, Result& sum) noexcept {
#if defined(BRINE_GNU)
  return __builtin_add_overflow(a, b, &sum);
#else
  return (standard::Exact::of(a) + standard::Exact::of(b)).overflows(sum);
#endif
}

template <std::integral A, std::integral B, std::integral Result>
[[nodiscard]] BRINE_ALWAYS_INLINE constexpr bool subtract_overflows(A a, B b, Result& difference) noexcept {
#if defined(BRINE_GNU)
  return __builtin_sub_overflow(a, b, &difference);
#else
  return (standard::Exact::of(a) + -standard::Exact::of(b)).overflows(difference);
#endif
}

template <std::integral A, std::integral B, std::integral Result>
[[nodiscard]] BRINE_ALWAYS_INLINE constexpr bool multiply_overflows(A a, B b, Result& product) noexcept {
  // For operands of mixed signs, Clang calls a function that GCC's runtime library lacks on 32-bit machines.
#if defined(BRINE_HAS_INT128)
  return __builtin_mul_overflow(a, b, &product);
#else
  return (standard::Exact::of(a) * standard::Exact::of(b)).overflows(product);
#endif
}

[[nodiscard]] BRINE_ALWAYS_INLINE inline WideProduct multiply_wide(std::uint64_t a, std::uint64_t b) noexcept {
#if defined(BRINE_HAS_INT128)
  const __uint128_t product = static_cast<__uint128_t>(a) * b;
  return {static_cast<std::uint64_t>(product), static_cast<std::uint64_t>(product >> 64U)};
#elif defined(BRINE_MSVC) && defined(_WIN64)
  return {a * b, __umulh(a, b)};
#else
  return standard::multiply_wide(a, b);
#endif
}

template <std::unsigned_integral T>
[[nodiscard]] constexpr T reverse_bytes(T bits) noexcept {
#if defined(BRINE_GNU)
  if constexpr (sizeof bits == 2) return __builtin_bswap16(bits);
  if constexpr (sizeof bits == 4) return __builtin_bswap32(bits);
  if constexpr (sizeof bits == 8) return __builtin_bswap64(bits);
#endif
  return standard::reverse_bytes(bits);
}

// Tests of 16 bytes at any alignment, all of which must be readable. Bit `i` of the result is the answer for byte `i`.

#if defined(BRINE_X86_64) && defined(BRINE_GNU)
using SixteenBytes = unsigned char __attribute__((vector_size(16)));
using SixteenAnswers = char __attribute__((vector_size(16)));

BRINE_ALWAYS_INLINE inline SixteenBytes load_sixteen(const void* bytes) noexcept {
  SixteenBytes vector;
  std::memcpy(&vector, bytes, sizeof vector);
  return vector;
}

template <class Vector>
BRINE_ALWAYS_INLINE inline std::uint32_t top_bits(Vector vector) noexcept {
  return static_cast<std::uint32_t>(__builtin_ia32_pmovmskb128(reinterpret_cast<SixteenAnswers>(vector)));
}

[[nodiscard]] BRINE_ALWAYS_INLINE inline std::uint32_t mask_equal(const void* bytes, char wanted) noexcept {
  return top_bits(load_sixteen(bytes) == static_cast<unsigned char>(wanted));
}
/// The limit is at most 128.
[[nodiscard]] BRINE_ALWAYS_INLINE inline std::uint32_t mask_below(const void* bytes, std::uint8_t limit) noexcept {
  return top_bits(load_sixteen(bytes) < limit);
}
[[nodiscard]] BRINE_ALWAYS_INLINE inline std::uint32_t mask_not_ascii(const void* bytes) noexcept {
  return top_bits(load_sixteen(bytes));
}
#else
[[nodiscard]] inline std::uint32_t mask_equal(const void* bytes, char wanted) noexcept {
  return standard::mask_below(bytes, 1, static_cast<std::uint8_t>(wanted));
}
[[nodiscard]] inline std::uint32_t mask_below(const void* bytes, std::uint8_t limit) noexcept {
  return standard::mask_below(bytes, limit);
}
[[nodiscard]] inline std::uint32_t mask_not_ascii(const void* bytes) noexcept {
  return standard::mask_below(bytes, 0x80, 0x80);
}
#endif

// The processor.

enum class Prefetch : std::uint8_t {
  to_read,
  to_read_later,  ///< Into the second level of the cache.
  to_write,
};

/// Any address will do, valid or not.
template <Prefetch purpose = Prefetch::to_read>
BRINE_ALWAYS_INLINE inline void prefetch([[maybe_unused]] const void* address) noexcept {
#if defined(BRINE_GNU)
  __builtin_prefetch(address, purpose == Prefetch::to_write ? 1 : 0, purpose == Prefetch::to_read_later ? 2 : 3);
#elif defined(BRINE_X86_64)
  _mm_prefetch(static_cast<const char*>(address), purpose == Prefetch::to_read_later ? _MM_HINT_T1 : _MM_HINT_T0);
#endif
}

/// Roughly where the caller's frame lies. A sanitizer may keep local variables elsewhere.
[[nodiscard]] BRINE_ALWAYS_INLINE inline std::uintptr_t stack_position() noexcept {
#if defined(BRINE_GNU)
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
#else
  const char local = 0;
  volatile auto position = reinterpret_cast<std::uintptr_t>(&local);
  return position;
#endif
}

#if !defined(BRINE_HAS_X86_VECTORS)
[[nodiscard]] inline bool has_avx2() noexcept { return false; }
[[nodiscard]] inline bool has_clmul() noexcept { return false; }
#elif defined(BRINE_GNU) && !defined(__clang__)
[[nodiscard]] inline bool has_avx2() noexcept {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("f16c");
}
[[nodiscard]] inline bool has_clmul() noexcept {
  return __builtin_cpu_supports("pclmul") && __builtin_cpu_supports("sse4.1");
}
#else
// Clang's builtin knows F16C only from version 19, and needs a runtime library that not every system has.
struct CpuId {
  explicit CpuId(int leaf) noexcept {
#if defined(BRINE_GNU)
    __asm__("cpuid" : "=a"(words[0]), "=b"(words[1]), "=c"(words[2]), "=d"(words[3]) : "a"(leaf), "c"(0));
#else
    __cpuidex(words, leaf, 0);
#endif
  }
  [[nodiscard]] bool has(int word, int bit) const noexcept { return (words[word] >> bit & 1) != 0; }

  int words[4]{};
};

/// Whether the operating system keeps the 256-bit registers when it switches threads.
inline bool saves_wide_registers() noexcept {
  if (!CpuId(1).has(2, 27)) return false;
#if defined(BRINE_GNU)
  std::uint32_t saved = 0;
  __asm__ volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
#else
  const std::uint64_t saved = _xgetbv(0);
#endif
  return (saved & 6U) == 6U;
}

[[nodiscard]] inline bool has_avx2() noexcept {
  static const bool has = saves_wide_registers() && CpuId(1).has(2, 29) && CpuId(7).has(1, 5);
  return has;
}
[[nodiscard]] inline bool has_clmul() noexcept {
  static const bool has = CpuId(1).has(2, 1) && CpuId(1).has(2, 19);
  return has;
}
#endif

}  // namespace brine::detail
