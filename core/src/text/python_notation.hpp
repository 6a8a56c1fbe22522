#pragma once

#include "text/contents.hpp"

#include <brine/python.hpp>
#include <brine/text.hpp>

namespace brine::text {

/// How objects outside the standard library and NumPy are written. Keys stay as they were saved where they name
/// something, since a name must not change when a type becomes known.
enum class Objects { as_read, as_saved };

/// Values as Python's `repr` writes them.
class PythonNotation final : public Notation, private ArrayNotation {
 public:
  /// With no options, nothing is abridged.
  PythonNotation(Meter& meter, Objects objects, const PrettyOptions* options = nullptr) noexcept
      : ArrayNotation(meter), objects_(objects), options_(options) {}

  [[nodiscard]] Node expand(Value value, std::size_t depth) override;
  [[nodiscard]] std::string cycle(Value value, std::size_t levels) override;

 private:
  static constexpr std::size_t most_items = 20;
  static constexpr std::size_t most_fields = 100;

  [[nodiscard]] bool is_abridged() const noexcept { return options_ != nullptr && !options_->full; }
  [[nodiscard]] Group abridge(Group group, std::size_t most);
  [[nodiscard]] Group sequence(std::string open, Items items, std::string close);
  [[nodiscard]] Group mapping(std::string open, Entries entries, std::string close);
  [[nodiscard]] Node str(std::string_view text, std::string open = "", std::string close = "");
  [[nodiscard]] Node bytes(ByteSpan data, std::string open = "", std::string close = "");
  [[nodiscard]] Node object(Value value);
  [[nodiscard]] Node construction(Object object);
  [[nodiscard]] std::optional<Node> known(Value object);
  [[nodiscard]] Node lines_of(std::string_view text);
  [[nodiscard]] Fragments state(Value value, const detail::Runs& runs);
  [[nodiscard]] std::string keyword(std::string_view name);

  // In python_notation_types.cpp:
  [[nodiscard]] Node standard(Object object, python::Type type);
  [[nodiscard]] Node counter(Entries counts);
  [[nodiscard]] Node typed_array(const python::Array& array);
  [[nodiscard]] Node numpy_array(Value value);
  [[nodiscard]] Node numpy_scalar(Value value);
  [[nodiscard]] Group row(Fragments elements, const numpy::Array& array) override;
  [[nodiscard]] Group record(Fragments fields, const numpy::Dtype& dtype) override;
  [[nodiscard]] Node plain(const numpy::Scalar& scalar) override;
  [[nodiscard]] Node raw(ByteSpan data) override { return bytes(data); }
  [[nodiscard]] Node masked() override { return "--"; }

  Objects objects_;
  const PrettyOptions* options_;
  std::size_t depth_ = 0;
  std::size_t shown_ = 0;
};

/// The `repr` of one value after another, all held to one meter.
class Reprs {
 public:
  Reprs(Meter& meter, Objects objects) : meter_(meter), notation_(meter, objects), printer_(notation_, meter) {}

  std::string operator()(Value value, const Writer* writer = nullptr);

 private:
  Meter& meter_;
  PythonNotation notation_;
  Printer printer_;
};

}  // namespace brine::text
