// A CSV file. Threads share the rows of each batch.

#include <algorithm>
#include <deque>
#include <future>
#include <thread>

#include "tables/write/csv_rows.hpp"
#include "tables/write/writers.hpp"

namespace brine::tables::detail {
namespace {

constexpr std::size_t least_cells_per_thread = std::size_t{1} << 14U;
constexpr std::size_t most_cells_per_turn = std::size_t{1} << 18U;

/// Keeps the text that another thread makes, until the rows before it are written.
struct CsvHelper {
  static constexpr std::size_t buffer_size = std::size_t{1} << 15U;

  explicit CsvHelper(const Writing& writing)
      : rows(output, writing.columns().size(), writing.options.exact, writing.budget) {}

  std::string text;
  Output output{[this](ByteSpan bytes) { text += chars_of(bytes); }, nullptr, buffer_size};
  CsvRows rows;
};

class CsvWriter {
 public:
  explicit CsvWriter(Writing& writing)
      : writing_(writing),
        most_threads_(writing.options.threads == all_cores ? std::thread::hardware_concurrency()
                                                           : writing.options.threads),
        rows_(writing.output, writing.columns().size(), writing.options.exact, writing.budget) {}

  void write() {
    rows_.put_names(writing_.columns());
    writing_.in_batches([&](const Array& records) { put_batch(records); });
    std::uint64_t defused = rows_.defused();
    for (const CsvHelper& helper : helpers_) defused += helper.rows.defused();
    if (defused == 0) return;
    writing_.notes.push_back(
        fmt::format("put a ' before {} text{} that a spreadsheet would run as a formula; --exact leaves text as it is",
                    defused, defused == 1 ? "" : "s"));
  }

 private:
  void put_batch(const Array& records) {
    std::vector<CsvColumn> columns;
    columns.reserve(records.children.size());
    for (const ArrayPtr& column : records.children) columns.emplace_back(*column, writing_.budget.work());
    const std::size_t rows_per_turn = std::max<std::size_t>(most_cells_per_turn / columns.size(), 1);
    const std::size_t turns = (records.length + rows_per_turn - 1) / rows_per_turn;
    const std::size_t rows_each = (records.length + turns - 1) / turns;
    const std::size_t threads = hire(columns, rows_each * columns.size());
    for (std::size_t first = 0; first < records.length; first += rows_each)
      put_side_by_side(columns, first, std::min(rows_each, records.length - first), threads);
  }

  /// How many threads can share this many cells. One alone needs no memory for their text.
  std::size_t hire(std::span<const CsvColumn> columns, std::size_t cells) {
    const std::size_t threads = std::min<std::size_t>(cells / least_cells_per_thread, most_threads_);
    if (threads < 2 || std::ranges::any_of(columns, &CsvColumn::is_nested)) return 1;
    std::uint64_t most_text =
        brine::detail::add_saturating(threads * CsvHelper::buffer_size, cells, sizeof(ScalarText));
    for (const CsvColumn& column : columns) most_text = brine::detail::add_saturating(most_text, column.byte_count, 2);
    Account& memory = writing_.budget.memory();
    if (most_text > paid_) {
      if (most_text - paid_ > memory.left() / 2) return 1;
      memory.spend(most_text - paid_);
      paid_ = most_text;
    }
    while (helpers_.size() + 1 < threads) helpers_.emplace_back(writing_);
    return threads;
  }

  void put_side_by_side(std::span<const CsvColumn> columns, std::size_t first, std::size_t count, std::size_t threads) {
    const auto start_of = [=](std::size_t share) { return first + count * share / threads; };
    std::vector<std::future<void>> shares;  // each waits for its thread if an error ends this early
    for (std::size_t share = 1; share < threads; ++share) {
      // It is deferred if no thread is to be had.
      shares.push_back(std::async(std::launch::async | std::launch::deferred, [=, &helper = helpers_[share - 1]] {
        helper.rows.put_rows(columns, start_of(share), start_of(share + 1));
        helper.output.flush();
      }));
    }
    rows_.put_rows(columns, first, start_of(1));
    for (std::size_t i = 0; i < shares.size(); ++i) {
      shares[i].get();
      writing_.output.put(helpers_[i].text);
      helpers_[i].text.clear();
    }
  }

  Writing& writing_;
  unsigned most_threads_;
  CsvRows rows_;
  std::deque<CsvHelper> helpers_;
  std::uint64_t paid_ = 0;
};

}  // namespace

void write_csv(Writing& writing) {
  if (writing.columns().empty() && writing.table.rows > 0) {
    fail(ErrorCode::unsupported, "CSV cannot hold rows that have no columns");
  }
  if (!writing.columns().empty()) CsvWriter(writing).write();
  writing.note_what_text_loses();
}

}  // namespace brine::tables::detail
