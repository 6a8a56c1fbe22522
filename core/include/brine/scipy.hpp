#pragma once

// A view of SciPy's sparse matrices and arrays. Like a handle, it is valid for as long as its document lives.

#include <brine/detail/compiler.hpp>
#include <brine/numpy.hpp>

#include <memory>
#include <vector>

namespace brine {

namespace detail {
class Account;
}

namespace scipy {

enum class SparseFormat { csr, csc, coo, bsr, dia, lil, dok };

/// Whether a value is a sparse matrix or array, judged by its class alone.
[[nodiscard]] bool is_sparse(Value value) noexcept;

class Sparse {
 public:
  /// From a pickled matrix, or from the dict that `load_file` gives for a file of `scipy.sparse.save_npz`.
  /// Every index is checked.
  explicit Sparse(Value matrix, const Limits& limits = {});

  [[nodiscard]] SparseFormat format() const noexcept { return format_; }
  [[nodiscard]] const numpy::Shape& shape() const& noexcept { return shape_; }
  [[nodiscard]] numpy::Shape shape() const&& { return shape_; }
  [[nodiscard]] numpy::Dtype dtype() const noexcept { return dtype_; }
  /// The number of stored entries, as SciPy's `nnz`. Some may be zero, and several may have one position.
  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  /// For each dimension, the index of every entry, whatever the format.
  [[nodiscard]] std::vector<std::vector<std::int64_t>> coordinates() const;
  /// The value of every entry, in the same order, converted as by `numpy::Array::read_range`.
  template <Element T>
  [[nodiscard]] std::vector<T> values() const {
    const auto held = std::make_unique<T[]>(size_);
    read_values(std::as_writable_bytes(std::span(held.get(), size_)), dtype_of<T>);
    return {held.get(), held.get() + size_};
  }
  /// All elements in row-major order, as SciPy's `toarray`: entries at one position add up. It counts against
  /// `Limits::dense_size`.
  template <class T>
    requires Element<T> && requires(T a) { a + a; }
  [[nodiscard]] std::vector<T> to_dense() const {
    std::vector<T> dense(dense_count(sizeof(T)));
    const std::vector<T> stored = values<T>();
    for (std::size_t entry = 0; const std::size_t position : positions()) {
      dense[position] = sum<T>(dense[position], stored[entry++]);
    }
    return dense;
  }

  /// One of the arrays that the format is made of, under SciPy's name and without a copy: "data", "indices", "indptr"
  /// or "offsets".
  [[nodiscard]] numpy::Array part(std::string_view name) const;

 private:
  friend struct Converter<Sparse>;

  Sparse() = default;
  void read(Value matrix, const Limits& limits, detail::Account& work);
  void read_values(std::span<std::byte> output, DType target) const;
  [[nodiscard]] std::size_t dense_count(std::size_t item_size) const;
  [[nodiscard]] std::vector<std::size_t> positions() const;
  [[noreturn]] static void fail_overflow();

  template <class T>
  static T sum(T a, T b) {
    if constexpr (std::same_as<T, bool>) {
      return a || b;
    } else if constexpr (std::integral<T>) {
      if (detail::add_overflows(a, b, a)) fail_overflow();
      return a;
    } else {
      return a + b;
    }
  }

  Value matrix_;
  Limits limits_;
  SparseFormat format_{};
  numpy::Shape shape_;
  numpy::Dtype dtype_ = DType::float64;
  std::size_t size_ = 0;
};

}  // namespace scipy

/// With <brine/convert.hpp>, this gives `value.as<scipy::Sparse>()`.
template <>
struct Converter<scipy::Sparse> {
  static scipy::Sparse from(Value value, Conversion& conversion);
};

}  // namespace brine
