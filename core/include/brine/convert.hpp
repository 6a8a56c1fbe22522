#pragma once

// `value.as<T>()` and `builder.make(t)` for standard containers, std::chrono, structs and enums described with
// Boost.Describe, natives, and your own types. docs/conversions.md has the table.

#include <brine/builder.hpp>
#include <brine/detail/budget.hpp>

#include <concepts>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <typeinfo>

namespace brine {

namespace detail {

template <class T>
struct StandardConverter;

/// What `Value::as` gives with no converter.
template <class T>
concept Direct =
    Alternative<T> || Integer<T> ||
    boost::mp11::mp_contains<
        boost::mp11::mp_list<Value, float, std::string, std::string_view, ByteSpan, Items, Entries>, T>::value;

/// A container claims to be copyable whatever it holds.
template <class T>
concept Copyable = std::copy_constructible<T> &&
                   (!requires { typename T::value_type; } || std::copy_constructible<typename T::value_type>);

}  // namespace detail

/// The customisation point. Specialise it with either direction or both:
///
///     static T from(Value value);                          // or, for a type with parts:
///     static T from(Value value, Conversion& conversion);
///     static Value make(Builder& builder, const T& object);
template <class T>
struct Converter : detail::StandardConverter<T> {};

/// One step down from a value to a part of it, for the path in an error.
class Step {
 public:
  template <detail::Integer T>
  Step(T index) noexcept : key_(static_cast<std::int64_t>(index)) {}
  Step(Value key) noexcept : key_(key) {}
  Step(std::string_view name) noexcept : name_(name) {}
  Step(const char* name) noexcept : name_(name) {}

 private:
  friend class Conversion;
  Value key_;
  std::optional<std::string_view> name_;
};

/// A conversion that is in progress. A converter should read its parts through this, and not with `as`. Its errors then
/// have paths, and the limits protect it from cycles and from values that are shared very many times.
class Conversion {
 public:
  Conversion(Value root, const Limits& limits);
  /// For a hook or a known type: a conversion that counts against the limits of the load.
  explicit Conversion(Builder& builder);
  /// For brine's own use. Its operations drop each result at once, so only their work is counted.
  explicit Conversion(detail::Budget& budget) noexcept : budget_(budget), counts_memory_(false) {}
  Conversion(const Conversion&) = delete;
  Conversion& operator=(const Conversion&) = delete;

  /// Converts the current value to another type.
  template <class T>
  [[nodiscard]] T read(Value value);

  /// Converts a part of the current value. `step` is its index, key or name, for the path in an error.
  template <class T>
  [[nodiscard]] T read(Value part, const Step& step) {  // NOLINT(misc-no-recursion): bounded by Limits::depth
    try {
      return read<T>(part);
    } catch (const Error& error) {
      fail_at(step, error);
    }
  }

  /// Counts bytes that the result will hold against the `memory` and `work` limits.
  void spend(std::uint64_t count, std::uint64_t bytes_each = 1);

  [[nodiscard]] const Limits& limits() const noexcept { return budget_.limits(); }
  /// For brine's own use.
  [[nodiscard]] detail::Account& work() noexcept { return budget_.work(); }
  [[nodiscard]] detail::Budget& budget() noexcept { return budget_; }

 private:
  /// A value that is being converted, and to what. Meeting both again further down is a cycle.
  class Level {
   public:
    Level(Conversion& conversion, Value value, const std::type_info& type);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { conversion_.innermost_ = outer_; }

   private:
    Conversion& conversion_;
    const Level* outer_;
    const void* node_;
    const std::type_info* type_;
    std::uint64_t depth_;
  };

  [[noreturn]] void fail_at(const Step& step, const Error& error);

  std::unique_ptr<detail::Budget> own_budget_;
  detail::Budget& budget_;
  bool counts_memory_ = true;
  const Level* innermost_ = nullptr;
  std::uintptr_t outermost_frame_ = 0;
};

template <class T>
T Conversion::read(Value value) {  // NOLINT(misc-no-recursion): bounded by Limits::depth
  if constexpr (std::same_as<T, std::string>) {
    T text = value.as<T>();
    spend(text.size());
    return text;
  } else if constexpr (detail::Direct<T>) {
    return value.as<T>();
  } else {
    if constexpr (detail::Copyable<T>) {
      if (const T* native = value.find_native<T>()) return *native;
    }
    const Level level(*this, value, typeid(T));
    if constexpr (requires { Converter<T>::from(value, *this); }) {
      return Converter<T>::from(value, *this);
    } else {
      return Converter<T>::from(value);
    }
  }
}

/// `value.as<T>()` under other limits than the default ones.
template <class T>
[[nodiscard]] T convert(Value value, const Limits& limits) {
  return Conversion(value, limits).read<T>(value);
}

namespace detail {

template <class T>
struct IncludeBrineConvertHpp {
  static T convert(Value value) { return brine::convert<T>(value, {}); }
};

template <class T>
struct IncludeBrineConvertHppToMake {
  // NOLINTNEXTLINE(misc-no-recursion): follows the caller's own data
  static Value make(Builder& builder, const T& object) { return Converter<T>::make(builder, object); }
};

/// A type with no other converter is a native. `Conversion::read` has looked for it already, so this reports the miss.
template <class T>
struct StandardConverter {
  static_assert(std::is_class_v<T>, "brine has no Converter for this type; an enum needs BOOST_DESCRIBE_ENUM");
  static T from(Value value) { return value.native<T>(); }
};

}  // namespace detail
}  // namespace brine

#include <brine/detail/convert_chrono.hpp>
#include <brine/detail/convert_containers.hpp>
#include <brine/detail/convert_described.hpp>
#include <brine/detail/convert_scalars.hpp>
#include <brine/detail/convert_variant.hpp>
