#pragma once

#include <brine/value.hpp>

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tables/arrow/context.hpp"

namespace brine::tables::detail {

/// An object by its class and attributes, whichever of their ways pandas and Cython chose to save it.
class Instance {
 public:
  /// Nothing unless the value is an object whose class has a name. The cost is fixed.
  [[nodiscard]] static std::optional<Instance> of(Value value);
  /// As `of`; `what` says in the error what was expected.
  [[nodiscard]] static Instance expect(Value value, std::string_view what);

  [[nodiscard]] Object object() const noexcept { return object_; }
  [[nodiscard]] Global type() const noexcept { return type_; }
  [[nodiscard]] std::string_view name() const noexcept { return type_.name(); }
  [[nodiscard]] std::string full_name() const;
  [[nodiscard]] bool is_from(std::string_view package) const noexcept;
  /// Whether it is an index of pandas, or of a subclass.
  [[nodiscard]] bool is_index() const noexcept { return is_index_; }
  [[nodiscard]] std::optional<Value> state() const noexcept { return state_; }

  /// The first attribute that is there and is not None, since pandas renames them from time to time.
  [[nodiscard]] std::optional<Value> find(std::initializer_list<std::string_view> names) const;
  [[nodiscard]] Value get(std::initializer_list<std::string_view> names) const;
  [[nodiscard]] Value argument(std::size_t index) const;
  /// Nothing if it is absent or None.
  [[nodiscard]] std::optional<Value> find_argument(std::size_t index) const;

 private:
  Instance(Object object, Global type) noexcept : object_(object), type_(type), state_(object.state()) {}

  Object object_;
  Global type_;
  std::optional<Value> state_;
  bool is_index_ = false;
};

/// The items of a list or tuple.
[[nodiscard]] Items items_of(Value value, std::string_view what);
/// An int or a NumPy integer.
[[nodiscard]] std::int64_t integer_of(Value value, const Context& context);
/// An integer that is not negative.
[[nodiscard]] std::size_t count_of(Value value, std::string_view what, const Context& context);
[[nodiscard]] bool truth_of(std::optional<Value> value, const Context& context);
/// The bytes of a str, bytes or bytearray. Of a Python 2 `str`, those that the pickle holds.
[[nodiscard]] ByteSpan raw_bytes_of(Value value);
/// Text that Arrow can hold: surrogates and stray bytes become Python's escapes.
[[nodiscard]] std::string valid_text(std::string_view text, const Context& context);

}  // namespace brine::tables::detail
