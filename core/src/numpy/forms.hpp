#pragma once

// The calls and states by which pickles spell NumPy's objects. Reading one takes a fixed time, and copies nothing.

#include "numpy/extension_types.hpp"

#include <brine/internal/strided.hpp>
#include <brine/numpy.hpp>

namespace brine::detail {

/// The tag of each of NumPy's rows in the table of known types. The arrays come first.
enum class NumpyForm {
  reconstructed,  ///< `_reconstruct(type, ...)`, and then its state.
  masked,         ///< The same, with a longer state.
  from_buffer,    ///< `_frombuffer(data, dtype, shape, order)`, in protocol 5.
  dill_array,     ///< `f(_reconstruct, its arguments, state, attributes)`.
  jax_array,      ///< The same, but the last argument tells JAX how to promote types.
  scalar,
  dtype,
  string_dtype,
  plain_class,   ///< `ndarray` itself.
  own_subclass,  ///< One of NumPy's, whose attributes are mere bookkeeping.
};

/// Bytes, a bytearray, or a Python 2 str.
[[nodiscard]] ByteSpan numpy_bytes(Value data);
/// A str, or ASCII that Python 2 wrote.
[[nodiscard]] std::string_view numpy_text(Value text);
/// A bool or an integer.
[[nodiscard]] bool numpy_flag(Value flag);
/// A tuple of sizes, or a single size.
[[nodiscard]] numpy::Shape numpy_shape(Value shape, const Limits& limits);
/// The bytes of such an array; an overflow is an error.
[[nodiscard]] std::uint64_t numpy_byte_size(Dims shape, std::size_t item_size);

/// What a code such as "f4" or "U3" says.
struct TypeCode {
  char letter;
  std::size_t item_size;
  const ExtensionType* extension = nullptr;
};
[[nodiscard]] TypeCode parse_type_code(std::string_view code);
[[nodiscard]] inline TypeCode code_of_extension(const ExtensionType& type) noexcept {
  return {type.letter, type.item_size(), &type};
}
/// Whether the size of such a type is in the dtype's state.
[[nodiscard]] constexpr bool has_flexible_size(char letter) noexcept {
  return letter == 'S' || letter == 'U' || letter == 'V';
}

/// The type of ml_dtypes that the first argument of a dtype names, or null.
[[nodiscard]] const ExtensionType* extension_named_by(Value code) noexcept;
/// Whether dill's or JAX's maker of arrays, which calls the function that it is given, is given another than NumPy's.
[[nodiscard]] bool wraps_other_call(Value value) noexcept;

/// A dtype, with its parts still unread.
struct DtypeForm {
  TypeCode code{};
  std::optional<Global> unknown_type{};  ///< Some package's own class of elements. Only their size is known.
  bool big_endian = false;
  bool claims_objects = false;
  Value subarray{};
  Value names{};
  Value fields{};
  Value metadata{};
};
[[nodiscard]] DtypeForm dtype_form(Value dtype);

/// An array, with its parts still unread.
struct ArrayForm {
  Value shape{};
  Value dtype{};
  Value data{};
  bool fortran = false;
  Value axes{};  ///< If not None, the array is the transpose by these of the one described.
  std::optional<Value> mask{};
  std::optional<Global> subclass{};
};
[[nodiscard]] ArrayForm array_form(Value array);

/// The reverse of `array_form`. `data` is bytes, or a list of objects.
Value spell_array(Builder& builder, Value type, Value shape, Value dtype, bool fortran, Value data);
Value spell_scalar(Builder& builder, Value dtype, Value data);
Value spell_shape(Builder& builder, Dims shape);

}  // namespace brine::detail
