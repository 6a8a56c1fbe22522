#pragma once

// What all views do first: check the class, and take its arguments.

#include <brine/internal/fail.hpp>
#include <brine/python.hpp>
#include <brine/value.hpp>

namespace brine::python {

/// An object of one standard type, whose arguments are about to be read.
class Payload {
 public:
  /// Throws `ErrorCode::wrong_type` for a value of another type, and checks the number of arguments.
  Payload(Value value, Type type, std::size_t least, std::size_t most);

  [[nodiscard]] Object object() const noexcept { return object_; }
  [[nodiscard]] std::size_t size() const noexcept { return object_.args().size(); }
  /// None past the last argument.
  [[nodiscard]] Value operator[](std::size_t index) const { return index < size() ? object_.args()[index] : Value(); }

  /// `part.as<T>()`; a part of another type is the payload's fault.
  template <class T>
  [[nodiscard]] T read(Value part) const {
    try {
      return part.as<T>();
    } catch (const Error& error) {
      if (error.code() != ErrorCode::wrong_type) throw;
      fail(error.message());
    }
  }
  template <class T>
  [[nodiscard]] T argument(std::size_t index) const {
    return read<T>((*this)[index]);
  }
  [[nodiscard]] Value attribute(std::string_view name, Conversion& conversion) const;

  /// Throws `ErrorCode::malformed`.
  [[noreturn]] void fail(std::string_view why) const;

 private:
  Object object_;
  Type type_;
};

/// `module.name(*args)`.
[[nodiscard]] inline Value make_call(Builder& builder, std::string_view module, std::string_view name,
                                     detail::Values args) {
  return builder.call(builder.global(module, name), args);
}

}  // namespace brine::python
