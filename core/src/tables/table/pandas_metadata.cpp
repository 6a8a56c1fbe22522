#include "tables/table/pandas_metadata.hpp"

#include <brine/text.hpp>

#include "tables/arrow/extension_types.hpp"

namespace brine::tables::detail {
namespace {

struct PandasType {
  std::string logical = "object";
  std::string stored = "object";
  std::string parameters = "null";
};

PandasType pandas_type(const Type& type, std::size_t categories) {
  if (!type.extension.empty()) return {};
  const std::string datetime = fmt::format("datetime64[{}]", name_of(type.unit));
  const std::string timedelta = fmt::format("timedelta64[{}]", name_of(type.unit));
  switch (type.id) {
    case TypeId::null: return {"empty"};
    case TypeId::boolean: return {"bool", "bool"};
    case TypeId::number: return {to_string(type), to_string(type)};
    case TypeId::decimal:
      return {"decimal", "object", fmt::format(R"({{"precision":{},"scale":{}}})", type.precision, type.scale)};
    case TypeId::string: return {"unicode"};
    case TypeId::binary: return {"bytes"};
    case TypeId::date: return {"date"};
    case TypeId::time: return {"time"};
    case TypeId::duration: return {timedelta, timedelta};
    case TypeId::timestamp:
      if (type.zone.empty()) return {"datetime", datetime};
      return {"datetimetz", datetime, fmt::format(R"({{"timezone":{}}})", json_string(type.zone))};
    case TypeId::dictionary:
      return {"categorical", std::string(brine::name_of(type.stored)),
              fmt::format(R"({{"num_categories":{},"ordered":{}}})", categories, type.is_ordered)};
    default: return {};
  }
}

void append_member(std::string& list, std::string_view member) {
  if (!list.empty()) list += ',';
  list += member;
}

std::string described(const std::optional<std::string>& name, const std::optional<std::string>& field,
                      const PandasType& type) {
  return fmt::format(R"({{"name":{},"field_name":{},"pandas_type":"{}","numpy_type":"{}","metadata":{}}})",
                     name ? json_string(*name) : "null", field ? json_string(*field) : "null", type.logical,
                     type.stored, type.parameters);
}

/// pyarrow parses the names back into labels of this type, so it is told only of types for which that works.
PandasType label_type(const TypePtr& type) {
  const bool is_parsed = type && type->extension.empty() &&
                         (type->id == TypeId::number || (type->id == TypeId::timestamp && type->zone.empty()));
  if (!is_parsed) return {"unicode", "object", R"({"encoding":"UTF-8"})"};
  return pandas_type(*type, 0);
}

}  // namespace

std::string pandas_metadata(const Plan& plan, std::span<const ReadColumn> columns) {
  std::string index;
  std::string all;
  for (const auto& [planned, series] : columns) {
    const Type& own = *series.cells.type();
    PandasType type = pandas_type(own, own.id == TypeId::dictionary ? series.cells.rows(0, 0)->children[0]->length : 0);
    if (series.needs_dtype) type.stored = series.dtype;
    const std::string& name = planned->field.name;
    append_member(all, described(planned->is_index ? planned->level_name : name, name, type));
    if (planned->is_index) append_member(index, json_string(name));
  }
  if (index.empty()) index = fmt::format(R"({{"kind":"range","name":null,"start":0,"stop":{},"step":1}})", plan.rows);
  std::string labels;
  for (const auto& [name, type] : plan.label_levels) append_member(labels, described(name, name, label_type(type)));
  return fmt::format(R"({{"index_columns":[{}],"column_indexes":[{}],"columns":[{}],"creator":{{"library":"brine"}}}})",
                     index, labels, all);
}

}  // namespace brine::tables::detail
