#pragma once

#include "numpy/forms.hpp"

#include <brine/internal/numpy.hpp>

namespace brine::detail {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// Dtypes nest no deeper than this, whatever the limits are, so that the few functions over them may recurse.
inline constexpr std::size_t max_dtype_depth = 32;

struct NumpyDtype {
  numpy::Kind kind = numpy::Kind::opaque;
  char letter = 'V';
  std::size_t item_size = 0;
  std::optional<DType> numeric{};
  const ExtensionType* extension = nullptr;
  bool big_endian = false;
  bool has_objects = false;
  numpy::TimeUnit time_unit{"generic", 1};
  std::vector<numpy::Field> fields{};
  std::optional<numpy::Dtype> base{};
  numpy::Shape shape{};

  std::size_t depth = 1;
  /// The plain values in one element. A mask has a byte for each; a field's start at its `mask_offsets`.
  std::uint64_t values = 1;
  std::vector<std::uint64_t> mask_offsets{};
  // Parts can be shared, so a short pickle can make these two huge. They saturate.
  std::uint64_t empty_values = 0;  ///< The parts of one element that take no bytes.
  std::uint64_t work = 0;          ///< What it costs to spell the dtype out in full.
};

/// The private side of the views.
struct NumpyAccess {
  static const NumpyDtype& node(const numpy::Dtype& dtype) noexcept { return *dtype.node_; }
  static numpy::Dtype wrap(NumpyDtype node);

  /// Checks the data against the shape and the dtype.
  static numpy::Array array(const ArrayForm& form, numpy::Dtype dtype, const Limits& limits);
  static numpy::Scalar scalar(numpy::Dtype dtype, ByteSpan bytes, std::optional<Value> object = {});
  static ByteSpan stored_bytes(const numpy::Scalar& scalar) noexcept { return scalar.bytes_; }
  static bool is_partly_masked(const numpy::Scalar& scalar) noexcept {
    return chars_of(scalar.mask_).find_first_not_of('\0') != std::string_view::npos;
  }
};

/// Throws if a dtype is to be nested this deep.
void check_dtype_depth(std::size_t depth);

/// A dtype with no parts.
[[nodiscard]] numpy::Dtype plain_dtype(TypeCode code, bool big_endian, numpy::TimeUnit unit = {"generic", 1});
[[nodiscard]] std::optional<DType> numeric_dtype(TypeCode code) noexcept;
/// The dtype of the stored numbers, counting a datetime or timedelta as int64. It throws if there are none.
[[nodiscard]] DType number_dtype(const numpy::Dtype& dtype);
/// The code without a byte order or time unit: "f4", "U3".
[[nodiscard]] std::string type_code_text(const numpy::Dtype& dtype);
/// "[ns]", or nothing.
[[nodiscard]] std::string time_unit_suffix(const numpy::Dtype& dtype);
[[nodiscard]] char byte_order_of(const numpy::Dtype& dtype) noexcept;
[[nodiscard]] std::size_t field_index(const numpy::Dtype& dtype, std::string_view name);
/// The format of a type of ml_dtypes that no tensor has, or null.
[[nodiscard]] const NarrowFormat* narrow_format_of(const numpy::Dtype& dtype) noexcept;
/// `convert_elements` for such a type.
void convert_narrow(const NarrowFormat& format, ByteSpan codes, std::span<std::byte> output, DType target);
/// A bool, int, float, complex or NumPy scalar, as one element of `target`.
void read_python_number(Value number, std::span<std::byte> output, DType target);
void require_nothing_masked(const numpy::Array& array);
/// Passes on the elements of an array without objects, as they are stored but in row-major order.
void stream_stored_elements(const numpy::Array& array, const Writer& output);
/// A field of a record that was saved as a tuple.
[[nodiscard]] Value listed_field(Value record, std::size_t index);

}  // namespace brine::detail
