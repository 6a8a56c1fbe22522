#pragma once

#include "text/contents.hpp"

#include <brine/python.hpp>
#include <brine/text.hpp>

namespace brine::text {

/// Values as Python's `repr` writes them.
class PythonNotation final : public Notation, private ArrayNotation {
 public:
  /// With no options, nothing is abridged.
  explicit PythonNotation(Meter& meter, const PrettyOptions* options = nullptr) noexcept
      : ArrayNotation(meter), options_(options) {}

  [[nodiscard]] Node expand(Value value, std::size_t depth) override;
  [[nodiscard]] std::string cycle(Value value, std::size_t levels) override;

 private:
  static constexpr std::size_t most_items = 20;
  static constexpr std::size_t most_fields = 100;

  [[nodiscard]] bool is_abridged() const noexcept { return options_ != nullptr && !options_->full; }
  [[nodiscard]] Group abridge(Group group, std::size_t most);
  [[nodiscard]] Group sequence(std::string open, Items items, std::string close);
  [[nodiscard]] Group mapping(std::string open, Entries entries, std::string close);
  [[nodiscard]] std::string str(std::string_view text);
  [[nodiscard]] std::string bytes(ByteSpan data);
  [[nodiscard]] Node object(Value value);
  [[nodiscard]] Node construction(Object object);
  [[nodiscard]] Parts state(Value value);

  // In python_notation_types.cpp:
  [[nodiscard]] Node standard(Object object, python::Type type);
  [[nodiscard]] Node counter(Entries counts);
  [[nodiscard]] Node typed_array(const python::Array& array);
  [[nodiscard]] Node numpy_array(Value value);
  [[nodiscard]] Node numpy_scalar(Value value);
  [[nodiscard]] Group row(Parts elements, const numpy::Array& array) override;
  [[nodiscard]] Group record(Parts fields, const numpy::Dtype& dtype) override;
  [[nodiscard]] Node plain(const numpy::Scalar& scalar) override;
  [[nodiscard]] Node raw(ByteSpan data) override { return bytes(data); }
  [[nodiscard]] Node masked() override { return "--"; }

  const PrettyOptions* options_;
  std::size_t depth_ = 0;
  std::size_t shown_ = 0;
};

/// The `repr` of one value after another, all held to one meter.
class Reprs {
 public:
  explicit Reprs(Meter& meter) : meter_(meter), notation_(meter), printer_(notation_, meter) {}

  std::string operator()(Value value, const Writer* writer = nullptr);

 private:
  Meter& meter_;
  PythonNotation notation_;
  Printer printer_;
};

/// `repr` for a message: a value too long for one is described instead.
[[nodiscard]] std::string brief_repr(Value value);

}  // namespace brine::text
