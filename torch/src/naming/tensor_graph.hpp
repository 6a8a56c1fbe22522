#pragma once

// A document as naming sees it: only values that can hold a tensor, each once, linked by the parts of names.

#include <brine/detail/budget.hpp>
#include <brine/internal/node_map.hpp>

#include <deque>

#include "naming/modules.hpp"
#include "tensor/access.hpp"

namespace brine::detail {

enum class Visibility : bool {
  listed,
  hidden,  ///< The fixed names leave out what lies behind it.
};

class TensorGraph {
 public:
  using Index = std::uint32_t;
  static constexpr Index nowhere = UINT32_MAX;

  struct Link {
    Label label;
    Index source;  ///< `nowhere` for a root.
    Index target;
    Visibility visibility;
  };

  struct Node {
    Value value;
    std::optional<Tensor> tensor{};
    Index first_link = 0;
    Index end_link = 0;
  };

  /// Holds all that can be reached from `root` and from the side pickles.
  TensorGraph(const Document& document, Value root, const NamingOptions& options, Budget& budget);

  /// The link to the root, unless that can hold no tensor.
  [[nodiscard]] std::optional<Index> root_link() const noexcept { return root_link_; }
  /// That link, and those to the side pickles.
  [[nodiscard]] const std::vector<Index>& root_links() const noexcept { return root_links_; }
  [[nodiscard]] const LargeVector<Node>& nodes() const noexcept { return nodes_; }
  [[nodiscard]] const LargeVector<Link>& links() const noexcept { return links_; }
  [[nodiscard]] std::size_t tensor_count() const noexcept { return tensor_count_; }
  /// Whether some link is hidden.
  [[nodiscard]] bool may_hide() const noexcept { return may_hide_; }
  /// Whether some node has several links to it.
  [[nodiscard]] bool has_sharing() const noexcept { return links_.size() > nodes_.size(); }

  [[nodiscard]] const NamingOptions& options() const noexcept { return options_; }
  [[nodiscard]] Budget& budget() const noexcept { return budget_; }

  // These give the node that is being expanded its links, in order.

  void link(const Label& label, Value child, Visibility visibility = Visibility::listed);
  /// To a tensor that is no value of the document.
  void link(const Label& label, Tensor child);
  /// Makes room for a container's links at once. Most large ones hold no tensor, so `sample` is one of its values.
  void expect_links(std::size_t count, Value sample);
  /// Keeps a word for a label.
  [[nodiscard]] std::string_view keep(std::string word);

 private:
  void add_root(const Document& document, Value root, const Label& label, Visibility visibility);
  Index add_node(Node node);
  void add_link(const Label& label, Index target, Visibility visibility);
  [[nodiscard]] std::optional<Tensor> tensor_of(Value value, const Document& document);

  const NamingOptions& options_;
  Budget& budget_;
  std::optional<Index> root_link_;
  std::vector<Index> root_links_;
  LargeVector<Node> nodes_;
  LargeVector<Link> links_;
  NodeMap<Index> indices_;
  std::deque<std::string> words_;
  Index expanding_ = nowhere;
  std::size_t tensor_count_ = 0;
  bool may_hide_ = false;
};

/// Links a container or object to what it holds.
void link_contents(Value value, TensorGraph& graph);

/// Links a tensor to its components and attributes. Returns whether it is to be listed itself.
[[nodiscard]] bool link_tensor_parts(Value value, const Tensor& tensor, TensorGraph& graph);

}  // namespace brine::detail
