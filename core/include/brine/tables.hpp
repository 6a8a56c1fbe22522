#pragma once

// pandas frames, pyarrow tables and NumPy record arrays as tables of Arrow columns. These functions are in the library
// brine::tables; docs/tables.md has the rules for names, types and nulls.

#include <brine/registry.hpp>
#include <brine/tables/column.hpp>

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

// Every library that speaks Arrow's C data interface defines these, and so does <brine/tables/arrow_abi.h>.
struct ArrowSchema;
struct ArrowArray;
struct ArrowArrayStream;

namespace brine {
namespace tables {

/// Whether `Table` can read a value, judged by its class alone. Only reading it shows whether it is well formed.
[[nodiscard]] bool is_table(Value value);

/// The names of a table's columns and index levels. It reads no cells.
[[nodiscard]] std::vector<std::string> column_names(Value table, const Limits& limits = {});

struct ReadOptions {
  /// Reads only the columns and index levels with these names, in this order. Each must be there and be readable.
  std::optional<std::vector<std::string>> columns{};
  Limits limits{};
};

/// A column that was left out, and why.
struct Unreadable {
  std::string name;
  Error error;
};

/// Named columns of one length. All that the file claims about them has been checked. A table is immutable, cheap to
/// copy, and safe to read from many threads.
class Table {
 public:
  /// The table keeps the bytes that it shares with the value's document alive, so it may outlive that.
  explicit Table(Value value, const ReadOptions& options = {});

  [[nodiscard]] std::size_t row_count() const noexcept;
  /// The columns in order, then the levels of the index. Names may repeat.
  [[nodiscard]] std::span<const Column> columns() const& noexcept;
  std::span<const Column> columns() const&& = delete;  // the span would outlive its table
  /// The first column with this name. Throws `ErrorCode::not_found`, or the reason why it could not be read.
  [[nodiscard]] Column operator[](std::string_view name) const;

  [[nodiscard]] std::vector<Unreadable> unreadable() const;
  /// All that was left out or changed, unreadable columns included, as sentences for the user.
  [[nodiscard]] std::vector<std::string> notes() const;

  /// Arrow's C stream interface, in batches of rows. The caller releases the stream, which may outlive the table.
  void export_stream(ArrowArrayStream* stream) const;
  /// Arrow's C data interface: all rows as one array of structs. The caller releases both.
  void export_array(ArrowSchema* schema, ArrowArray* array) const;

 private:
  explicit Table(std::shared_ptr<const detail::Contents> contents) noexcept : contents_(std::move(contents)) {}
  friend detail::Access;

  std::shared_ptr<const detail::Contents> contents_;
};

/// A table somewhere in a file.
struct Found {
  std::string path;  ///< For `at_path`.
  Value value;
  std::string kind;  ///< Its class, such as "DataFrame".
  std::size_t row_count = 0;
  std::size_t column_count = 0;  ///< Without the levels of the index.
  /// True for an index or an array by itself. It can be read as a table, but is rarely what a user is looking for.
  bool is_minor = false;
  /// What it holds beside its cells and labels, such as a frame's `attrs`. Rows leave that out too.
  std::vector<std::string> notes{};
  std::optional<Error> error{};  ///< Why it cannot be read at all.
};

/// Every table in `root`, itself included, once each and in file order. It reads no cells.
[[nodiscard]] std::vector<Found> find_tables(Value root, const Limits& limits = {});

enum class FileFormat {
  arrow,  ///< Arrow's IPC file format, also known as Feather.
  csv,    ///< RFC 4180.
  jsonl,  ///< A JSON object on a line for each row.
};

/// The format with this name, which is also its extension. "feather" and "ndjson" are known too.
[[nodiscard]] std::optional<FileFormat> find_format(std::string_view name) noexcept;

struct WriteOptions {
  /// Writes only the columns and index levels with these names, in this order. Each must be there and be readable.
  std::optional<std::vector<std::string>> columns{};
  /// In CSV, writes text as it is. Otherwise what a spreadsheet would run as a formula gets a leading `'`.
  bool exact = false;
  /// How many threads may make the text of a large CSV file, or `all_cores`. The output does not depend on it.
  unsigned threads = 1;
  /// Called between batches with the rows written so far, and their total. It may throw to stop the writing.
  std::function<void(std::uint64_t done, std::uint64_t total)> progress{};
  Limits limits{};
};

/// Streams a table, and returns notes on what the format could not hold. Those of the table are not repeated.
std::vector<std::string> write(const Table& table, FileFormat format, const Writer& output,
                               const WriteOptions& options = {});
/// `path` is replaced only once the whole of it is written.
std::vector<std::string> write_file(const Table& table, FileFormat format, const std::filesystem::path& path,
                                    const WriteOptions& options = {});

/// The same for a table that has not been read. Its cells are read a batch at a time, which takes less memory than a
/// `Table`, and the notes include those that a `Table` would have.
std::vector<std::string> write(Value table, FileFormat format, const Writer& output, const WriteOptions& options = {});
std::vector<std::string> write_file(Value table, FileFormat format, const std::filesystem::path& path,
                                    const WriteOptions& options = {});

struct ShowOptions {
  std::size_t width = 100;  ///< Columns in the middle are left out until the lines fit.
  bool full = false;        ///< Shows every row and column, and cuts no cell short.
  Limits limits{};
};

/// A table for people, as pandas prints one: head, tail, shape and dtypes. Safe for a terminal; no final newline.
void show(Value table, const Writer& output, const ShowOptions& options = {});

/// Adds the data classes of pandas and pyarrow. Strict mode then allows them, and in a document that was loaded with
/// `registry` a table reads as a list of dicts, one for each row: `value.as<std::vector<Row>>()`. Its
/// reading is partial if it holds more than those, such as a frame's `attrs`.
void add_classes(Registry& registry);

}  // namespace tables

// With <brine/convert.hpp>, this gives `value.as<tables::Table>()`.

class Conversion;
template <class T>
struct Converter;

template <>
struct Converter<tables::Table> {
  static tables::Table from(Value value, Conversion& conversion);
};

}  // namespace brine
