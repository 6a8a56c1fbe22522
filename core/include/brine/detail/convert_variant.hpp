#pragma once

// Part of <brine/convert.hpp>: std::variant.

#include <brine/detail/convert_containers.hpp>

#include <variant>

// NOLINTBEGIN(misc-no-recursion): reading is bounded by Limits::depth, and making follows the caller's own data
namespace brine::detail {

/// How a C++ type suits a value, judged by its kind alone, so that most alternatives are passed over with no exception.
enum class Fit { exact, possible, last_resort, none };

template <class T>
Fit fit_of(Value value) {
  const Kind kind = value.resolved().kind();
  const bool is_int = kind == Kind::integer || kind == Kind::big_integer;
  const auto fit = [&](bool exact, bool possible) {
    return exact ? Fit::exact : possible || kind == Kind::object ? Fit::possible : Fit::none;
  };
  if (value.find_native<T>() != nullptr) return Fit::exact;
  if constexpr (std::is_arithmetic_v<T> || Text<T> || std::same_as<T, Str>) {
    if (kind == Kind::object && is_spelled_out(value)) return Fit::last_resort;
  }
  if constexpr (std::same_as<T, std::monostate> || std::same_as<T, None>) {
    return kind == Kind::none ? Fit::exact : is_missing(value) ? Fit::last_resort : Fit::none;
  } else if constexpr (Integer<T>) {
    return fit(is_int, kind == Kind::boolean);
  } else if constexpr (std::floating_point<T>) {
    return fit(kind == Kind::floating, is_int || kind == Kind::boolean);
  } else if constexpr (std::same_as<T, std::string> || std::same_as<T, std::string_view>) {
    return fit(kind == Kind::str, false);
  } else if constexpr (Alternative<T>) {
    return fit(kind == static_cast<Kind>(boost::mp11::mp_find<Variant, T>::value), false);
  } else if constexpr (std::same_as<T, ByteSpan> || std::same_as<T, std::vector<std::byte>>) {
    return fit(kind == Kind::bytes || kind == Kind::bytearray, value.python2_bytes().has_value());
  } else if constexpr (Mapping<T>) {
    return fit(kind == Kind::dict, false);
  } else if constexpr (SetLike<T> || Sequence<T>) {
    const bool is_set = kind == Kind::set || kind == Kind::frozenset;
    const bool is_list = kind == Kind::list || kind == Kind::tuple;
    return fit(SetLike<T> ? is_set : is_list, is_set || is_list || kind == Kind::bytes || kind == Kind::bytearray);
  } else {
    return Fit::possible;
  }
}

/// The failures of a variant's alternatives.
class Attempts {
 public:
  /// Rethrows an error that another alternative could not avoid, such as a limit.
  void note(const Error& error, Account& work);
  [[noreturn]] void fail(Value value) const;

 private:
  std::optional<Error> deepest_;
};

template <>
struct StandardConverter<std::monostate> {
  static std::monostate from(Value value) {
    static_cast<void>(value.as<None>());
    return {};
  }
  static Value make(Builder&, std::monostate) { return {}; }
};

template <class... Alternatives>
struct StandardConverter<std::variant<Alternatives...>> {
  using T = std::variant<Alternatives...>;

  static T from(Value value, Conversion& conversion) {
    std::optional<T> result;
    Attempts attempts;
    const auto attempt = [&]<class One>(std::in_place_type_t<One> one, Fit fit) {
      if (fit_of<One>(value) != fit) return false;
      try {
        result.emplace(one, conversion.read<One>(value));
      } catch (const Error& error) {
        attempts.note(error, conversion.work());
      }
      return result.has_value();
    };
    for (const Fit fit : {Fit::exact, Fit::possible, Fit::last_resort}) {
      if ((attempt(std::in_place_type<Alternatives>, fit) || ...)) return std::move(*result);
    }
    attempts.fail(value);
  }
  static Value make(Builder& builder, const T& variant) {
    return std::visit([&](const auto& held) { return builder.make(held); }, variant);
  }
};

}  // namespace brine::detail
// NOLINTEND(misc-no-recursion)
