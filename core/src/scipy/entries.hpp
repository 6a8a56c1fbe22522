#pragma once

// The stored entries of each of SciPy's sparse formats.

#include <brine/internal/numpy.hpp>
#include <brine/scipy.hpp>

#include <array>
#include <functional>

namespace brine::detail {

struct SparseEntry {
  Dims index;                   ///< Inside the shape.
  std::size_t element = 0;      ///< Its number in the array "data",
  std::optional<Value> number;  ///< unless the format keeps Python's numbers.
};

class SparseEntries {
 public:
  using Visit = std::function<void(const SparseEntry&)>;

  SparseEntries(Value matrix, const Limits& limits, Account& work);

  [[nodiscard]] scipy::SparseFormat format() const noexcept { return format_; }
  [[nodiscard]] const numpy::Shape& shape() const noexcept { return shape_; }
  [[nodiscard]] bool holds_python_numbers() const noexcept;
  [[nodiscard]] numpy::Dtype dtype() const;
  [[nodiscard]] numpy::Array array(std::string_view name) const;

  /// Throws at the first index that is unsound.
  void for_each(const Visit& visit) const;

 private:
  [[nodiscard]] std::optional<Value> find(std::string_view name) const;
  [[nodiscard]] Value part(std::string_view name) const;
  [[nodiscard]] std::vector<std::int64_t> integers(Value array) const;
  void read_format();
  void read_shape();

  void compressed(const Visit& visit) const;
  void coordinates(const Visit& visit) const;
  void diagonals(const Visit& visit) const;
  void lists(const Visit& visit) const;
  void keys(const Visit& visit) const;

  Value matrix_;
  const Limits& limits_;
  Account& work_;
  scipy::SparseFormat format_{};
  numpy::Shape shape_;
};

/// In the order of `scipy::SparseFormat`.
inline constexpr std::array<std::string_view, 7> sparse_format_names{"csr", "csc", "coo", "bsr", "dia", "lil", "dok"};

}  // namespace brine::detail
