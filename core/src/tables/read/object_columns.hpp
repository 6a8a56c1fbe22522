#pragma once

// Columns of Python objects.

#include <span>

#include "tables/arrow/lazy_array.hpp"

namespace brine::tables::detail {

/// Values that lie in a document, or in a vector. It borrows them.
class Cells {
 public:
  explicit Cells(Items items) noexcept : items_(items), count_(items.size()) {}
  Cells(Items items, std::size_t first, std::size_t count) noexcept : items_(items), first_(first), count_(count) {}
  explicit Cells(std::span<const Value> values) noexcept : values_(values.data()), count_(values.size()) {}

  [[nodiscard]] std::size_t size() const noexcept { return count_; }
  [[nodiscard]] Value operator[](std::size_t row) const {
    if (values_ != nullptr) return values_[row];
    return items_[first_ + row];
  }
  /// As `read_item_texts`.
  void read_texts(std::size_t row, std::span<std::string_view> texts) const noexcept;

 private:
  Items items_;
  const Value* values_ = nullptr;
  std::size_t first_ = 0;
  std::size_t count_;
};

/// The cells in the type that they have in common, or null if they have none.
[[nodiscard]] ArrayPtr read_alike(const Cells& cells, Context& context);
/// The same, or else as JSON text. Strings are made on request, so the values must outlive the result.
[[nodiscard]] LazyArray read_objects(const Cells& cells, Context& context);

void remark_on_surrogates(Context& context);

}  // namespace brine::tables::detail
