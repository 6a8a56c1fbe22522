#pragma once

// MEMOIZE numbers an entry by the size of the memo. So a pickle that uses it and then takes from the memo means one
// thing alone, and another after earlier pickles of the same `Pickler`; and both may be well formed.

#include <brine/buffer.hpp>

#include <cstddef>
#include <unordered_set>

namespace brine::detail {

/// Whether this pickle reads differently with a memo that is not empty at its start.
[[nodiscard]] bool depends_on_memo_size(ByteSpan pickle);

/// Watches the first MiB of pickles that are read as separate, for one that might as well have had a shared memo.
class MemoDoubt {
 public:
  /// True at most once.
  [[nodiscard]] bool arises_at(ByteSpan pickle);

 private:
  std::unordered_set<std::size_t> earlier_strs_;  // hashes
  std::size_t room_ = std::size_t{1} << 20U;
  bool is_first_ = true;
};

}  // namespace brine::detail
