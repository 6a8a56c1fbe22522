#pragma once

#include <brine/error.hpp>
#include <brine/handles.hpp>
#include <brine/limits.hpp>

#include <boost/variant2/variant.hpp>

#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <typeinfo>
#include <vector>

namespace brine {

/// The closed set of kinds, in the order of `Value::Variant`.
enum class Kind {
  none,
  boolean,
  integer,
  big_integer,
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
};

/// The kind as Python users know it: "None", "bool", "int", "float", "str"...
[[nodiscard]] std::string_view name_of(Kind kind) noexcept;

namespace detail {

using Variant = boost::variant2::variant<None, bool, std::int64_t, BigInt, double, Complex, Str, Bytes, ByteArray,
                                         Tuple, List, Dict, Set, FrozenSet, Global, Object, Persistent>;

template <class T>
concept Alternative = boost::mp11::mp_contains<Variant, T>::value;

template <class T>
concept Integer = std::integral<T> && !std::same_as<T, bool> && !std::same_as<T, char> && sizeof(T) <= 8;

template <class T>
concept Int64 = Integer<T> && std::numeric_limits<T>::digits < 64;

template <class T>
struct IncludeBrineConvertHpp;  // defined there; the name is the hint that a compiler error gives

}  // namespace detail

/// One Python value: a number held in place, or a handle into a `Document`. Pass it by value.
class Value {
 public:
  using Variant = detail::Variant;

  /// None. Numbers and handles convert implicitly; a `Builder` makes everything else.
  constexpr Value() noexcept = default;
  template <detail::Alternative T>
  constexpr Value(T alternative) noexcept : variant_(boost::variant2::in_place_type<T>, alternative) {}
  template <detail::Int64 T>
    requires(!detail::Alternative<T>)
  constexpr Value(T number) noexcept : Value(static_cast<std::int64_t>(number)) {}

  [[nodiscard]] Kind kind() const noexcept { return static_cast<Kind>(variant_.index()); }
  [[nodiscard]] bool is_none() const noexcept { return kind() == Kind::none; }
  /// Python's `is`. Numbers held in place are the same when their kind and bits are.
  [[nodiscard]] bool is(Value other) const noexcept;
  /// A key for maps of visited values: equal exactly for handles to one node, and null for a number held in place.
  [[nodiscard]] const void* identity() const noexcept;

  /// The alternative `T` if that is what this holds, with no conversion.
  template <detail::Alternative T>
  [[nodiscard]] std::optional<T> get_if() const noexcept {
    const T* held = boost::variant2::get_if<T>(&variant_);
    return held ? std::optional<T>(*held) : std::nullopt;
  }

  /// Calls `visitor` with the alternative that this holds.
  template <class Visitor>
  decltype(auto) visit(Visitor&& visitor) const {
    return boost::variant2::visit(std::forward<Visitor>(visitor), variant_);
  }

  /// A checked conversion: it gives the exact value, or throws and says what was there instead.
  /// Handles, `Items`, `Entries`, bool, integers, floats, `std::string`, `std::string_view` and `ByteSpan` work with
  /// this header alone. Containers, structs, typed views and natives need <brine/convert.hpp>.
  template <class T>
  [[nodiscard]] T as() const;

  /// Python's `value[key]` on a dict, list or tuple, or on an object that stands for one. An index may be negative.
  [[nodiscard]] Value operator[](Key key) const;
  /// As `[]`, but a missing key or index is no error. Subscripting a value of another kind still is.
  [[nodiscard]] std::optional<Value> find(Key key) const;
  /// The number of items or entries.
  [[nodiscard]] std::size_t size() const;

  /// An attribute of an object or OrderedDict, whether it was saved from `__dict__` or from `__slots__`.
  [[nodiscard]] Value attr(std::string_view name) const;
  /// As Python's `getattr` with a default: a miss is no error, whatever the kind of value.
  [[nodiscard]] std::optional<Value> find_attr(std::string_view name) const;
  /// All attributes in file order, each once. Empty for other kinds, and for a state that is not attributes.
  [[nodiscard]] std::vector<Entry> attrs() const;
  /// The state that the pickle gave an object, OrderedDict or persistent id with its last BUILD opcode. It is what
  /// `__getstate__` returned.
  [[nodiscard]] std::optional<Value> state() const noexcept;
  /// The states that it was given before that one, if BUILD ran on it more than once.
  [[nodiscard]] Items earlier_states() const noexcept;

  /// The bytes that the pickle holds for a Python 2 `str`, whether it was read as str or as bytes.
  [[nodiscard]] std::optional<ByteSpan> python2_bytes() const noexcept;

  /// The C++ object that a hook made for this object or persistent id. The document owns it.
  template <class T>
  [[nodiscard]] T& native() const {
    return *static_cast<T*>(require_native(typeid(T)));
  }
  template <class T>
  [[nodiscard]] T* find_native() const noexcept {
    return static_cast<T*>(find_native(typeid(T)));
  }
  /// The `Value` that a reconstructor returned for this object, or else this value. `[]`, `find`, `size` and
  /// conversions to anything but `Object` read through it.
  [[nodiscard]] Value resolved() const noexcept;

  /// Python's `==` against a number or a string.
  template <class Scalar>
    requires std::is_arithmetic_v<Scalar> || std::convertible_to<const Scalar&, std::string_view>
  [[nodiscard]] bool operator==(const Scalar& scalar) const;

 private:
  [[nodiscard]] Value of_kind(Kind wanted) const;
  [[nodiscard]] std::int64_t to_signed(std::int64_t min, std::int64_t max) const;
  [[nodiscard]] std::uint64_t to_unsigned() const;
  [[nodiscard]] double to_floating(double max) const;
  [[nodiscard]] std::string to_text() const;
  [[nodiscard]] ByteSpan to_bytes() const;
  [[nodiscard]] Items to_items() const;
  [[nodiscard]] Entries to_entries() const;
  [[nodiscard]] bool equals(Key scalar) const;
  [[nodiscard]] void* require_native(const std::type_info& type) const;
  [[nodiscard]] void* find_native(const std::type_info& type) const noexcept;

  Variant variant_;
};

struct Entry {
  Value key;
  Value value;
};

/// What a lookup takes: a C++ number or string, or a `Value` from any document. It borrows a string.
class Key {
 public:
  template <class T>
    requires std::convertible_to<T, Value>
  Key(T value) noexcept : value_(value) {}
  template <detail::Integer T>
    requires(!detail::Int64<T>)
  Key(T number) noexcept : value_(static_cast<std::int64_t>(number)), is_unsigned_(true) {}
  Key(char) = delete;  // it would be looked up as a number
  Key(float number) noexcept : value_(static_cast<double>(number)) {}
  Key(std::string_view text) noexcept : text_(text) {}
  Key(const std::string& text) noexcept : text_(text) {}
  Key(const char* text) noexcept : text_(text) {}

 private:
  Value value_;
  std::optional<std::string_view> text_;
  bool is_unsigned_ = false;
  friend detail::Access;
};

/// How an object comes to be.
enum class Via {
  call,    ///< `callee(*args)`: REDUCE.
  create,  ///< `callee.__new__(callee, *args, **kwargs)`: NEWOBJ and its older spellings.
};

/// How a pickle makes an object, in enough detail to write it back in the same way.
struct Recipe {
  Value callee;
  Via via;
  Tuple args;
  Entries kwargs;
  /// The base class, if the object was made by `copyreg._reconstructor`. For list or dict, the base's own content is
  /// the object's first `from_base` items or entries. For `object` it has none, and for any other base it is the one
  /// argument.
  std::optional<Value> base;
  std::size_t from_base;
  bool items_were_added;  ///< They came by ADDITEMS, not by APPENDS.
  bool is_old_style{};    ///< It was created by INST or OBJ, as an instance of a Python 2 class that has no `__new__`.
};

template <class T>
T Value::as() const {
  using Range = std::numeric_limits<std::conditional_t<std::is_arithmetic_v<T>, T, int>>;
  if constexpr (std::same_as<T, Value>) {
    return *this;
  } else if constexpr (detail::Int64<T>) {
    return static_cast<T>(to_signed(Range::min(), Range::max()));
  } else if constexpr (detail::Integer<T>) {
    return static_cast<T>(to_unsigned());
  } else if constexpr (std::same_as<T, float> || std::same_as<T, double>) {
    return static_cast<T>(to_floating(Range::max()));
  } else if constexpr (detail::Alternative<T>) {
    return *of_kind(static_cast<Kind>(boost::mp11::mp_find<Variant, T>::value)).template get_if<T>();
  } else if constexpr (std::same_as<T, std::string>) {
    return to_text();
  } else if constexpr (std::same_as<T, std::string_view>) {
    return as<Str>().view();
  } else if constexpr (std::same_as<T, ByteSpan>) {
    return to_bytes();
  } else if constexpr (std::same_as<T, Items>) {
    return to_items();
  } else if constexpr (std::same_as<T, Entries>) {
    return to_entries();
  } else {
    return detail::IncludeBrineConvertHpp<T>::convert(*this);
  }
}

template <class Scalar>
  requires std::is_arithmetic_v<Scalar> || std::convertible_to<const Scalar&, std::string_view>
bool Value::operator==(const Scalar& scalar) const {
  return equals(scalar);
}

}  // namespace brine
