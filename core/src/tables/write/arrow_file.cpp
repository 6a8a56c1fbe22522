// Arrow's IPC file: a stream of messages between two magic words, and a footer that indexes them.

#include "tables/write/arrow_metadata.hpp"
#include "tables/write/writers.hpp"

// NOLINTBEGIN(misc-no-recursion): bounded by max_depth
namespace brine::tables::detail {
namespace {

constexpr std::string_view arrow_magic = "ARROW1";
constexpr std::int32_t continuation = -1;
/// Arrow needs 8, but a reader that maps the file needs 16 for decimals.
constexpr std::size_t body_alignment = 16;

std::size_t padding_after(std::uint64_t position) noexcept { return (0 - position) % body_alignment; }

class Batch {
 public:
  explicit Batch(std::size_t rows) : layout_{.rows = static_cast<std::int64_t>(rows)} {}

  void add(const Array& array) {
    layout_.nodes.push_back({static_cast<std::int64_t>(array.length), static_cast<std::int64_t>(array.null_count)});
    for (const Buffer* buffer : buffers_of(array)) {
      layout_.buffers.push_back({layout_.body_length, static_cast<std::int64_t>(buffer->size())});
      layout_.body_length += static_cast<std::int64_t>(buffer->size() + padding_after(buffer->size()));
      body_.push_back(buffer->bytes());
    }
    if (array.type->id == TypeId::dictionary) return;
    for (const ArrayPtr& child : array.children) add(*child);
  }

  [[nodiscard]] const BatchLayout& layout() const noexcept { return layout_; }
  [[nodiscard]] std::span<const ByteSpan> body() const noexcept { return body_; }

 private:
  BatchLayout layout_;
  std::vector<ByteSpan> body_;
};

class ArrowFileWriter {
 public:
  explicit ArrowFileWriter(Writing& writing) noexcept : writing_(writing), output_(writing.output) {}

  void write() {
    output_.put(arrow_magic);
    put_zeros(2);
    put_message(schema_message(writing_.columns(), writing_.table.metadata));
    put_dictionaries(*writing_.empty);
    writing_.in_batches([&](const Array& records) { put_rows(records); });
    // With no batch at all, readers would forget the categories.
    if (writing_.table.rows == 0) put_rows(*writing_.empty);
    put_number(continuation);
    put_number(0);
    const std::string footer = file_footer(writing_.columns(), writing_.table.metadata, dictionaries_, batches_);
    output_.put(footer);
    put_number(static_cast<std::int32_t>(footer.size()));
    output_.put(arrow_magic);
  }

 private:
  void put_dictionaries(const Array& array) {
    for (const ArrayPtr& child : array.children) put_dictionaries(*child);
    if (array.type->id != TypeId::dictionary) return;
    Batch batch(array.children[0]->length);
    batch.add(*array.children[0]);
    dictionaries_.push_back(put_batch(batch, std::ssize(dictionaries_)));
  }

  void put_rows(const Array& records) {
    Batch batch(records.length);
    for (const ArrayPtr& column : records.children) batch.add(*column);
    writing_.budget.memory().spend(sizeof(FileBlock));
    batches_.push_back(put_batch(batch, std::nullopt));
  }

  FileBlock put_batch(const Batch& batch, std::optional<std::int64_t> dictionary_id) {
    writing_.budget.work().spend(batch.layout().nodes.size() + 1, price::table_part);
    const std::uint64_t start = output_.position();
    put_message(batch_message(batch.layout(), dictionary_id));
    const auto metadata_length = static_cast<std::int32_t>(output_.position() - start);
    for (const ByteSpan bytes : batch.body()) {
      output_.put(bytes);
      put_zeros(padding_after(bytes.size()));
    }
    return {static_cast<std::int64_t>(start), metadata_length, 0, batch.layout().body_length};
  }

  void put_message(std::string_view metadata) {
    const std::size_t padding = padding_after(output_.position() + 8 + metadata.size());
    put_number(continuation);
    put_number(static_cast<std::int32_t>(metadata.size() + padding));
    output_.put(metadata);
    put_zeros(padding);
  }

  void put_number(std::int32_t number) { output_.put(std::as_bytes(std::span(&number, 1))); }
  void put_zeros(std::size_t count) { output_.advance_to(std::fill_n(output_.room(), count, '\0')); }

  Writing& writing_;
  Output& output_;
  std::vector<FileBlock> dictionaries_;
  std::vector<FileBlock> batches_;
};

}  // namespace

void write_arrow_file(Writing& writing) {
  ArrowFileWriter(writing).write();
  writing.note_columns(
      [](const Type& type) { return type.id == TypeId::dictionary && !type.fields[0].type->extension.empty(); },
      "the categories of {} are written as plain values: an Arrow file cannot say that they are intervals, periods or "
      "JSON");
}

}  // namespace brine::tables::detail
// NOLINTEND(misc-no-recursion)
