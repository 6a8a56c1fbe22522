#pragma once

#include <bit>
#include <cstdint>
#include <span>

namespace brine::detail {

/// What a cell holds: the kinds in the order of `Kind`, then the forms that only storage needs.
enum class Tag : std::uint8_t {
  none,
  boolean,
  small_int,
  big_int,
  floating,
  complex,
  str,
  bytes,
  bytearray,
  tuple,
  list,
  dict,
  set,
  frozenset,
  global,
  object,
  persistent,
  wide_int,  ///< An int64 too wide for a cell.
  nan,       ///< A node, because as a key a NaN equals only itself.
  absent,    ///< No value at all.
};

/// A value as the graph stores it, in 8 bytes. A float is its own bits. Anything else hides in the bits of a NaN:
/// 13 ones, a 5-bit tag, and 46 bits of integer or of a node's address divided by four.
class Cell {
 public:
  Cell() = default;

  static constexpr Cell none() noexcept { return {Tag::none, 0}; }
  static constexpr Cell absent() noexcept { return {Tag::absent, 0}; }
  static constexpr Cell boolean(bool value) noexcept { return {Tag::boolean, value ? 1U : 0U}; }
  /// The number must pass `fits`.
  static constexpr Cell small_int(std::int64_t number) noexcept {
    return {Tag::small_int, static_cast<std::uint64_t>(number) & payload_mask};
  }
  /// The number must not be a NaN.
  static constexpr Cell floating(double number) noexcept { return Cell(std::bit_cast<std::uint64_t>(number)); }
  static Cell of(Tag tag, const void* node) noexcept { return {tag, reinterpret_cast<std::uintptr_t>(node) >> 2U}; }

  static constexpr bool fits(std::int64_t number) noexcept { return small_int(number).number() == number; }
  static bool can_point_to(const void* node) noexcept {
    const std::uint64_t address = reinterpret_cast<std::uintptr_t>(node);
    return address >> 2U <= payload_mask;
  }

  [[nodiscard]] constexpr Tag tag() const noexcept {
    const std::uint64_t head = bits_ >> payload_bits;
    return head >= first_head ? static_cast<Tag>(head - first_head) : Tag::floating;
  }
  [[nodiscard]] constexpr bool is(Tag wanted) const noexcept {
    return wanted == Tag::floating ? tag() == wanted : bits_ >> payload_bits == head_of(wanted);
  }
  template <Tag... tags>
  [[nodiscard]] constexpr bool is_any() const noexcept {
    return (((1U << static_cast<unsigned>(tags)) | ...) >> static_cast<unsigned>(tag()) & 1U) != 0;
  }
  /// Whether it can hold other cells.
  [[nodiscard]] constexpr bool is_compound() const noexcept {
    return is_any<Tag::tuple, Tag::list, Tag::dict, Tag::set, Tag::frozenset, Tag::object, Tag::persistent>();
  }
  /// Whether it is a node that has an identity in Python.
  [[nodiscard]] constexpr bool is_handle() const noexcept {
    return !is_any<Tag::none, Tag::boolean, Tag::small_int, Tag::floating, Tag::wide_int, Tag::nan, Tag::absent>();
  }

  /// Of a small integer or a bool.
  [[nodiscard]] constexpr std::int64_t number() const noexcept {
    return static_cast<std::int64_t>(bits_ << (64 - payload_bits)) >> (64 - payload_bits);
  }
  [[nodiscard]] constexpr double real() const noexcept { return std::bit_cast<double>(bits_); }
  [[nodiscard]] void* address() const noexcept {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): packing pointers is the point
    return reinterpret_cast<void*>(static_cast<std::uintptr_t>((bits_ & payload_mask) << 2U));
  }
  template <class Node>
  [[nodiscard]] Node& node() const noexcept {
    return *static_cast<Node*>(address());
  }
  [[nodiscard]] constexpr std::uint64_t bits() const noexcept { return bits_; }

  /// Identity, not Python's equality.
  friend constexpr bool operator==(Cell, Cell) = default;

 private:
  static constexpr unsigned payload_bits = 46;
  static constexpr std::uint64_t payload_mask = (std::uint64_t{1} << payload_bits) - 1;
  static constexpr std::uint64_t first_head = 0x1FFFU << 5U;

  static constexpr std::uint64_t head_of(Tag tag) noexcept { return first_head + static_cast<std::uint64_t>(tag); }
  constexpr explicit Cell(std::uint64_t bits) noexcept : bits_(bits) {}
  constexpr Cell(Tag tag, std::uint64_t payload) noexcept : bits_(head_of(tag) << payload_bits | payload) {}

  std::uint64_t bits_;
};

using Cells = std::span<const Cell>;

}  // namespace brine::detail
