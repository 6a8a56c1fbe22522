#include "tables/read/pyarrow_types.hpp"

#include <brine/text.hpp>

#include <algorithm>

#include "tables/arrow/decimal.hpp"
#include "tables/arrow/extension_types.hpp"
#include "tables/read/instance.hpp"

// NOLINTBEGIN(misc-no-recursion): bounded by max_depth
namespace brine::tables::detail {
namespace {

TimeUnit unit_named(std::string_view name) {
  if (const auto unit = find_unit(name)) return *unit;
  fail(ErrorCode::malformed, "'{:.20}' is no unit of time", name);
}

std::optional<DeclaredType> bytes_type_for_alias(std::string_view alias) {
  const bool is_large = alias.starts_with("large_");
  const bool is_view = alias.ends_with("_view");
  if (is_large) alias.remove_prefix(6);
  if (is_view && alias.size() >= 5) alias.remove_suffix(5);
  if (alias != "string" && alias != "utf8" && alias != "binary") return std::nullopt;
  return DeclaredType{make_type({.id = alias == "binary" ? TypeId::binary : TypeId::string, .is_large = is_large}),
                      is_view ? Encoding::views : Encoding::plain};
}

/// pyarrow saves `str(type)`.
DeclaredType type_for_alias(std::string_view alias) {
  if (const auto bytes = bytes_type_for_alias(alias)) return *bytes;
  if (alias == "null") return {make_type({})};
  if (alias == "bool") return {make_type({.id = TypeId::boolean})};
  if (alias == "halffloat") return {number_type(DType::float16)};
  if (alias == "float" || alias == "double") return {number_type(alias == "float" ? DType::float32 : DType::float64)};
  for (const DType dtype : {DType::int8, DType::int16, DType::int32, DType::int64, DType::uint8, DType::uint16,
                            DType::uint32, DType::uint64}) {
    if (alias == brine::name_of(dtype)) return {number_type(dtype)};
  }
  if (alias == "date32[day]") return {make_type({.id = TypeId::date, .stored = DType::int32})};
  if (alias == "date64[ms]") return {make_type({.id = TypeId::date, .stored = DType::int64})};
  if (alias == "month_day_nano_interval") return {make_type({.id = TypeId::calendar_interval, .width = 16})};
  for (const TimeUnit unit :
       {TimeUnit::seconds, TimeUnit::milliseconds, TimeUnit::microseconds, TimeUnit::nanoseconds}) {
    const auto is = [&](std::string_view name) { return alias == fmt::format("{}[{}]", name, name_of(unit)); };
    if (is(units_per_second(unit) <= 1000 ? "time32" : "time64")) return {time_type(TypeId::time, unit)};
    if (is("duration")) return {time_type(TypeId::duration, unit)};
    if (is("timestamp")) return {time_type(TypeId::timestamp, unit)};
  }
  fail(ErrorCode::unsupported, "brine does not read Arrow's type {:.100}", alias);
}

/// One call of a function of pyarrow that makes a type.
class TypeCall {
 public:
  TypeCall(Value type, Context& context) : call_(Instance::expect(type, "a type of pyarrow")), context_(context) {}

  DeclaredType read() {
    const std::string_view name = call_.name();
    if (name.ends_with(".__arrow_ext_deserialize__")) return defined_in_python();
    if (!call_.is_from("pyarrow"))
      fail(ErrorCode::unsupported, "brine does not read the Arrow type {}", call_.full_name());
    if (name == "type_for_alias") return type_for_alias(call_.argument(0).as<std::string_view>());
    if (name == "timestamp") return {timestamp()};
    if (name == "duration") return {time_type(TypeId::duration, unit_named(call_.argument(0).as<std::string_view>()))};
    if (name == "binary") return {make_type({.id = TypeId::fixed_binary, .width = width(call_.argument(0))})};
    for (const std::int32_t bits : {32, 64, 128, 256}) {
      if (name == fmt::format("decimal{}", bits)) return {decimal(bits / 8)};
    }
    if (name == "list_" || name == "large_list") return {list(name == "large_list")};
    if (name == "list_view" || name == "large_list_view") return {list(name == "large_list_view"), Encoding::views};
    if (name == "map_") return {map()};
    if (name == "struct") return {record()};
    if (name == "union") return alternatives();
    if (name == "dictionary") return {dictionary()};
    if (name == "run_end_encoded") return {type_at(1).type, Encoding::run_ends};
    return canonical_extension();
  }

 private:
  DeclaredType type_at(std::size_t index) { return read_pyarrow_type(call_.argument(index), context_); }
  std::string text_at(std::size_t index) { return valid_text(chars_of(raw_bytes_of(call_.argument(index))), context_); }

  std::int32_t width(Value value) {
    const std::size_t count = count_of(value, "width", context_);
    if (count > INT32_MAX) fail(ErrorCode::malformed, "its width is {}", count);
    return static_cast<std::int32_t>(count);
  }

  TypePtr timestamp() {
    const std::string zone = call_.find_argument(1) ? text_at(1) : "";
    if (!zone.empty() && !is_zone_name(zone)) fail(ErrorCode::malformed, "'{:.100}' is no time zone", zone);
    return time_type(TypeId::timestamp, unit_named(call_.argument(0).as<std::string_view>()), zone);
  }

  TypePtr decimal(std::int32_t bytes) {
    const std::int64_t precision = integer_of(call_.argument(0), context_);
    const std::int64_t scale = integer_of(call_.argument(1), context_);
    if (precision < 1 || precision > max_precision(bytes) || scale < -max_precision(32) || scale > max_precision(32)) {
      fail(ErrorCode::malformed, "no decimal of {} bytes has precision {} and scale {}", bytes, precision, scale);
    }
    return make_type({.id = TypeId::decimal,
                      .width = bytes,
                      .precision = static_cast<std::int32_t>(precision),
                      .scale = static_cast<std::int32_t>(scale)});
  }

  TypePtr list(bool is_large) {
    Type type{
        .id = TypeId::list, .is_large = is_large, .fields = {read_pyarrow_field(call_.argument(0), "item", context_)}};
    if (const auto size = call_.find_argument(1); size && call_.name() == "list_" && !(*size == -1)) {
      type.id = TypeId::fixed_list;
      type.width = width(*size);
    }
    return make_type(std::move(type));
  }

  TypePtr map() {
    Type entry{.id = TypeId::record};
    entry.fields.push_back(read_pyarrow_field(call_.argument(0), "key", context_));
    entry.fields.push_back(read_pyarrow_field(call_.argument(1), "value", context_));
    entry.fields[0].is_nullable = false;
    return make_type({.id = TypeId::map,
                      .is_ordered = truth_of(call_.find_argument(2), context_),
                      .fields = {{"entries", make_type(std::move(entry)), false}}});
  }

  TypePtr record() {
    Type type{.id = TypeId::record};
    for (const Value field : items_of(call_.argument(0), "fields"))
      type.fields.push_back(read_pyarrow_field(field, "", context_));
    return make_type(std::move(type));
  }

  DeclaredType alternatives() {
    const bool is_dense = call_.argument(1) == "dense";
    if (!is_dense && !(call_.argument(1) == "sparse")) fail(ErrorCode::malformed, "its union has an unknown mode");
    DeclaredType declared{record(), is_dense ? Encoding::dense_union : Encoding::sparse_union};
    const std::optional<Value> saved = call_.find_argument(2);
    for (std::size_t i = 0; i < declared.type->fields.size(); ++i) {
      const std::size_t code = saved ? count_of(items_of(*saved, "type codes")[i], "type code", context_) : i;
      if (code > INT8_MAX || std::ranges::count(declared.type_codes, code) > 0)
        fail(ErrorCode::malformed, "its union cannot have the type code {}", code);
      declared.type_codes.push_back(static_cast<std::uint8_t>(code));
    }
    context_.remark("holds a union, which is a record here: in each row, only the field of the value's type is set");
    return declared;
  }

  TypePtr dictionary() {
    const TypePtr codes = type_at(0).type;
    return dictionary_type(*codes, type_at(1).type, truth_of(call_.find_argument(2), context_));
  }

  static DeclaredType extended(const DeclaredType& storage, std::string_view name, std::string metadata = {}) {
    Type type = *storage.type;
    type.extension = name;
    type.extension_metadata = std::move(metadata);
    return {make_type(std::move(type)), storage.encoding, storage.type_codes};
  }

  /// An argument that has an item for each dimension, as a member of a JSON object; nothing if it is None.
  template <class Text>
  std::string per_dimension(std::string_view name, std::size_t index, Text text_of) {
    const auto argument = call_.find_argument(index);
    if (!argument) return {};
    const Items items = items_of(*argument, name);
    if (items.size() != call_.argument(1).size()) fail(ErrorCode::malformed, "its {} does not match its shape", name);
    std::string list;
    for (const Value item : items) {
      context_.hold(price::node);
      list.append(list.empty() ? "" : ",").append(text_of(item));
    }
    return fmt::format(R"({}"{}":[{}])", index == 1 ? "" : ",", name, list);
  }

  DeclaredType tensor() {
    std::int32_t size = 1;
    std::string members = per_dimension("shape", 1, [&](Value dimension) {
      size = width(std::int64_t{size} * width(dimension));
      return std::to_string(width(dimension));
    });
    members += per_dimension(
        "dim_names", 2, [&](Value name) { return json_string(valid_text(name.as<std::string_view>(), context_)); });
    std::vector<bool> is_taken(call_.argument(1).size());
    members += per_dimension("permutation", 3, [&](Value number) {
      const std::size_t axis = count_of(number, "axis", context_);
      if (axis >= is_taken.size() || is_taken[axis]) fail(ErrorCode::malformed, "its permutation is none");
      is_taken[axis] = true;
      return std::to_string(axis);
    });
    TypePtr storage = make_type({.id = TypeId::fixed_list, .width = size, .fields = {{"item", type_at(0).type}}});
    return extended({storage}, "arrow.fixed_shape_tensor", '{' + members + '}');
  }

  DeclaredType canonical_extension() {
    const std::string_view name = call_.name();
    if (name == "uuid") return extended({make_type({.id = TypeId::fixed_binary, .width = 16})}, "arrow.uuid");
    if (name == "bool8") return extended({number_type(DType::int8)}, "arrow.bool8");
    if (name == "fixed_shape_tensor") return tensor();
    if (name == "json_") {
      DeclaredType storage = type_at(0);
      if (storage.type->id != TypeId::string)
        fail(ErrorCode::malformed, "its JSON is stored as {}", to_string(*storage.type));
      return extended(storage, json_extension);
    }
    if (name != "opaque") fail(ErrorCode::unsupported, "brine does not read Arrow's type {:.100}", name);
    return extended(
        type_at(0), "arrow.opaque",
        fmt::format(R"({{"type_name":{},"vendor_name":{}}})", json_string(text_at(1)), json_string(text_at(2))));
  }

  /// The pickle has the class of such a type, but not the name by which Arrow knows it.
  DeclaredType defined_in_python() {
    DeclaredType storage = type_at(0);
    const std::string_view name = call_.name().substr(0, call_.name().rfind('.'));
    if (call_.is_from("pandas") && (name == "ArrowPeriodType" || name == "ArrowIntervalType")) {
      return extended(storage, name == "ArrowPeriodType" ? period_extension : interval_extension, text_at(1));
    }
    context_.remark(fmt::format("holds the stored values of the extension type {:.100}, but not that type", name));
    return storage;
  }

  Instance call_;
  Context& context_;
};

}  // namespace

DeclaredType read_pyarrow_type(Value type, Context& context) {
  const Context::Level level(context);
  return TypeCall(type, context).read();
}

Field read_pyarrow_field(Value field, std::string_view name, Context& context) {
  const Instance call = Instance::expect(field, "a field of pyarrow");
  if (call.name() != "field") return {std::string(name), read_pyarrow_type(field, context).type};
  Field result = untyped_field(call, context);
  result.type = read_pyarrow_type(call.argument(1), context).type;
  return result;
}

Field untyped_field(const Instance& field, const Context& context) {
  return {.name = valid_text(field.argument(0).as<std::string_view>(), context),
          .type = nullptr,
          .is_nullable = truth_of(field.find_argument(2).value_or(true), context),
          .metadata = read_pyarrow_metadata(field.find_argument(3), context)};
}

Metadata read_pyarrow_metadata(std::optional<Value> metadata, const Context& context) {
  Metadata pairs;
  if (!metadata) return pairs;
  for (const auto [key, value] : metadata->as<Dict>()) {
    const std::string_view name = chars_of(raw_bytes_of(key));
    const std::string_view text = chars_of(raw_bytes_of(value));
    context.hold(sizeof(Metadata::value_type) + name.size() + text.size());
    pairs.emplace_back(name, text);
  }
  return pairs;
}

}  // namespace brine::tables::detail
// NOLINTEND(misc-no-recursion)
