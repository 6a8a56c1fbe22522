#pragma once

#include <cstdint>
#include <string_view>

namespace brine {

/// A limit that grows with the input: `floor + per_input_byte * input size`. A plain number is a fixed limit.
struct Allowance {
  constexpr Allowance(std::uint64_t fixed) noexcept : floor(fixed) {}
  constexpr Allowance(std::uint64_t least, std::uint64_t factor) noexcept : floor(least), per_input_byte(factor) {}

  /// The limit for an input of this size. It saturates instead of overflowing.
  [[nodiscard]] std::uint64_t for_input(std::uint64_t size) const noexcept;

  std::uint64_t floor;
  std::uint64_t per_input_byte = 0;
};

/// What one operation may spend on an input. Passing a limit throws `ErrorCode::over_limit`.
struct Limits {
  static constexpr std::uint64_t none = UINT64_MAX;  ///< Lifts the limit it is assigned to.

  Allowance memory{96U << 20U, 96};          ///< Bytes held by a graph and the work of making it.
  Allowance decompressed{128U << 20U, 128};  ///< Bytes that compressed data may expand to.
  Allowance work{256U << 20U, 256};          ///< Bytes copied, hashed or checksummed, plus 32 for each node visited.
  Allowance dense_size{128U << 20U, 128};    ///< Bytes of one expanded or sparse tensor in dense form.
  Allowance output{64U << 20U, 64};          ///< Bytes of text or of a converted file.
  Allowance names{1U << 18U, 1};             ///< Number of tensor names.
  Allowance name_length{4096};               ///< Bytes in one tensor name.
  Allowance integer_digits{4300};            ///< Digits of an integer in decimal, as in CPython.
  Allowance rank{64};                        ///< Dimensions of a tensor or array.
  Allowance nesting{4};                      ///< Pickles or checkpoints inside pickles.
  Allowance depth{128};                      ///< Levels that a conversion to C++ types may descend.

  /// Fixes the limit with this member's name. An unknown name is an error that lists the known ones.
  void set(std::string_view name, std::uint64_t value);

  /// These limits, fixed at what an input of this size is allowed. Use it for what was unpacked from that input.
  [[nodiscard]] Limits for_input(std::uint64_t size) const noexcept;
};

}  // namespace brine
