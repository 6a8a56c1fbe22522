#pragma once

#include "tables/arrow/lazy_array.hpp"
#include "tables/read/instance.hpp"

namespace brine::tables::detail {

/// Whether this claims to be a `pyarrow.Array` or `ChunkedArray`.
[[nodiscard]] bool is_pyarrow_array(const Instance& instance) noexcept;
/// The length that such an array claims.
[[nodiscard]] std::size_t pyarrow_length(Value array, const Context& context);
/// Checks all that such an array claims. Its chunks are joined on request.
[[nodiscard]] LazyArray read_pyarrow_array(Value array, Context& context);

}  // namespace brine::tables::detail
