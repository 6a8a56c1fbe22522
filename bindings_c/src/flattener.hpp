#pragma once

#include "flat_block.hpp"

#include <brine/numpy.hpp>
#include <brine/python.hpp>
#include <brine/reading.hpp>

#include <initializer_list>

namespace brine::c {

/// Writes a graph in the flat form that brine.h describes.
///
/// A node's cell is complete as soon as room is set aside for its parts. Parts that can have parts of their own wait
/// on a list, so nothing recurses, and a cycle finds the cell that it returns to.
class Flattener {
 public:
  Flattener(Value root, const brine_flatten_options& options, std::span<std::byte> room, bool has_handles);

  void run();
  [[nodiscard]] brine_flat finish() noexcept { return block_.finish(); }
  [[nodiscard]] bool has_deferred() const noexcept { return has_deferred_; }

 private:
  /// What is still to be written from `offset` on.
  struct Task {
    std::size_t offset;
    boost::variant2::variant<Value, Items, Entries> content;
  };

  static brine_cell number(Value value) noexcept {
    const brine_value held = to_c(value);
    return {held.kind, 0, 0, held.as.handle};
  }
  static std::size_t slot(const brine_cell& parent, std::size_t index) noexcept {
    return parent.data + index * sizeof(brine_cell);
  }

  // flatten.cpp
  void put(std::size_t offset, Value value);
  void put_later(std::size_t offset, Value value);
  void put_leaf(std::size_t offset, Value value);
  bool put_again(std::size_t offset, Value value);
  void defer(Task task);

  brine_cell reserve(std::int32_t kind, std::size_t count, std::size_t spare = 0);
  brine_cell group(std::int32_t kind, std::initializer_list<brine_cell> parts);
  brine_cell string(std::int32_t kind, std::string_view bytes);
  /// A new cell for a value that has no compound parts. It is not shared, so the value may be a temporary one.
  brine_cell leaf(Value value);
  brine_cell compound(Value value);
  brine_cell sequence(std::int32_t kind, Items items);
  brine_cell mapping(Entries entries, std::size_t spare = 0);
  brine_cell attributes(Value owner);
  brine_cell record(Value value);

  // flatten_readings.cpp
  /// Fills the slots of an object's readings, and gives its flags.
  std::uint32_t put_readings(const brine_cell& cell, Value object);
  std::optional<Reading> try_reading_as(Value object, Role role);
  void put_time(std::size_t offset, const Reading& time);

  // flatten_views.cpp. An object that has no such form gives nothing.
  std::optional<brine_cell> view(Value object);
  brine_cell standard(python::Type type, Value object);
  brine_cell collection(python::Type type, Value object);
  brine_cell zone(const std::optional<python::TimeZone>& zone);
  std::optional<brine_cell> numpy_scalar(const numpy::Scalar& scalar);
  std::optional<brine_cell> numpy_array(const numpy::Array& array, Value object);
  [[nodiscard]] brine_cell dtype_cell(brine_dtype flat, const numpy::Dtype& dtype) const;
  brine_cell numpy_element(const numpy::Scalar& element);

  Value root_;
  bool has_views_;
  bool has_all_parts_;
  bool has_readings_;
  bool has_handles_;
  bool has_deferred_ = false;
  Conversion conversion_;
  FlatBlock block_;
  FirstCells first_cells_;
  std::vector<Task> tasks_;
};

}  // namespace brine::c
