#pragma once

#include "decode/opcodes.hpp"
#include "graph/cell.hpp"
#include "graph/scratch.hpp"

#include <brine/detail/compiler.hpp>
#include <brine/internal/endian.hpp>
#include <brine/internal/fail.hpp>

#include <bit>
#include <map>
#include <memory>

namespace brine::detail {

/// The values that a pickle has put aside by number. Picklers count up, so an array serves; a number far ahead of the
/// others, and from then on any new one, goes into a map.
class MemoTable {
 public:
  MemoTable(Account& memory, Account& work) noexcept : dense_(memory), memory_(memory), work_(work) {}

  BRINE_ALWAYS_INLINE void put(std::uint64_t index, Cell value) {
    BRINE_LIKELY(index == dense_.size() && !sparse_) ? dense_.push(value) : put_out_of_order(index, value);
  }

  /// MEMOIZE uses the number of entries, which is not always the highest number plus one.
  BRINE_ALWAYS_INLINE void put_next(Cell value) {
    BRINE_LIKELY(gaps_ == 0 && !sparse_) ? dense_.push(value) : put_at_count(value);
  }

  [[nodiscard]] BRINE_ALWAYS_INLINE Cell get(std::uint64_t index) {
    return BRINE_LIKELY(index < dense_.size() && dense_[index] != Cell::absent()) ? dense_[index] : get_sparse(index);
  }

  /// A large memo misses the cache. So this asks early for the entry of what looks like a LONG_BINGET further on.
  BRINE_ALWAYS_INLINE void prefetch_for(std::string_view coming) noexcept {
    constexpr std::size_t cached_entries = 1U << 17U;
    constexpr std::size_t distance = 256;
    constexpr std::size_t width = 64;
    if (dense_.size() < cached_entries || coming.size() < distance + width + sizeof(std::uint32_t)) return;
    const char* const start = coming.data() + distance;
    std::uint64_t places = std::uint64_t{1} << (width - 1);
    for (std::size_t i = 0; i < width; i += 16) {
      places |= std::uint64_t{mask_equal(start + i, static_cast<char>(Op::long_binget))} << i;
    }
    const auto index = load_little<std::uint32_t>(start + std::countr_zero(places) + 1);
    prefetch(&dense_[index < dense_.size() ? index : 0]);
  }

  [[nodiscard]] bool has_missed() const noexcept { return has_missed_; }

  void clear() noexcept {
    dense_.truncate(0);
    sparse_.reset();
    gaps_ = 0;
  }

 private:
  BRINE_NEVER_INLINE void put_at_count(Cell value) {
    put(dense_.size() - gaps_ + (sparse_ ? sparse_->size() : 0), value);
  }

  BRINE_NEVER_INLINE void put_out_of_order(std::uint64_t index, Cell value) {
    constexpr std::size_t widest_gap = 8;
    constexpr std::size_t map_entry_size = 64;
    work_.spend(sparse_ ? price::sorted_item : price::node);
    if (!sparse_ && index <= dense_.size() + widest_gap) {
      for (; dense_.size() <= index; ++gaps_) dense_.push(Cell::absent());
    }
    if (index < dense_.size()) {
      if (std::exchange(dense_[index], value) == Cell::absent()) --gaps_;
      return;
    }
    if (!sparse_) sparse_ = std::make_unique<std::map<std::uint64_t, Cell>>();
    if (sparse_->insert_or_assign(index, value).second) memory_.spend(map_entry_size);
  }

  [[nodiscard]] BRINE_NEVER_INLINE Cell get_sparse(std::uint64_t index) {
    work_.spend(price::sorted_item);
    if (sparse_ && sparse_->contains(index)) return sparse_->at(index);
    has_missed_ = true;
    fail(ErrorCode::malformed,
         "the memo has no entry {}; if one Pickler wrote this after other pickles, read them all with a shared memo "
         "(--each --shared-memo)",
         index);
  }

  Scratch<Cell> dense_;
  std::size_t gaps_ = 0;
  bool has_missed_ = false;
  std::unique_ptr<std::map<std::uint64_t, Cell>> sparse_;
  Account& memory_;
  Account& work_;
};

}  // namespace brine::detail
