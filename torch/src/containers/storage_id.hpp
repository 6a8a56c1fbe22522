#pragma once

#include <brine/detail/budget.hpp>
#include <brine/pytorch/storage.hpp>
#include <brine/value.hpp>

#include <optional>

#include "tensor/storage_data.hpp"

namespace brine::detail {

/// The persistent id `('storage', class, key, location, count[, view])` of the zip and legacy formats.
struct StorageId {
  StorageInfo info;
  Value storage_class;
  bool is_known = false;  ///< Whether brine knows the class. If not, `info` has no dtype or size.
  Value view;             ///< None, or `(key, first element, count)`.
};

/// About what a storage takes in memory, beside the graph.
[[nodiscard]] inline std::uint64_t storage_cost(std::string_view key) noexcept { return 320 + 2 * key.size(); }

/// Empty for an id of another kind. The storage is charged to `memory`.
[[nodiscard]] std::optional<StorageId> parse_storage_id(Value id, const Limits& limits, Account& memory);

/// A storage's key, which some writers give as an int.
[[nodiscard]] std::string storage_key(Value key, const Limits& limits);
[[nodiscard]] std::string storage_device(Value location, const Limits& limits);

/// The bytes of a storage of `count` elements.
[[nodiscard]] std::uint64_t stored_size(DType dtype, std::uint64_t count);

/// The storage for an id whose key was met before, if the two agree.
[[nodiscard]] pytorch::Storage redeclared(const pytorch::Storage& first, StorageInfo again);

}  // namespace brine::detail
