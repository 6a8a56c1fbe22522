#pragma once

// Part of <brine/convert.hpp>: numbers, strings, bytes, handles and pointers to natives.

#include <concepts>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace brine::detail {

[[nodiscard]] Value make_unsigned(Builder& builder, std::uint64_t number);
[[nodiscard]] Value make_items(Builder& builder, Items items);
[[nodiscard]] Value make_entries(Builder& builder, Entries entries);
/// The real and imaginary part of any number.
[[nodiscard]] std::pair<Value, Value> complex_parts(Value number);
/// None, or what stands for it, such as `pandas.NA`.
[[nodiscard]] bool is_missing(Value value);
/// Whether an object would give a number or string only as a way of spelling it, as an enum member or a UUID does.
[[nodiscard]] bool is_spelled_out(Value value);

template <class T>
concept Text = std::convertible_to<const T&, std::string_view> && !std::is_null_pointer_v<T>;

template <class T>
  requires Direct<T> || Text<T>
struct StandardConverter<T> {
  static Value make([[maybe_unused]] Builder& builder, const T& object) {
    if constexpr (Text<T>) {
      return builder.str(object);
    } else if constexpr (std::same_as<T, float>) {
      return static_cast<double>(object);
    } else if constexpr (std::same_as<T, ByteSpan>) {
      return builder.bytes(object);
    } else if constexpr (std::same_as<T, Items>) {
      return make_items(builder, object);
    } else if constexpr (std::same_as<T, Entries>) {
      return make_entries(builder, object);
    } else if constexpr (Integer<T> && !Int64<T>) {
      return make_unsigned(builder, object);
    } else {
      return object;
    }
  }
};

template <>
struct StandardConverter<std::vector<std::byte>> {
  static std::vector<std::byte> from(Value value, Conversion& conversion) {
    const auto bytes = value.as<ByteSpan>();
    conversion.spend(bytes.size());
    return {bytes.begin(), bytes.end()};
  }
  static Value make(Builder& builder, ByteSpan bytes) { return builder.bytes(bytes); }
};

/// `std::complex`, known by its members: its header is slow to compile.
template <class T>
concept ComplexNumber =
    std::floating_point<typename T::value_type> && requires(T number) { number.real(number.imag()); };

template <ComplexNumber T>
struct StandardConverter<T> {
  static T from(Value value) {
    const auto [real, imag] = complex_parts(value);
    return {real.template as<typename T::value_type>(), imag.template as<typename T::value_type>()};
  }
  static Value make(Builder& builder, const T& number) { return builder.complex(number.real(), number.imag()); }
};

/// A native where it lies, with no copy. None is the null pointer.
template <class T>
  requires std::is_class_v<T>
struct StandardConverter<T*> {
  static T* from(Value value) { return is_missing(value) ? nullptr : &value.native<std::remove_const_t<T>>(); }
};

}  // namespace brine::detail
