#include "numpy/access.hpp"
#include "scipy/entries.hpp"

#include <brine/convert.hpp>
#include <brine/internal/entry_point.hpp>
#include <brine/internal/fail.hpp>
#include <brine/known_type.hpp>

#include <new>
#include <utility>

namespace brine {
namespace scipy {

using detail::Budget;
using detail::EntryPoint;
using detail::SparseEntries;
using detail::SparseEntry;

bool is_sparse(Value value) noexcept { return tag_of<SparseFormat>(value) != nullptr; }

Sparse::Sparse(Value matrix, const Limits& limits) {
  Budget budget = EntryPoint::budget_for(matrix, limits);
  read(matrix, limits, budget.work());
}

void Sparse::read(Value matrix, const Limits& limits, detail::Account& work) {
  const SparseEntries entries(matrix, limits, work);
  matrix_ = matrix;
  limits_ = limits;
  format_ = entries.format();
  shape_ = entries.shape();
  dtype_ = entries.dtype();
  entries.for_each([&](const SparseEntry& /*entry*/) { ++size_; });
}

numpy::Array Sparse::part(std::string_view name) const {
  Budget budget = EntryPoint::budget_for(matrix_, limits_);
  return SparseEntries(matrix_, limits_, budget.work()).array(name);
}

std::vector<std::vector<std::int64_t>> Sparse::coordinates() const {
  Budget budget = EntryPoint::budget_for(matrix_, limits_);
  budget.memory().spend(size_, shape_.size() * sizeof(std::int64_t));
  std::vector<std::vector<std::int64_t>> axes(shape_.size());
  for (std::vector<std::int64_t>& axis : axes) axis.reserve(size_);
  SparseEntries(matrix_, limits_, budget.work()).for_each([&](const SparseEntry& entry) {
    for (std::size_t axis = 0; axis < axes.size(); ++axis) axes[axis].push_back(entry.index[axis]);
  });
  return axes;
}

std::vector<std::size_t> Sparse::positions() const {
  Budget budget = EntryPoint::budget_for(matrix_, limits_);
  budget.memory().spend(size_, sizeof(std::size_t));
  std::vector<std::size_t> positions;
  positions.reserve(size_);
  SparseEntries(matrix_, limits_, budget.work()).for_each([&](const SparseEntry& entry) {
    std::size_t position = 0;
    for (std::size_t axis = 0; axis < shape_.size(); ++axis) position = position * shape_[axis] + entry.index[axis];
    positions.push_back(position);
  });
  return positions;
}

void Sparse::read_values(std::span<std::byte> output, DType target) const {
  Budget budget = EntryPoint::budget_for(matrix_, limits_);
  const SparseEntries entries(matrix_, limits_, budget.work());
  const std::size_t size = item_size(target);
  const auto next = [&] { return std::exchange(output, output.subspan(size)).first(size); };
  if (entries.holds_python_numbers()) {
    return entries.for_each(
        [&](const SparseEntry& entry) { detail::read_python_number(*entry.number, next(), target); });
  }
  const numpy::Array data = entries.array("data");
  if (format_ != SparseFormat::dia) return data.read_range(0, output, target);
  entries.for_each([&](const SparseEntry& entry) { data.read_range(entry.element, next(), target); });
}

std::size_t Sparse::dense_count(std::size_t item_size) const {
  std::uint64_t count = 1;
  for (const std::int64_t size : shape_) count = detail::add_saturating(0, count, size);
  const std::uint64_t bytes = detail::add_saturating(0, count, item_size);
  detail::check_limit(&Limits::dense_size, limits_, bytes, size_ * dtype_.item_size());
  if (bytes > PTRDIFF_MAX) throw std::bad_alloc();
  return count;
}

void Sparse::fail_overflow() {
  detail::fail(ErrorCode::out_of_range, "entries at one position add up to more than the type can hold");
}

}  // namespace scipy

scipy::Sparse Converter<scipy::Sparse>::from(Value value, Conversion& conversion) {
  scipy::Sparse matrix;
  matrix.read(value, conversion.limits(), conversion.work());
  return matrix;
}

}  // namespace brine
