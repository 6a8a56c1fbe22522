#pragma once

#include <atomic>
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

/// A running total for several operations. Each that has this as its `Limits::total` adds what it spent when it ends.
struct Spending {
  std::atomic<std::uint64_t> work = 0;
  std::atomic<std::uint64_t> decompressed = 0;
};

/// What one operation may spend on an input. Exceeding a limit throws `ErrorCode::over_limit`.
///
/// The defaults leave room to unpack any deflate stream, which expands 1,032 times at most, and to read and write all
/// of it. They leave less room for the things that a file can multiply further: values, paths, sharing and expanded
/// tensors.
struct Limits {
  static constexpr std::uint64_t none = UINT64_MAX;  ///< Lifts the limit it is assigned to.

  Allowance memory{256U << 20U, 256};         ///< Bytes held by a graph and the work of making it.
  Allowance decompressed{512U << 20U, 1032};  ///< Bytes that compressed data may expand to.
  Allowance work{1U << 30U, 1280};            ///< Bytes copied, hashed or checksummed, plus 32 for each node visited.
  Allowance dense_size{512U << 20U, 256};     ///< Bytes of one expanded or sparse tensor in dense form.
  Allowance output{1U << 30U, 2064};          ///< Bytes of text or of a converted file.
  Allowance names{1U << 18U, 1};              ///< Number of tensor names.
  Allowance name_length{4096};                ///< Bytes in one tensor name.
  Allowance integer_digits{4300};             ///< Digits of an integer in decimal, as in CPython.
  Allowance rank{64};                         ///< Dimensions of a tensor or array.
  Allowance nesting{4};                       ///< Pickles or checkpoints inside pickles.
  Allowance depth{128};                       ///< Levels that a conversion to C++ types may descend.

  /// Set this to hold several operations to one limit: each then gets only the `work` and `decompressed` that the
  /// earlier ones have left. It must outlive everything that keeps these limits, such as a document, checkpoint or
  /// tensor.
  Spending* total = nullptr;

  /// For services that take uploads: 2 s and 512 MiB for each MiB of input. Very compressible files are refused.
  [[nodiscard]] static constexpr Limits strict() noexcept {
    return {.memory = {96U << 20U, 96},
            .decompressed = {128U << 20U, 128},
            .work = {256U << 20U, 256},
            .dense_size = {128U << 20U, 128},
            .output = {64U << 20U, 64}};
  }

  /// For files that you trust. Only `nesting` and `depth` stay, because they protect the stack.
  [[nodiscard]] static constexpr Limits unlimited() noexcept {
    return {.memory = none,
            .decompressed = none,
            .work = none,
            .dense_size = none,
            .output = none,
            .names = none,
            .name_length = none,
            .integer_digits = none,
            .rank = none};
  }

  /// "default", "strict" or "none". Any other name is an error that lists these.
  [[nodiscard]] static Limits preset(std::string_view name);

  /// Sets the limit that has this name, such as "memory", to a fixed number. An unknown name is an error that lists the
  /// known ones.
  void set(std::string_view name, std::uint64_t value);

  /// These limits as fixed numbers, for an input of this size. Use the result for whatever was unpacked from that
  /// input, so that unpacking earns no larger allowance.
  [[nodiscard]] Limits for_input(std::uint64_t size) const noexcept;
};

}  // namespace brine
