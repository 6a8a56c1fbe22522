// The tables, and the order of their members, are those of Schema.fbs, Message.fbs and File.fbs in Arrow's format.

#include "tables/write/arrow_metadata.hpp"

#include <brine/internal/fail.hpp>

#include <flatbuffers/flatbuffers.h>

#include <type_traits>

// NOLINTBEGIN(misc-no-recursion): bounded by max_depth
namespace brine::tables::detail {
namespace {

using Reference = flatbuffers::Offset<void>;

constexpr std::int16_t metadata_v5 = 4;

enum class HeaderTag : std::uint8_t { schema = 1, dictionary_batch, record_batch };

enum class TypeTag : std::uint8_t {
  null = 1,
  integer,
  floating_point,
  binary,
  utf8,
  boolean,
  decimal,
  date,
  time,
  timestamp,
  interval,
  list,
  record,
  fixed_size_binary = 15,
  fixed_size_list,
  map,
  duration,
  large_binary,
  large_utf8,
  large_list,
};

class MetadataBuilder {
 public:
  /// A table of these members, in the order of their declaration. A null reference is left out.
  template <class... Members>
  Reference table(Members... members) {
    reserve(256);
    const flatbuffers::uoffset_t start = builder_.StartTable();
    [[maybe_unused]] flatbuffers::voffset_t index = 0;
    (add(flatbuffers::FieldIndexToOffset(index++), members), ...);
    return builder_.EndTable(start);
  }

  template <class Struct>
  Reference structs(std::span<const Struct> items) {
    static constexpr Struct none{};  // FlatBuffers copies from the address even if there are no items
    reserve(items.size_bytes());
    return builder_.CreateVectorOfStructs(items.empty() ? &none : items.data(), items.size()).Union();
  }

  Reference schema(std::span<const Field> columns, const Metadata& metadata) {
    constexpr std::int16_t little_endian = 0;
    const Reference list = fields(columns);
    return table(little_endian, list, pairs(metadata));
  }

  std::string finish(Reference root) {
    builder_.Finish(root);
    return {reinterpret_cast<const char*>(builder_.GetBufferPointer()), builder_.GetSize()};
  }

 private:
  struct Tagged {
    TypeTag tag;
    Reference table;
  };

  /// FlatBuffers only asserts that it stays below 2 GiB.
  void reserve(std::size_t bytes) const {
    if (builder_.GetSize() + bytes > std::size_t{1} << 30U) {
      brine::detail::fail(ErrorCode::unsupported, "the table's names and types are more than an Arrow file can hold");
    }
  }

  template <class Member>
  void add(flatbuffers::voffset_t slot, Member member) {
    if constexpr (std::is_same_v<Member, Reference>) {
      builder_.AddOffset(slot, member);
    } else if constexpr (std::is_enum_v<Member> || std::is_same_v<Member, bool>) {
      builder_.AddElement(slot, static_cast<std::uint8_t>(member));
    } else {
      builder_.AddElement(slot, member);
    }
  }

  Reference string(const std::string& text) {
    reserve(text.size());
    return builder_.CreateString(text).Union();
  }

  Reference references(const std::vector<Reference>& items) {
    reserve(items.size() * sizeof(Reference));
    return builder_.CreateVector(items).Union();
  }

  Reference pairs(const Metadata& metadata) {
    std::vector<Reference> entries;
    for (const auto& [key, value] : metadata) {
      const Reference name = string(key);
      entries.push_back(table(name, string(value)));
    }
    return entries.empty() ? Reference() : references(entries);
  }

  static std::int32_t bits_of(const Type& type) { return static_cast<std::int32_t>(8 * value_size(type)); }

  Reference integer(const Type& type) {
    return table(bits_of(type), kind_of(type.stored) == DTypeKind::signed_integer);
  }

  Tagged tagged(const Type& type) {
    using enum TypeTag;
    constexpr std::int16_t month_day_nano = 2;
    const auto unit = static_cast<std::int16_t>(type.unit);
    switch (type.id) {
      case TypeId::boolean: return {boolean, table()};
      case TypeId::number:
        if (is_integer(type)) return {TypeTag::integer, this->integer(type)};
        return {floating_point, table(static_cast<std::int16_t>(bits_of(type) / 32))};  // half, single, double
      case TypeId::decimal: return {decimal, table(type.precision, type.scale, bits_of(type))};
      case TypeId::string: return {type.is_large ? large_utf8 : utf8, table()};
      case TypeId::binary: return {type.is_large ? large_binary : binary, table()};
      case TypeId::fixed_binary: return {fixed_size_binary, table(type.width)};
      case TypeId::date: return {date, table(static_cast<std::int16_t>(bits_of(type) / 64))};  // days, milliseconds
      case TypeId::time: return {time, table(unit, bits_of(type))};
      case TypeId::timestamp: return {timestamp, table(unit, type.zone.empty() ? Reference() : string(type.zone))};
      case TypeId::duration: return {duration, table(unit)};
      case TypeId::calendar_interval: return {interval, table(month_day_nano)};
      case TypeId::list: return {type.is_large ? large_list : list, table()};
      case TypeId::fixed_list: return {fixed_size_list, table(type.width)};
      case TypeId::map: return {map, table(type.is_ordered)};
      case TypeId::record: return {record, table()};
      default: return {null, table()};
    }
  }

  /// A dictionary's field has the type of its categories.
  Reference field(const Field& field) {
    const bool is_dictionary = field.type->id == TypeId::dictionary;
    const Type& type = is_dictionary ? *field.type->fields[0].type : *field.type;
    const Reference children = fields(type.fields);
    Reference encoding;
    if (is_dictionary) encoding = table(dictionaries_++, integer(*field.type), field.type->is_ordered);
    const Reference name = string(field.name);
    const auto [tag, parameters] = tagged(type);
    return table(name, field.is_nullable, tag, parameters, encoding, children, pairs(metadata_of(field)));
  }

  Reference fields(std::span<const Field> all) {
    std::vector<Reference> tables;
    for (const Field& each : all) tables.push_back(field(each));
    return references(tables);
  }

  flatbuffers::FlatBufferBuilder builder_;
  std::int64_t dictionaries_ = 0;
};

}  // namespace

std::string schema_message(std::span<const Field> fields, const Metadata& metadata) {
  MetadataBuilder builder;
  return builder.finish(
      builder.table(metadata_v5, HeaderTag::schema, builder.schema(fields, metadata), std::int64_t{0}));
}

std::string batch_message(const BatchLayout& batch, std::optional<std::int64_t> dictionary_id) {
  MetadataBuilder builder;
  const Reference nodes = builder.structs(std::span(batch.nodes));
  Reference header = builder.table(batch.rows, nodes, builder.structs(std::span(batch.buffers)));
  if (dictionary_id) header = builder.table(*dictionary_id, header);
  const HeaderTag tag = dictionary_id ? HeaderTag::dictionary_batch : HeaderTag::record_batch;
  return builder.finish(builder.table(metadata_v5, tag, header, batch.body_length));
}

std::string file_footer(std::span<const Field> fields, const Metadata& metadata,
                        std::span<const FileBlock> dictionaries, std::span<const FileBlock> batches) {
  MetadataBuilder builder;
  const Reference schema = builder.schema(fields, metadata);
  const Reference dictionary_blocks = builder.structs(dictionaries);
  return builder.finish(builder.table(metadata_v5, schema, dictionary_blocks, builder.structs(batches)));
}

}  // namespace brine::tables::detail
// NOLINTEND(misc-no-recursion)
