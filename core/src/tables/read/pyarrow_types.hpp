#pragma once

#include <brine/value.hpp>

#include "tables/arrow/context.hpp"
#include "tables/arrow/types.hpp"

namespace brine::tables::detail {

/// Layouts that are read into the plain one, which every consumer knows.
enum class Encoding { plain, views, run_ends };

struct DeclaredType {
  TypePtr type;
  Encoding encoding = Encoding::plain;
};

/// A `pyarrow.DataType`.
[[nodiscard]] DeclaredType read_pyarrow_type(Value type, Context& context);
/// A `pyarrow.Field`, or a type, which then gets this name.
[[nodiscard]] Field read_pyarrow_field(Value field, std::string_view name, Context& context);
[[nodiscard]] Metadata read_pyarrow_metadata(std::optional<Value> metadata, const Context& context);

}  // namespace brine::tables::detail
