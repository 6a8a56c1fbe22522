#pragma once

#include "naming/tensor_graph.hpp"

namespace brine::detail {

/// The links from the root to the node at hand. It is spelled only when a name is wanted, so a branch that holds no
/// tensor costs no text and cannot pass the limit on a name's length.
class Path {
 public:
  explicit Path(TensorGraph& graph) noexcept : graph_(graph) {}

  void push(TensorGraph::Index link) { links_.push_back(link); }
  void pop();
  [[nodiscard]] bool empty() const noexcept { return links_.empty(); }

  /// The name, charged to the graph's budgets.
  [[nodiscard]] std::string name();

 private:
  void append(std::string_view part);
  [[nodiscard]] std::string_view key_text(Value key);

  TensorGraph& graph_;
  std::vector<TensorGraph::Index> links_;
  std::string text_;                 // each part with a dot before it
  std::vector<std::size_t> starts_;  // where the text of each link starts, for those that are spelled so far
  std::string number_text_;
  boost::unordered_flat_map<const void*, std::string> key_texts_;
};

}  // namespace brine::detail
