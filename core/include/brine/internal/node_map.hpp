#pragma once

#include <brine/internal/large_memory.hpp>
#include <brine/internal/node_set.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstddef>
#include <utility>

namespace brine::detail {

/// A map from identities. A walk asks for few of its entries, or for all in the order in which it added them, and
/// neither needs a hash table, whose every use misses the cache. So that is built only for other lookups.
template <class Mapped>
class NodeMap {
 public:
  [[nodiscard]] bool empty() const noexcept { return entries_.empty(); }
  void reserve_more(std::size_t count) { entries_.reserve(entries_.size() + count); }

  /// Returns whether the node is new. If not, it keeps what it has.
  bool add(const void* node, Mapped mapped) {
    if (!nodes_.insert(node)) return false;
    entries_.emplace_back(node, std::move(mapped));
    return true;
  }

  /// Null if there is none. It is valid until the next `add`.
  [[nodiscard]] const Mapped* find(const void* node) {
    if (!nodes_.contains(node)) return nullptr;
    if (entries_.back().first == node) return &entries_.back().second;
    if (entries_[last_found_].first == node) return &entries_[last_found_].second;
    if (last_found_ + 1 < entries_.size() && entries_[last_found_ + 1].first == node) {
      return &entries_[++last_found_].second;
    }
    while (positions_.size() < entries_.size()) {
      const std::size_t position = positions_.size();
      positions_.emplace(entries_[position].first, position);
    }
    last_found_ = positions_.at(node);
    return &entries_[last_found_].second;
  }

 private:
  NodeSet nodes_;
  LargeVector<std::pair<const void*, Mapped>> entries_;
  boost::unordered_flat_map<const void*, std::size_t> positions_;
  std::size_t last_found_ = 0;
};

}  // namespace brine::detail
