#pragma once

// Views of NumPy's arrays, scalars and dtypes, and the means to make them. Like a handle, a view that was read from a
// document is valid for as long as that lives.

#include <brine/builder.hpp>
#include <brine/dtype.hpp>

#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <vector>

namespace brine {

namespace detail {
struct NumpyAccess;
struct NumpyDtype;
}  // namespace detail

namespace numpy {

using Shape = std::vector<std::int64_t>;

/// These look only at the value's class. Whether its content is well formed shows when you make a view of it.
[[nodiscard]] bool is_array(Value value) noexcept;
[[nodiscard]] bool is_scalar(Value value) noexcept;
[[nodiscard]] bool is_dtype(Value value) noexcept;

/// What the subclass of an array saved besides the elements, such as a unit: most often one dict of attributes. It is
/// empty for NumPy's own classes, and for any other value.
[[nodiscard]] std::vector<Value> own_state(Value array);

enum class Kind {
  boolean,
  signed_integer,
  unsigned_integer,
  floating,
  complex,
  bytes,      ///< `S`: bytes of a fixed width, padded with zeros.
  unicode,    ///< `U`: UTF-32 of a fixed width, padded with zeros.
  string,     ///< `StringDType`: Python strings, or the dtype's marker for a missing one.
  datetime,   ///< A count of time units since 1970.
  timedelta,  ///< A count of time units.
  object,
  record,    ///< A structured dtype.
  subarray,  ///< A field that is itself an array.
  opaque,    ///< `V`: bytes with no meaning.
};

/// The count of a datetime64 or timedelta64 that is "not a time".
inline constexpr std::int64_t nat = INT64_MIN;

struct TimeUnit {
  std::string_view name;  ///< "Y", "M", "W", "D", "h", "m", "s", "ms", "us", "ns", "ps", "fs", "as" or "generic".
  std::int64_t multiple;  ///< The 25 of `datetime64[25s]`.
};

struct Field;

class Dtype {
 public:
  explicit Dtype(Value dtype, const Limits& limits = {});
  /// A dtype that NumPy lacks, such as bfloat16, is `ErrorCode::unsupported`.
  Dtype(DType dtype);
  /// From NumPy's `dtype.str`, such as "<f4", "U8", "M8[ns]" or "O"; or the name of a type of ml_dtypes, such as
  /// "bfloat16". An array that is made with one of those needs that package to load.
  [[nodiscard]] static Dtype parse(std::string_view code);
  [[nodiscard]] static Dtype record(std::vector<Field> fields, std::size_t item_size);
  [[nodiscard]] static Dtype subarray(Dtype base, Shape shape);

  [[nodiscard]] Kind kind() const noexcept;
  /// The `DType` of a tensor with the same elements, if there is one. Long doubles have none, because their format
  /// depends on the machine that wrote them. The types of ml_dtypes that PyTorch lacks, such as int4, have none either:
  /// they can be read with conversion, but not in place.
  [[nodiscard]] std::optional<DType> numeric() const noexcept;
  [[nodiscard]] std::size_t item_size() const noexcept;
  [[nodiscard]] bool is_big_endian() const noexcept;
  /// Whether elements are saved as Python values and not as bytes: objects, strings, and records with objects.
  [[nodiscard]] bool has_objects() const noexcept;
  /// As NumPy's `str(dtype)`: "float32", ">i4", "<U3", "datetime64[ns]", "[('x', '<f8')]".
  [[nodiscard]] std::string name() const;

  /// Of a record; otherwise empty.
  [[nodiscard]] std::span<const Field> fields() const noexcept;
  /// Of a subarray; otherwise this dtype and no dimensions.
  [[nodiscard]] const Dtype& base() const noexcept;
  [[nodiscard]] std::span<const std::int64_t> shape() const noexcept;
  /// Of a datetime or timedelta; otherwise "generic".
  [[nodiscard]] TimeUnit time_unit() const noexcept;

 private:
  explicit Dtype(std::shared_ptr<const detail::NumpyDtype> node) noexcept : node_(std::move(node)) {}
  friend detail::NumpyAccess;

  std::shared_ptr<const detail::NumpyDtype> node_;
};

struct Field {
  std::string name;
  Dtype dtype;
  std::size_t offset;  ///< In bytes, from the start of the record.
  std::optional<std::string> title{};
};

class Array;

/// A NumPy scalar, or one element of an array.
class Scalar {
 public:
  explicit Scalar(Value scalar, const Limits& limits = {});

  [[nodiscard]] const Dtype& dtype() const& noexcept { return dtype_; }
  [[nodiscard]] Dtype dtype() const&& noexcept { return dtype_; }
  /// Whether a masked array hides this element, or all fields of this record. `as` and `text` then throw.
  [[nodiscard]] bool is_masked() const noexcept;
  /// The Python value, where the array's dtype `has_objects`. For a record that is a tuple.
  [[nodiscard]] std::optional<Value> object() const noexcept { return object_; }
  /// For any other dtype, the bytes as they are stored, without the padding of `Kind::bytes`.
  [[nodiscard]] ByteSpan bytes() const noexcept;

  /// A number, converted as by `Array::read_range`; the count of a datetime or timedelta; or, as `std::string`, bytes
  /// or text in UTF-8.
  template <class T>
    requires Element<T> || std::same_as<T, std::string>
  [[nodiscard]] T as() const {
    if constexpr (Element<T>) {
      T number{};
      read(std::as_writable_bytes(std::span(&number, 1)), dtype_of<T>);
      return number;
    } else {
      return string();
    }
  }
  /// A bool, number, datetime or timedelta as NumPy's `str` gives it: "True", "0.1" for the float32 nearest to that,
  /// "(1+2j)", "2024-02-29T12:00", "5 seconds", "NaT".
  [[nodiscard]] std::string text() const;

  /// A field of a record.
  [[nodiscard]] Scalar field(std::string_view name) const;
  [[nodiscard]] Scalar field(std::size_t index) const;
  /// The elements of a subarray.
  [[nodiscard]] Array subarray() const;

 private:
  explicit Scalar(Dtype dtype) noexcept : dtype_(std::move(dtype)) {}
  void read(std::span<std::byte> output, DType target) const;
  [[nodiscard]] std::string string() const;
  friend Array;
  friend detail::NumpyAccess;

  Dtype dtype_;
  ByteSpan bytes_;
  ByteSpan mask_;
  std::optional<Value> object_;
};

/// An `ndarray`, an instance of a subclass, or a JAX array. Elements are numbered in row-major order, however they are
/// stored.
class Array {
 public:
  /// Checks the shape against the data, and copies none of it.
  explicit Array(Value array, const Limits& limits = {});

  [[nodiscard]] const Dtype& dtype() const& noexcept { return dtype_; }
  [[nodiscard]] Dtype dtype() const&& noexcept { return dtype_; }
  [[nodiscard]] const Shape& shape() const& noexcept { return shape_; }
  [[nodiscard]] Shape shape() const&& { return shape_; }
  [[nodiscard]] std::size_t element_count() const noexcept { return size_; }
  /// The class, if it is not plain `ndarray`: `numpy.matrix`, `numpy.ma.MaskedArray` and so on.
  [[nodiscard]] std::optional<Global> subclass() const noexcept { return subclass_; }

  /// The stored bytes from the first element on, and the steps through them in bytes. Both are empty where the
  /// elements are Python values.
  [[nodiscard]] ByteSpan stored_bytes() const noexcept { return data_.bytes; }
  [[nodiscard]] const Shape& strides() const& noexcept { return data_.strides; }
  [[nodiscard]] Shape strides() const&& { return data_.strides; }

  [[nodiscard]] Scalar operator[](std::size_t index) const;
  /// The element at one index for each dimension.
  [[nodiscard]] Scalar at(const Shape& indices) const;
  /// One field of every record, without a copy. The dimensions of a subarray are appended to the shape.
  [[nodiscard]] Array field(std::string_view name) const;
  /// The elements of an array whose dtype `has_objects`.
  [[nodiscard]] Items objects() const;

  /// The elements in place, or an error that says why they cannot be used so. `T` must match the dtype.
  template <Element T>
  [[nodiscard]] std::span<const T> view() const {
    return {reinterpret_cast<const T*>(view(dtype_of<T>).data()), size_};
  }
  /// Fills `output` with the elements from number `first` on, as `target`. A datetime or timedelta is its count.
  void read_range(std::size_t first, std::span<std::byte> output, DType target, unsigned threads = 1) const;
  /// All elements, as `Scalar::as` gives them.
  template <class T>
    requires Element<T> || std::same_as<T, std::string>
  [[nodiscard]] std::vector<T> to_vector() const {
    std::vector<T> elements(size_);
    if constexpr (Element<T> && !std::same_as<T, bool>) {
      read_range(0, std::as_writable_bytes(std::span(elements)), dtype_of<T>);
    } else {
      for (std::size_t i = 0; i < size_; ++i) elements[i] = (*this)[i].as<T>();
    }
    return elements;
  }

  /// Of a masked array: true where an element is hidden. For records it has one more dimension, over their values.
  /// If anything is hidden, `view`, `read_range`, `to_vector` and `objects` throw `ErrorCode::no_data`.
  [[nodiscard]] std::optional<Array> mask() const;
  /// This array without its mask, as NumPy's `.data`.
  [[nodiscard]] Array unmasked() const;

 private:
  struct Plane {
    ByteSpan bytes;
    Shape strides;
  };

  explicit Array(Dtype dtype) noexcept : dtype_(std::move(dtype)) {}
  [[nodiscard]] ByteSpan view(DType target) const;
  friend Scalar;
  friend detail::NumpyAccess;

  Dtype dtype_;
  Shape shape_;
  std::size_t size_ = 0;
  Plane data_;
  std::optional<Plane> mask_;
  std::optional<Items> objects_;
  std::vector<std::size_t> field_path_;  // from each of `objects_` to the element, through nested tuples
  std::optional<Global> subclass_;
};

enum class Order { c, fortran };

/// What these make loads in NumPy 1.x and 2.x, under every protocol.
Value make_dtype(Builder& builder, const Dtype& dtype);
/// An array over `data`, which is shared and not copied.
Value make_array(Builder& builder, const Dtype& dtype, const Shape& shape, Buffer data, Order order = Order::c);
/// An array of dtype object, from its elements in row-major order.
Value make_object_array(Builder& builder, const Shape& shape, detail::Values elements);
/// An array of dtype `U`, as wide as the longest of these UTF-8 strings.
Value make_string_array(Builder& builder, const Shape& shape, std::span<const std::string> elements);
Value make_scalar(Builder& builder, const Dtype& dtype, ByteSpan data);

/// A copy of C++ numbers in row-major order; by default with one dimension.
template <std::ranges::contiguous_range Range>
  requires Element<std::ranges::range_value_t<Range>>
Value make_array(Builder& builder, const Range& elements, const std::optional<Shape>& shape = {}) {
  const std::span numbers(elements);
  return make_array(builder, dtype_of<std::ranges::range_value_t<Range>>,
                    shape.value_or(Shape{static_cast<std::int64_t>(numbers.size())}),
                    Buffer::copy(std::as_bytes(numbers)));
}

template <Element T>
Value make_scalar(Builder& builder, T number) {
  return make_scalar(builder, dtype_of<T>, std::as_bytes(std::span(&number, 1)));
}

}  // namespace numpy

// With <brine/convert.hpp>, these give `value.as<numpy::Array>()` and `builder.make(array)`. The latter copies plain
// elements into an `ndarray`; an array with objects, a mask or a class of its own needs `Builder::import`.

class Conversion;
template <class T>
struct Converter;

template <>
struct Converter<numpy::Array> {
  static numpy::Array from(Value value, Conversion& conversion);
  static Value make(Builder& builder, const numpy::Array& array);
};

template <>
struct Converter<numpy::Scalar> {
  static numpy::Scalar from(Value value, Conversion& conversion);
  static Value make(Builder& builder, const numpy::Scalar& scalar);
};

template <>
struct Converter<numpy::Dtype> {
  static numpy::Dtype from(Value value, Conversion& conversion);
  static Value make(Builder& builder, const numpy::Dtype& dtype);
};

}  // namespace brine
