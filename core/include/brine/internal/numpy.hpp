#pragma once

// What the other parts of brine need of NumPy, beyond the public views.

#include <brine/detail/budget.hpp>
#include <brine/internal/strided.hpp>
#include <brine/load.hpp>
#include <brine/numpy.hpp>

namespace brine::detail {

/// The views, for a walk over many values. One large dtype may be shared by any number of arrays, so each reading of
/// it is charged to the walk's budget; so are elements that take no bytes.
[[nodiscard]] numpy::Array read_numpy_array(Value array, const Limits& limits, Account& work);
[[nodiscard]] numpy::Scalar read_numpy_scalar(Value scalar, const Limits& limits, Account& work);
[[nodiscard]] numpy::Dtype read_numpy_dtype(Value dtype, const Limits& limits, Account& work);

/// The dtype of an array that claims to hold numbers or bools, at a fixed cost. The rest of it is not checked.
[[nodiscard]] std::optional<DType> find_numeric_dtype(Value array) noexcept;
/// The elements of an array of dtype object or of records with objects, at a fixed cost, not checked against its shape.
[[nodiscard]] std::optional<Items> find_array_objects(Value array) noexcept;
/// The shape that an array claims, for one that cannot be read. Nothing if that is unsound too, or is permuted.
[[nodiscard]] std::optional<numpy::Shape> find_array_shape(Value array, const Limits& limits);

/// Whether a dtype is one of those of ml_dtypes.
[[nodiscard]] bool is_extension_dtype(const numpy::Dtype& dtype) noexcept;

/// A numeric array for `copy_elements`, with strides in bytes. It borrows from `array`.
/// It throws `ErrorCode::no_data` if a mask hides any element.
[[nodiscard]] Strided strided_of(const numpy::Array& array);

/// Whether input starts like a .npy file. Six bytes are enough.
[[nodiscard]] bool is_npy(ByteSpan start) noexcept;

/// Whether a class is one by which joblib stands in for an array: since 0.10, or before, with a file for each.
[[nodiscard]] bool is_joblib_wrapper(Global type) noexcept;
[[nodiscard]] bool is_old_joblib_wrapper(Global type) noexcept;
/// The array of an old wrapper, given the array in its `.npy` file, or the elements in its `.npy.z` file.
[[nodiscard]] Value old_joblib_array(Object wrapper, Value loaded, Builder& builder);
[[nodiscard]] Value old_joblib_array_of_bytes(Object wrapper, Value data, Builder& builder);

struct Npy {
  Value array;                     ///< An ordinary NumPy object, in the builder.
  std::uint64_t bytes_read;        ///< Where they end.
  std::optional<Document> pickle;  ///< For an array with objects: what `array` was imported from, with its globals.
};

struct NpyHeader {
  numpy::Dtype dtype;
  numpy::Shape shape;
  numpy::Order order;
  std::uint64_t size;  ///< The data starts there.
};

/// Reads the header at the start of a .npy file. If `start` does not hold all of it, that is `ErrorCode::truncated`.
[[nodiscard]] NpyHeader read_npy_header(ByteSpan start, Budget& budget);

/// Reads a .npy file of version 1, 2 or 3. The array shares `input`. `options` serve the pickle, if there is one.
[[nodiscard]] Npy read_npy(const Buffer& input, Builder& builder, const LoadOptions& options, Budget& budget);

}  // namespace brine::detail
