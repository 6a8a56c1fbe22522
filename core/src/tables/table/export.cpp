// Arrow's C data and C stream interfaces. Every struct owns what it points to, since a consumer may move a child out
// of its parent and release the two apart.

#include <brine/tables/arrow_abi.h>
#include <brine/internal/utf8.hpp>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <map>

#include "tables/table/contents.hpp"

// NOLINTBEGIN(misc-no-recursion): bounded by max_depth
namespace brine::tables {
namespace detail {
namespace {

/// The children of an exported schema or array. A dictionary's categories count as one.
template <class Struct>
class Children {
 public:
  explicit Children(std::size_t count) : structs_(count) {
    for (Struct& child : structs_) pointers_.push_back(&child);
  }
  Children(const Children&) = delete;
  Children& operator=(const Children&) = delete;
  ~Children() {
    for (Struct& child : structs_) {
      if (child.release) child.release(&child);
    }
  }

  [[nodiscard]] Struct& operator[](std::size_t index) noexcept { return structs_[index]; }
  void link(Struct& parent, const Type& type) noexcept {
    const bool is_dictionary = type.id == TypeId::dictionary;
    parent.dictionary = is_dictionary ? structs_.data() : nullptr;
    parent.n_children = is_dictionary ? 0 : std::ssize(structs_);
    parent.children = parent.n_children == 0 ? nullptr : pointers_.data();
  }

 private:
  std::vector<Struct> structs_;
  std::vector<Struct*> pointers_;
};

template <class Held, class Struct>
void hand_over(std::unique_ptr<Held> held, Struct& exported) noexcept {
  exported.private_data = held.release();
  exported.release = [](Struct* self) {
    const std::unique_ptr<Held> released(static_cast<Held*>(self->private_data));
    self->release = nullptr;
  };
}

std::string number_format(DType dtype) {
  const auto index = static_cast<std::size_t>(std::countr_zero(item_size(dtype)));
  const DTypeKind kind = kind_of(dtype);
  return {kind == DTypeKind::floating         ? " efg"[index]
          : kind == DTypeKind::signed_integer ? "csil"[index]
                                              : "CSIL"[index]};
}

std::string format_of(const Type& type) {
  const char unit = "smun"[static_cast<std::size_t>(type.unit)];
  switch (type.id) {
    case TypeId::null: return "n";
    case TypeId::boolean: return "b";
    case TypeId::number:
    case TypeId::dictionary: return number_format(type.stored);
    case TypeId::decimal:
      return fmt::format("d:{},{}{}", type.precision, type.scale,
                         type.width == 16 ? "" : fmt::format(",{}", 8 * type.width));
    case TypeId::string: return type.is_large ? "U" : "u";
    case TypeId::binary: return type.is_large ? "Z" : "z";
    case TypeId::fixed_binary: return fmt::format("w:{}", type.width);
    case TypeId::date: return type.stored == DType::int32 ? "tdD" : "tdm";
    case TypeId::time: return fmt::format("tt{}", unit);
    case TypeId::timestamp: return fmt::format("ts{}:{}", unit, type.zone);
    case TypeId::duration: return fmt::format("tD{}", unit);
    case TypeId::calendar_interval: return "tin";
    case TypeId::list: return type.is_large ? "+L" : "+l";
    case TypeId::fixed_list: return fmt::format("+w:{}", type.width);
    case TypeId::map: return "+m";
    case TypeId::record: break;
  }
  return "+s";
}

std::string packed(const Metadata& metadata) {
  std::string bytes;
  const auto add_size = [&](std::size_t size) {
    if (size > INT32_MAX) fail(ErrorCode::unsupported, "the table's metadata is more than Arrow can hold");
    bytes.resize(bytes.size() + 4);
    brine::detail::store_little(&bytes[bytes.size() - 4], static_cast<std::int32_t>(size));
  };
  add_size(metadata.size());
  for (const auto& [key, value] : metadata) {
    add_size(key.size());
    bytes += key;
    add_size(value.size());
    bytes += value;
  }
  return bytes;
}

struct HeldSchema {
  explicit HeldSchema(const Type& type) : format(format_of(type)), children(type.fields.size()) {}

  std::string format;
  std::string name;
  std::string metadata;
  Children<ArrowSchema> children;
};

void export_field(const Field& field, ArrowSchema& schema) {
  const Type& type = *field.type;
  auto held = std::make_unique<HeldSchema>(type);
  // A C string would end at a NUL.
  held->name = field.name.find('\0') == std::string::npos ? field.name : brine::detail::printable(field.name);
  if (const Metadata metadata = metadata_of(field); !metadata.empty()) held->metadata = packed(metadata);
  for (std::size_t i = 0; i < type.fields.size(); ++i) export_field(type.fields[i], held->children[i]);

  schema = {};
  schema.format = held->format.c_str();
  schema.name = held->name.c_str();
  schema.metadata = held->metadata.empty() ? nullptr : held->metadata.data();
  if (field.is_nullable) schema.flags += ARROW_FLAG_NULLABLE;
  if (type.is_ordered)
    schema.flags += type.id == TypeId::map ? ARROW_FLAG_MAP_KEYS_SORTED : ARROW_FLAG_DICTIONARY_ORDERED;
  held->children.link(schema, type);
  hand_over(std::move(held), schema);
}

struct HeldArray {
  explicit HeldArray(const Array& array) : children(array.children.size()) {}

  Buffer owner;
  std::vector<Buffer> buffers;
  std::vector<const void*> addresses;
  Children<ArrowArray> children;
};

/// Exports a table's rows, all at once or batch by batch.
class Exporter {
 public:
  explicit Exporter(std::shared_ptr<const Contents> table) noexcept : table_(std::move(table)) {}

  void export_schema(ArrowSchema& schema) const {
    export_field({"", table_->records->type, false, table_->metadata}, schema);
  }
  void export_all(ArrowArray& array) { export_cells(*table_->records, array, false); }
  void export_next(ArrowArray& array) {
    const std::size_t count = std::min(most_batch_rows, table_->records->length - next_row_);
    array = {};
    if (count > 0 || !has_started_) export_cells(*slice(*table_->records, next_row_, count), array, false);
    has_started_ = true;
    next_row_ += count;
  }

  /// Runs one of a stream's callbacks, which may not throw.
  template <class Action>
  static int call(ArrowArrayStream* stream, Action action) noexcept {
    Exporter& self = *static_cast<Exporter*>(stream->private_data);
    try {
      action(self);
      return 0;
    } catch (const Error& error) {
      self.error_ = error;
      return EINVAL;
    } catch (const std::exception&) {
      self.error_.reset();
      return ENOMEM;
    }
  }
  [[nodiscard]] const char* last_error() const noexcept { return error_ ? error_->what() : nullptr; }

 private:
  /// Every batch has the same categories, so what they need copied is kept.
  Buffer usable(const Buffer& buffer, std::size_t alignment, bool is_repeated) {
    if (reinterpret_cast<std::uintptr_t>(buffer.data()) % alignment == 0) return buffer;
    const auto copy = [&] { return Buffer(std::vector<std::byte>(buffer.bytes().begin(), buffer.bytes().end())); };
    if (!is_repeated) return copy();
    const auto [entry, is_new] = copies_.try_emplace(&buffer);
    if (is_new || entry->second.size() != buffer.size()) entry->second = copy();
    return entry->second;
  }

  static std::size_t alignment_of(const Buffer& buffer, const Array& array) noexcept {
    const Type& type = *array.type;
    if (&buffer == &array.offsets) return type.is_large ? 8 : 4;
    const bool holds_numbers =
        &buffer == &array.values && storage_of(type) == Storage::fixed && type.id != TypeId::fixed_binary;
    return holds_numbers ? std::min<std::size_t>(value_size(type), 16) : 1;
  }

  void export_cells(const Array& array, ArrowArray& exported, bool is_repeated) {
    // Some consumers take a null address for a fault even where there are no bytes.
    alignas(16) static constexpr std::byte nothing[16]{};
    auto held = std::make_unique<HeldArray>(array);
    held->owner = table_->input;
    for (const Buffer* buffer : buffers_of(array)) {
      held->buffers.push_back(usable(*buffer, alignment_of(*buffer, array), is_repeated));
      const void* if_empty = buffer == &array.validity ? nullptr : nothing;
      held->addresses.push_back(buffer->empty() ? if_empty : held->buffers.back().data());
    }
    for (std::size_t i = 0; i < array.children.size(); ++i) {
      export_cells(*array.children[i], held->children[i], is_repeated || array.type->id == TypeId::dictionary);
    }

    exported = {};
    exported.length = static_cast<std::int64_t>(array.length);
    exported.null_count = static_cast<std::int64_t>(array.null_count);
    exported.n_buffers = std::ssize(held->addresses);
    if (held->addresses.empty()) held->addresses.push_back(nullptr);
    exported.buffers = held->addresses.data();
    held->children.link(exported, *array.type);
    hand_over(std::move(held), exported);
  }

  std::shared_ptr<const Contents> table_;
  std::map<const Buffer*, Buffer> copies_;
  std::size_t next_row_ = 0;
  bool has_started_ = false;
  std::optional<Error> error_;
};

}  // namespace
}  // namespace detail

void Table::export_stream(ArrowArrayStream* stream) const {
  using detail::Exporter;
  if (!stream) detail::fail(ErrorCode::invalid_argument, "the stream is null");
  stream->get_schema = [](ArrowArrayStream* self, ArrowSchema* schema) {
    return Exporter::call(self, [&](const Exporter& exporter) { exporter.export_schema(*schema); });
  };
  stream->get_next = [](ArrowArrayStream* self, ArrowArray* array) {
    return Exporter::call(self, [&](Exporter& exporter) { exporter.export_next(*array); });
  };
  stream->get_last_error = [](ArrowArrayStream* self) {
    return static_cast<Exporter*>(self->private_data)->last_error();
  };
  detail::hand_over(std::make_unique<Exporter>(contents_), *stream);
}

void Table::export_array(ArrowSchema* schema, ArrowArray* array) const {
  if (!schema || !array) detail::fail(ErrorCode::invalid_argument, "the schema or the array is null");
  detail::Exporter exporter(contents_);
  exporter.export_schema(*schema);
  try {
    exporter.export_all(*array);
  } catch (...) {
    schema->release(schema);
    throw;
  }
}

}  // namespace brine::tables
// NOLINTEND(misc-no-recursion)
