#pragma once

// The alternatives that a Value can hold. Include <brine/value.hpp> rather than this header.
// A handle is one pointer into its Document, and is valid for as long as that lives.

#include <brine/buffer.hpp>
#include <brine/detail/index_iterator.hpp>

#include <cstddef>
#include <optional>
#include <string_view>

namespace brine {

class Key;
class Value;
struct Entry;
struct Recipe;

namespace detail {

struct Access;

class Handle {
 protected:
  Handle() = default;
  const void* node_ = nullptr;
  friend Access;
};

}  // namespace detail

struct None {};

/// An integer outside the range of int64. <brine/big_int.hpp> converts it to Boost's `cpp_int`.
class BigInt : public detail::Handle {
 public:
  /// Two's complement, least significant byte first, as short as it can be.
  [[nodiscard]] ByteSpan bytes() const noexcept;
  [[nodiscard]] bool is_negative() const noexcept;

 private:
  BigInt() = default;
  friend detail::Access;
};

class Complex : public detail::Handle {
 public:
  [[nodiscard]] double real() const noexcept;
  [[nodiscard]] double imag() const noexcept;

 private:
  Complex() = default;
  friend detail::Access;
};

class Str : public detail::Handle {
 public:
  /// UTF-8, not terminated. Python allows surrogates in a str: each takes three bytes, and pairs are not merged.
  [[nodiscard]] std::string_view view() const noexcept;

 private:
  Str() = default;
  friend detail::Access;
};

class Bytes : public detail::Handle {
 public:
  [[nodiscard]] ByteSpan view() const noexcept;

 private:
  Bytes() = default;
  friend detail::Access;
};

class ByteArray : public detail::Handle {
 public:
  [[nodiscard]] ByteSpan view() const noexcept;

 private:
  ByteArray() = default;
  friend detail::Access;
};

/// Values in file order: the base of tuples, lists and sets. A default one is empty.
class Items : public detail::Handle {
 public:
  using iterator = detail::IndexIterator<Items, Value>;

  Items() = default;

  [[nodiscard]] std::size_t size() const noexcept;
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }
  /// Throws `ErrorCode::not_found` past the end.
  [[nodiscard]] Value operator[](std::size_t index) const;
  [[nodiscard]] iterator begin() const noexcept { return {*this, 0}; }
  [[nodiscard]] iterator end() const noexcept { return {*this, size()}; }

 private:
  [[nodiscard]] Value element(std::size_t index) const noexcept;
  friend iterator;
};

class Tuple : public Items {
  Tuple() = default;
  friend detail::Access;
};

class List : public Items {
  List() = default;
  friend detail::Access;
};

class Set : public Items {
 public:
  [[nodiscard]] bool contains(Key key) const;

 private:
  Set() = default;
  friend detail::Access;
};

class FrozenSet : public Items {
 public:
  [[nodiscard]] bool contains(Key key) const;

 private:
  FrozenSet() = default;
  friend detail::Access;
};

/// Keys with values, in file order: the base of dicts. A default one is empty.
class Entries : public detail::Handle {
 public:
  using iterator = detail::IndexIterator<Entries, Entry>;

  Entries() = default;

  [[nodiscard]] std::size_t size() const noexcept;
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }
  [[nodiscard]] iterator begin() const noexcept { return {*this, 0}; }
  [[nodiscard]] iterator end() const noexcept { return {*this, size()}; }
  [[nodiscard]] Items keys() const noexcept;

  /// Looks a key up with Python's equality: in O(1) for a dict; for an object's entries, by a scan from the last.
  [[nodiscard]] std::optional<Value> find(Key key) const;
  [[nodiscard]] bool contains(Key key) const;
  /// Throws `ErrorCode::not_found`, naming keys that are there.
  [[nodiscard]] Value operator[](Key key) const;

 private:
  [[nodiscard]] Entry element(std::size_t index) const noexcept;
  friend iterator;
};

class Dict : public Entries {
 public:
  /// Whether this is a `collections.OrderedDict`, which can also have attributes.
  [[nodiscard]] bool is_ordered() const noexcept;

 private:
  Dict() = default;
  friend detail::Access;
};

/// The name of a class or function, under its Python 3 name. Nothing is ever imported or called.
class Global : public detail::Handle {
 public:
  [[nodiscard]] std::string_view module() const noexcept;
  [[nodiscard]] std::string_view name() const noexcept;
  [[nodiscard]] bool is(std::string_view module, std::string_view name) const noexcept;

 private:
  Global() = default;
  friend detail::Access;
};

/// An instance of a class, or the result of a call. brine runs neither: this records what the object was made from, and
/// what was then put into it.
class Object : public detail::Handle {
 public:
  /// The class or function. `getattr(Outer, "Inner")` reads as `Outer.Inner` and `partial(cls.__new__, cls, ...)` as
  /// `cls`, here and in the arguments, so all protocols agree. Empty when the pickle computes it some other way.
  [[nodiscard]] std::optional<Global> type() const noexcept;
  [[nodiscard]] bool is_a(std::string_view module, std::string_view name) const noexcept;
  [[nodiscard]] Tuple args() const noexcept;
  [[nodiscard]] Entries kwargs() const noexcept;

  /// What was appended or added, as to a subclass of list or set.
  [[nodiscard]] Items items() const noexcept;
  /// What was assigned by key, as to a subclass of dict. Keys may repeat.
  [[nodiscard]] Entries entries() const noexcept;

  /// The calls that the pickle made on this object afterwards, and whose results it threw away, in order. Each is an
  /// `Object`. A `__reduce__` that returns six items causes one, `setter(object, state)`. cloudpickle and dill complete
  /// functions and classes in the same way.
  [[nodiscard]] Items calls() const noexcept;

  /// These work like the members of `Value` that have the same names.
  [[nodiscard]] std::optional<Value> state() const noexcept;
  [[nodiscard]] Value attr(std::string_view name) const;
  [[nodiscard]] std::optional<Value> find_attr(std::string_view name) const;

  /// How the pickle makes this object, exactly as it is written there.
  [[nodiscard]] Recipe recipe() const noexcept;

 private:
  Object() = default;
  friend detail::Access;
};

/// A reference to something outside the pickle.
class Persistent : public detail::Handle {
 public:
  [[nodiscard]] Value id() const noexcept;

 private:
  Persistent() = default;
  friend detail::Access;
};

}  // namespace brine
