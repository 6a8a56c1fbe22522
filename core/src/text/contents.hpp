#pragma once

// What objects and NumPy arrays hold, in the order in which every notation shows it.

#include "text/printer.hpp"

#include <brine/internal/saved_form.hpp>
#include <brine/internal/walk.hpp>
#include <brine/python.hpp>

#include <memory>

namespace brine::text {

using detail::arguments_of;

/// The state of an object, OrderedDict or persistent id: its attributes if they all have names that `is_fit`, or else
/// the state as it is, under `other_label`.
[[nodiscard]] Fragments state_of(Value value, const detail::Runs& runs, Meter& meter, bool (*is_fit)(Value name),
                                 std::function<std::string(std::string_view)> label, std::string other_label);

[[nodiscard]] Fragments parts_of(const python::Array& array, Meter& meter);

/// How a notation writes the inside of a NumPy array.
class ArrayNotation {
 public:
  explicit ArrayNotation(Meter& meter) noexcept : meter_(meter) {}

  /// Nested rows or, with no dimensions, the one element.
  [[nodiscard]] Node elements(const numpy::Array& array);
  [[nodiscard]] Node element(const numpy::Scalar& scalar);

 protected:
  ~ArrayNotation() = default;

  [[nodiscard]] virtual Group row(Fragments elements, const numpy::Array& array) = 0;
  /// A `Fragments::shortcut` through `count` elements from number `first` on, none of them masked.
  [[nodiscard]] virtual std::size_t append_elements(const numpy::Array& /*array*/, std::size_t /*first*/,
                                                    std::size_t /*count*/, std::string_view /*separator*/,
                                                    std::string& /*text*/) {
    return 0;
  }
  [[nodiscard]] virtual Group record(Fragments fields, const numpy::Dtype& dtype) = 0;
  /// A bool, number, time or string. It may throw; the element is then shown by `raw`.
  [[nodiscard]] virtual Node plain(const numpy::Scalar& scalar) = 0;
  [[nodiscard]] virtual Node raw(ByteSpan bytes) = 0;
  [[nodiscard]] virtual Node masked() = 0;

  Meter& meter_;

 private:
  struct Block {
    std::shared_ptr<const numpy::Array> array;
    bool has_mask;
    std::size_t dimension;
    std::size_t first;
    std::size_t size;
  };
  [[nodiscard]] Group rows(const Block& block);
};

}  // namespace brine::text
