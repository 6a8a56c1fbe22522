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

/// Names of classes or functions: every one of `names` in every one of `modules`. Both are lists of words, with spaces
/// between them.
struct Spelling {
  std::string modules;
  std::string names;
};

/// Says how the objects of a class are read. Pass yours to `Registry::add_type`; most need only `spellings`, and `read`
/// or `build`. The functions run when an object is read, which may be long after the load and on any thread. If one
/// throws an `Error`, the object is opaque. A type with no role and no way to read only lets strict mode accept its
/// names.
struct KnownType {
  /// The classes or functions that make such objects, under their Python 3 names.
  std::vector<Spelling> spellings{};
  /// For brine's own use. It recognizes the subclasses of a base class, which may have any names. It is asked about
  /// every object of an unknown class, so it must be quick, and must not throw.
  std::function<bool(Object)> recognizes{};
  /// Whether strict mode allows the spellings.
  bool is_data = true;
  /// For brine's own use. For a function that calls its arguments, it says whether strict mode allows one call.
  std::function<bool(Object)> has_data_arguments{};

  /// The role, if all such objects have the same. With neither `read` nor `build`, the object is its own content.
  std::optional<Role> role{};
  /// Returns a part of the object as its content. It must take a small and fixed time.
  std::function<std::optional<Reading>(Object)> read{};
  /// Makes the content, if there is no `read` or that gives nothing. It runs once for each object. The builder accepts
  /// parts of the object without `import`. A `Buffer` that you give to the builder must not keep the document alive.
  std::function<std::optional<Reading>(Object, Builder&)> build{};
  /// For brine's own use. For an array or table, it makes what `elements_of` gives, as `build` does.
  std::function<Value(Value, Builder&)> elements{};
  /// For brine's own use. It says quickly whether an array has no dimensions, and so converts to a number.
  std::function<bool(Value)> is_scalar{};
  /// For brine's own use. The field of a record to give a caller who wants a string, such as an exception's message.
  std::string text_field{};
  /// For brine's own use. For a function that looks a class up, it gives the known type of that class, if there is one.
  /// Strict mode refuses a lookup for which there is none.
  std::function<const KnownType*(Object lookup)> instances{};
  /// For brine's own use. The reading of a name that is itself a value, such as `pandas.NA`.
  std::optional<Reading> constant{};

  /// For brine's own use. What `repr` and `pretty` print in place of the content. It may have several lines.
  std::function<std::string(Value, Conversion&, bool abridged)> repr{};
  /// For brine's own use. The name that they print for a record, if it is not that of the class that makes it.
  std::function<std::string(Object)> name{};
  /// For brine's own use. Any data about the type, such as which of several layouts it has.
  std::any tag{};
};

/// For brine's own use. The known type of a value's native, of its class, or of a global. The types in the registry of
/// the load take precedence over the built-in ones.
[[nodiscard]] const KnownType* known_type_of(Value value) noexcept;

/// For brine's own use. The `tag` of a value's known type, if it is a `Tag`.
template <class Tag>
[[nodiscard]] const Tag* tag_of(Value value) noexcept {
  const KnownType* type = value.kind() == Kind::object ? known_type_of(value) : nullptr;
  return type != nullptr ? std::any_cast<Tag>(&type->tag) : nullptr;
}

}  // namespace brine
