#pragma once

// One column of a table. Include <brine/tables.hpp> rather than this header.

#include <brine/tables/type.hpp>
#include <brine/value.hpp>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace brine::tables {

namespace detail {
struct Access;
struct Array;
struct Contents;
}  // namespace detail

/// What `Column::get` gives. The views are valid for as long as the column lives.
template <class T>
concept CellType =
    brine::detail::Integer<T> || std::same_as<T, bool> || std::same_as<T, float> || std::same_as<T, double> ||
    std::same_as<T, std::string> || std::same_as<T, std::string_view> || std::same_as<T, ByteSpan>;

/// Cells of one type, any of which may be null. A row past the end is `ErrorCode::not_found`.
class Column {
 public:
  [[nodiscard]] const std::string& name() const& noexcept { return name_; }
  [[nodiscard]] std::string name() const&& { return name_; }
  [[nodiscard]] const Type& type() const noexcept;
  [[nodiscard]] bool is_index() const noexcept { return is_index_; }
  [[nodiscard]] std::size_t size() const noexcept;
  [[nodiscard]] std::size_t null_count() const noexcept;
  [[nodiscard]] bool is_null(std::size_t row) const;

  /// A cell, or nothing if it is null. Numbers are checked as by `Value::as`. A date, time, timestamp or duration is
  /// its count of units, and a dictionary's cell is its category. `std::string` also takes a decimal or any of the
  /// times, as CSV has them.
  template <CellType T>
  [[nodiscard]] std::optional<T> get(std::size_t row) const {
    if (is_null(row)) return std::nullopt;
    if constexpr (std::same_as<T, std::string>) {
      return text(row);
    } else if constexpr (std::same_as<T, std::string_view>) {
      return chars_of(bytes(row, TypeId::string));
    } else if constexpr (std::same_as<T, ByteSpan>) {
      return bytes(row, TypeId::binary);
    } else if constexpr (brine::detail::Integer<T> && !brine::detail::Int64<T>) {
      return unsigned_number(row);
    } else {
      return number(row).as<T>();
    }
  }
  template <CellType T>
  [[nodiscard]] std::vector<std::optional<T>> to_vector() const {
    std::vector<std::optional<T>> cells(size());
    for (std::size_t row = 0; row < cells.size(); ++row) cells[row] = get<T>(row);
    return cells;
  }

  /// The items in one cell of a list, a fixed list or a map. A null cell has none.
  [[nodiscard]] Column items(std::size_t row) const;
  /// One field of every record. Where the record is null, its cell means nothing.
  [[nodiscard]] Column field(std::string_view name) const;
  /// Of a dictionary: the categories in their order, and for each row the number of its category.
  [[nodiscard]] Column categories() const;
  [[nodiscard]] Column codes() const;

 private:
  Column() = default;
  [[nodiscard]] Column part(std::string name, std::shared_ptr<const detail::Array> array) const;
  [[nodiscard]] Value number(std::size_t row) const;
  [[nodiscard]] std::uint64_t unsigned_number(std::size_t row) const;
  [[nodiscard]] ByteSpan bytes(std::size_t row, TypeId wanted) const;
  [[nodiscard]] std::string text(std::size_t row) const;
  friend detail::Access;

  std::string name_;
  std::shared_ptr<const detail::Array> array_;
  Buffer owner_;  // of the document's bytes, which the array borrows
  bool is_index_ = false;
};

}  // namespace brine::tables
