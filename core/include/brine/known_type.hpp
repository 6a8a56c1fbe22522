#pragma once

#include <brine/builder.hpp>
#include <brine/reading.hpp>

#include <any>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace brine {

class Conversion;

/// Each of these modules with each of these names. Both are lists with spaces between the words.
struct Spelling {
  std::string modules;
  std::string names;
};

/// One row of the table of known types: how the objects of a class are read. `Registry::add_type` takes yours.
/// Its functions run when an object is read, which may be long after the load and on any thread. An `Error` that one
/// throws makes the object opaque. A row with no role and no way to read only makes its names known to strict mode.
struct KnownType {
  /// The classes or functions that make such objects, under their Python 3 names.
  std::vector<Spelling> spellings{};
  /// For a base class, whose subclasses have any names. It is asked about every object that has no row, so it must be
  /// quick, and must not throw.
  std::function<bool(Object)> recognises{};
  /// Whether strict mode allows the spellings.
  bool is_data = true;
  /// For a function that calls what it is given: whether strict mode allows one call, judged by its arguments.
  std::function<bool(Object)> has_data_arguments{};

  /// The role, if all such objects have the same. With neither `read` nor `build`, the object is its own content.
  std::optional<Role> role{};
  /// Picks the content from the object's parts, at a small and fixed cost.
  std::function<std::optional<Reading>(Object)> read{};
  /// Asked where `read` gives nothing, once for each object. Parts of the object need no `import` into this builder.
  /// A `Buffer` that is given to it must not keep the document alive.
  std::function<std::optional<Reading>(Object, Builder&)> build{};
  /// For an array or table: builds what `elements_of` gives, as `build` does.
  std::function<Value(Value, Builder&)> elements{};
  /// For an array: whether it has no dimensions, told at a small cost. It then serves as its one number.
  std::function<bool(Value)> is_scalar{};
  /// For a record: the field that serves where the caller wants a string, such as an exception's message.
  std::string text_field{};
  /// For a function that looks a class up: the row for the objects of that class, if it is known. Strict mode refuses
  /// a lookup for which there is none.
  std::function<const KnownType*(Object lookup)> instances{};
  /// For a name that is itself a value, such as `pandas.NA`.
  std::optional<Reading> constant{};

  /// What `repr` and `pretty` print, in place of the content. It may have several lines.
  std::function<std::string(Value, Conversion&, bool abridged)> repr{};
  /// What a record is called there, if not after the class that makes it.
  std::function<std::string(Object)> name{};
  /// Whatever the row's author wants to find again, such as which of several layouts the row is for.
  std::any tag{};
};

/// The row for a value's native, its class, or a global. The registry of the load goes before brine's own table.
[[nodiscard]] const KnownType* known_type_of(Value value) noexcept;

/// The tag of a value's row, if it has one of this type.
template <class Tag>
[[nodiscard]] const Tag* tag_of(Value value) noexcept {
  const KnownType* type = value.kind() == Kind::object ? known_type_of(value) : nullptr;
  return type != nullptr ? std::any_cast<Tag>(&type->tag) : nullptr;
}

}  // namespace brine
