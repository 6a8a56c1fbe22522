#pragma once

// Making one value of what several ranks saved under one name.

#include "containers/container.hpp"
#include "tensor/factories.hpp"

namespace brine::detail {

struct RankValue {
  std::uint64_t rank;
  const Document* document;
  Value value;
};

enum class Likeness { same, unknown, different };

/// Compares two values in depth. No tensor data is read: storages are compared by their recorded CRCs, and one that has
/// none makes the answer unknown.
[[nodiscard]] Likeness compare_saved(Value left, Value right, Account& work);

/// Builds the values that the ranks saved whole.
class WholeValues {
 public:
  WholeValues(Builder& builder, Budget& budget) noexcept : builder_(builder), budget_(budget) {}

  /// The value, if each rank saved the same one. Otherwise a dict `{"rank_0": ...}`, since none of them is the whole.
  [[nodiscard]] Value common(std::span<const RankValue> values, std::string_view name);
  /// Says which values were kept for each rank.
  void add_note(Container& container) const;

 private:
  Builder& builder_;
  Budget& budget_;
  std::vector<std::string> kept_apart_;
};

/// The tensor that the chunks make up, where replicas may have saved a chunk several times.
[[nodiscard]] pytorch::Tensor tensor_of_replicas(DType dtype, std::span<const std::int64_t> shape,
                                                 std::vector<Chunk> chunks, Budget& budget);

/// The numbers of the ranks that have a file must count up from `first`, with no gap.
void check_no_rank_is_missing(const std::set<std::uint64_t>& ranks, std::uint64_t first);

}  // namespace brine::detail
