#pragma once

#include <brine/value.hpp>

#include "tables/arrow/context.hpp"
#include "tables/arrow/types.hpp"
#include "tables/read/instance.hpp"

namespace brine::tables::detail {

/// Layouts that are read into the plain one, which every consumer knows.
enum class Encoding { plain, views, run_ends, sparse_union, dense_union };

struct DeclaredType {
  TypePtr type;
  Encoding encoding = Encoding::plain;
  /// Of a union, which is read as a record: the code of each field. They all differ.
  std::vector<std::uint8_t> type_codes{};
};

/// A `pyarrow.DataType`.
[[nodiscard]] DeclaredType read_pyarrow_type(Value type, Context& context);
/// A `pyarrow.Field`, or a type, which then gets this name.
[[nodiscard]] Field read_pyarrow_field(Value field, std::string_view name, Context& context);
/// All of a `pyarrow.Field` but its type.
[[nodiscard]] Field untyped_field(const Instance& field, const Context& context);
[[nodiscard]] Metadata read_pyarrow_metadata(std::optional<Value> metadata, const Context& context);

}  // namespace brine::tables::detail
