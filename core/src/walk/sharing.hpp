#pragma once

#include <brine/detail/budget.hpp>
#include <brine/internal/node_set.hpp>
#include <brine/value.hpp>

namespace brine::detail {

/// Which containers and objects of a graph are reached more than once, and how large that makes it as a tree. Finding
/// out is linear in the graph's size, and about as quick as decoding it.
class Sharing {
 public:
  Sharing(Value root, Account& work);

  [[nodiscard]] bool is_shared(const void* node) { return shared_.contains(node); }
  /// Its cells at `per_cell` each, and the bytes of its strings, as often as they are reached. With a cycle, the
  /// largest number.
  [[nodiscard]] std::uint64_t size_as_tree(std::uint64_t per_cell);

 private:
  Value root_;
  NodeSet shared_;
  bool has_shared_ = false;
  std::uint64_t cells_ = 0;
  std::uint64_t bytes_ = 0;
};

}  // namespace brine::detail
