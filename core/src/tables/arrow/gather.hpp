#pragma once

// New arrays from the rows of others: for chunks, the levels of a MultiIndex, sparse columns and run-end encoding.

#include "tables/arrow/lazy_array.hpp"

namespace brine::tables::detail {

/// The rows to gather, in order. It borrows their arrays, whose types must be alike.
class Runs {
 public:
  struct Run {
    const Array* source;  ///< Null for a run of nulls.
    std::size_t first;
    std::size_t count;
  };

  explicit Runs(const Context& context) noexcept : context_(context) {}
  Runs(const Runs&) = delete;
  Runs& operator=(const Runs&) = delete;
  ~Runs() { context_.budget().memory().refund(runs_.size() * sizeof(Run)); }

  void add(const Array* source, std::size_t first, std::uint64_t count);
  void add_nulls(std::uint64_t count) { add(nullptr, 0, count); }
  /// One row, many times.
  void repeat(const Array& source, std::size_t row, std::size_t count);

  [[nodiscard]] std::size_t length() const noexcept { return length_; }
  [[nodiscard]] auto begin() const noexcept { return runs_.begin(); }
  [[nodiscard]] auto end() const noexcept { return runs_.end(); }

 private:
  const Context& context_;
  std::vector<Run> runs_;
  std::size_t length_ = 0;
};

[[nodiscard]] ArrayPtr gather(const TypePtr& type, const Runs& runs, const Context& context);
/// The parts one after another. A single one is not copied.
[[nodiscard]] ArrayPtr concatenate(const TypePtr& type, std::span<const ArrayPtr> parts, const Context& context);
/// The same, on request. A range within one chunk is not copied, unless its type is nested.
[[nodiscard]] LazyArray join_chunks(const TypePtr& type, std::vector<ArrayPtr> chunks, const Context& context);

/// Adds the runs for a range of rows. It must keep their arrays alive.
using SelectRuns = std::function<void(Runs& runs, std::size_t first, std::size_t count)>;
/// Gathers on request from `sources`, whose rows may repeat. The first has the type.
[[nodiscard]] LazyArray gather_lazily(std::span<const ArrayPtr> sources, std::size_t length, SelectRuns select,
                                      const Context& context);

}  // namespace brine::tables::detail
