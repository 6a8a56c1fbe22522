#pragma once

// What objects and NumPy arrays hold, in the order in which every notation shows it.

#include "text/printer.hpp"

#include <brine/python.hpp>

#include <memory>

namespace brine::text {

/// An object's arguments. Below protocol 2 a namedtuple's come wrapped in one tuple; these are unwrapped.
[[nodiscard]] Items arguments_of(Object object);

/// The state of an object, OrderedDict or persistent id: attributes with names, or else the state as it is.
struct State {
  std::vector<Entry> attributes;
  std::optional<Value> other;
};
[[nodiscard]] State state_of(Value value, Meter& meter);

/// Parts labelled with their keys, which are strings.
[[nodiscard]] Parts named(std::vector<Entry> entries, std::function<std::string(std::string_view)> label);

[[nodiscard]] Parts parts_of(const python::Array& array, Meter& meter);

/// How a notation writes the inside of a NumPy array.
class ArrayNotation {
 public:
  explicit ArrayNotation(Meter& meter) noexcept : meter_(meter) {}

  /// Nested rows or, with no dimensions, the one element.
  [[nodiscard]] Node elements(const numpy::Array& array);
  [[nodiscard]] Node element(const numpy::Scalar& scalar);

 protected:
  ~ArrayNotation() = default;

  [[nodiscard]] virtual Group row(Parts elements, const numpy::Array& array) = 0;
  [[nodiscard]] virtual Group record(Parts fields, const numpy::Dtype& dtype) = 0;
  /// A bool, number, time or string. It may throw; the element is then shown by `raw`.
  [[nodiscard]] virtual Node plain(const numpy::Scalar& scalar) = 0;
  [[nodiscard]] virtual Node raw(ByteSpan bytes) = 0;
  [[nodiscard]] virtual Node masked() = 0;

  Meter& meter_;

 private:
  struct Block {
    std::shared_ptr<const numpy::Array> array;
    std::size_t dimension;
    std::size_t first;
    std::size_t size;
  };
  [[nodiscard]] Group rows(const Block& block);
};

}  // namespace brine::text
