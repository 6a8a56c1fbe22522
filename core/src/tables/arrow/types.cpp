#include "tables/arrow/types.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

// NOLINTBEGIN(misc-no-recursion): bounded by max_depth
namespace brine::tables {
namespace detail {
namespace {

constexpr std::array<std::string_view, 4> unit_names{"s", "ms", "us", "ns"};

std::string storage_name(const Type& type) {
  using enum TypeId;
  const auto inner = [&] { return to_string(*type.fields.at(0).type); };
  switch (type.id) {
    case null: return "null";
    case boolean: return "bool";
    case number: return std::string(brine::name_of(type.stored));
    case decimal: return fmt::format("decimal({}, {})", type.precision, type.scale);
    case string: return "string";
    case binary: return "binary";
    case fixed_binary: return fmt::format("binary[{}]", type.width);
    case date: return "date";
    case time: return fmt::format("time[{}]", name_of(type.unit));
    case timestamp:
      return fmt::format("timestamp[{}{}{}]", name_of(type.unit), type.zone.empty() ? "" : ", ", type.zone);
    case duration: return fmt::format("duration[{}]", name_of(type.unit));
    case calendar_interval: return "calendar_interval";
    case list: return fmt::format("list<{}>", inner());
    case fixed_list: return fmt::format("list<{}>[{}]", inner(), type.width);
    case map: return fmt::format("map<{}>", inner());
    case dictionary: return fmt::format("dictionary<{}{}>", inner(), type.is_ordered ? ", ordered" : "");
    case record: break;
  }
  std::string fields;
  for (const Field& field : type.fields) {
    fields += fmt::format("{}{}: {}", fields.empty() ? "" : ", ", field.name, to_string(*field.type));
  }
  return fmt::format("struct<{}>", fields);
}

}  // namespace

TypePtr make_type(Type type) { return std::make_shared<const Type>(std::move(type)); }

TypePtr number_type(DType dtype) { return make_type({.id = TypeId::number, .stored = dtype}); }

TypePtr time_type(TypeId id, TimeUnit unit, std::string zone) {
  const bool is_narrow = id == TypeId::time && units_per_second(unit) <= 1000;
  return make_type(
      {.id = id, .stored = is_narrow ? DType::int32 : DType::int64, .unit = unit, .zone = std::move(zone)});
}

Storage storage_of(const Type& type) noexcept {
  switch (type.id) {
    case TypeId::null: return Storage::nothing;
    case TypeId::boolean: return Storage::bits;
    case TypeId::string:
    case TypeId::binary: return Storage::bytes;
    case TypeId::list:
    case TypeId::map: return Storage::items;
    case TypeId::fixed_list: return Storage::fixed_items;
    case TypeId::record: return Storage::fields;
    default: return Storage::fixed;
  }
}

std::size_t value_size(const Type& type) noexcept {
  return type.stored == DType::unknown ? static_cast<std::size_t>(type.width) : item_size(type.stored);
}

bool is_float(const Type& type) noexcept {
  return type.id == TypeId::number && kind_of(type.stored) == DTypeKind::floating;
}

bool is_integer(const Type& type) noexcept { return type.id == TypeId::number && !is_float(type); }

bool are_alike(const Type& a, const Type& b) {
  if (a.id != b.id || (a.stored != b.stored && a.id != TypeId::dictionary) || a.width != b.width ||
      a.precision != b.precision || a.scale != b.scale || a.unit != b.unit || a.zone != b.zone ||
      a.extension != b.extension || a.fields.size() != b.fields.size()) {
    return false;
  }
  for (std::size_t i = 0; i < a.fields.size(); ++i) {
    if (!are_alike(*a.fields[i].type, *b.fields[i].type)) return false;
  }
  return true;
}

std::string_view name_of(TimeUnit unit) noexcept { return unit_names[static_cast<std::size_t>(unit)]; }

std::optional<TimeUnit> find_unit(std::string_view name) noexcept {
  const auto index = std::ranges::find(unit_names, name) - unit_names.begin();
  return index == std::ssize(unit_names) ? std::nullopt : std::optional(static_cast<TimeUnit>(index));
}

std::int64_t units_per_second(TimeUnit unit) noexcept {
  constexpr std::array<std::int64_t, 4> counts{1, 1'000, 1'000'000, 1'000'000'000};
  return counts[static_cast<std::size_t>(unit)];
}

std::optional<std::int64_t> fixed_offset(std::string_view zone) noexcept {
  if (zone == "UTC" || zone == "Etc/UTC") return 0;
  if (zone.size() != 6 || (zone[0] != '+' && zone[0] != '-') || zone[3] != ':') return std::nullopt;
  for (const std::size_t at : {1U, 2U, 4U, 5U}) {
    if (zone[at] < '0' || zone[at] > '9') return std::nullopt;
  }
  const auto two_digits = [&](std::size_t at) { return std::int64_t{zone[at] - '0'} * 10 + (zone[at + 1] - '0'); };
  if (two_digits(1) > 23 || two_digits(4) > 59) return std::nullopt;
  return (two_digits(1) * 60 + two_digits(4)) * (zone[0] == '-' ? -60 : 60);
}

Metadata metadata_of(const Field& field) {
  Metadata metadata = field.metadata;
  if (field.type->extension.empty()) return metadata;
  std::erase_if(metadata, [](const auto& entry) { return entry.first.starts_with("ARROW:extension:"); });
  metadata.emplace_back("ARROW:extension:name", field.type->extension);
  metadata.emplace_back("ARROW:extension:metadata", field.type->extension_metadata);
  return metadata;
}

}  // namespace detail

std::string to_string(const Type& type) {
  const std::string storage = detail::storage_name(type);
  return type.extension.empty() ? storage : fmt::format("{}<{}>", type.extension, storage);
}

}  // namespace brine::tables
// NOLINTEND(misc-no-recursion)
