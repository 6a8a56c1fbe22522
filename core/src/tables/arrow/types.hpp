#pragma once

#include <brine/tables/type.hpp>

#include <optional>
#include <string_view>

namespace brine::tables::detail {

using TypePtr = std::shared_ptr<const Type>;

inline constexpr std::int64_t seconds_per_day = 86'400;

[[nodiscard]] TypePtr make_type(Type type);
[[nodiscard]] TypePtr number_type(DType dtype);
[[nodiscard]] TypePtr time_type(TypeId id, TimeUnit unit, std::string zone = {});

/// How a type's values lie in buffers.
enum class Storage { nothing, bits, fixed, bytes, items, fixed_items, fields };
[[nodiscard]] Storage storage_of(const Type& type) noexcept;
/// The bytes of one value in `Storage::fixed`.
[[nodiscard]] std::size_t value_size(const Type& type) noexcept;

[[nodiscard]] bool is_integer(const Type& type) noexcept;
[[nodiscard]] bool is_float(const Type& type) noexcept;
/// Whether values of both can stand in one column. Names, and the widths of offsets and codes, may differ.
[[nodiscard]] bool are_alike(const Type& a, const Type& b);

[[nodiscard]] std::string_view name_of(TimeUnit unit) noexcept;
[[nodiscard]] std::optional<TimeUnit> find_unit(std::string_view name) noexcept;
[[nodiscard]] std::int64_t units_per_second(TimeUnit unit) noexcept;
/// Local time minus UTC in seconds, where the zone's name tells it.
[[nodiscard]] std::optional<std::int64_t> fixed_offset(std::string_view zone) noexcept;

/// A field's own metadata, and the keys by which Arrow names its extension type.
[[nodiscard]] Metadata metadata_of(const Field& field);

}  // namespace brine::tables::detail
