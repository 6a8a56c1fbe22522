#pragma once

// A document as naming sees it: only values that can hold a tensor, each once, linked by the parts of names.

#include <brine/detail/budget.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <deque>

#include "naming/naming.hpp"
#include "tensor/access.hpp"

namespace brine::detail {

/// What a link adds to a name: a word, a key or index, both, or nothing.
struct Label {
  const char* word = nullptr;
  std::optional<Value> key{};
};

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

  explicit TensorGraph(const NamingOptions& options);

  /// Adds all that can be reached from `root`. Returns the link to it, or nothing if it can hold no tensor.
  std::optional<Index> add_root(const Document& document, Value root, Label label);

  [[nodiscard]] const std::vector<Node>& nodes() const noexcept { return nodes_; }
  [[nodiscard]] const std::vector<Link>& links() const noexcept { return links_; }
  [[nodiscard]] std::size_t tensor_count() const noexcept { return tensor_count_; }
  [[nodiscard]] bool has_hidden_links() const noexcept { return has_hidden_links_; }

  [[nodiscard]] const NamingOptions& options() const noexcept { return options_; }
  [[nodiscard]] Account& work() noexcept { return work_; }
  [[nodiscard]] Account& memory() noexcept { return memory_; }

  // These give the node that is being expanded its links, in order.

  void link(Label label, Value child, Visibility visibility = Visibility::listed);
  /// To a tensor that is no value of the document.
  void link(Label label, Tensor child);
  /// Makes room for a container's links at once. Most large ones hold no tensor, so `sample` is one of its values.
  void expect_links(std::size_t count, Value sample);
  /// Keeps a word for a label.
  [[nodiscard]] const char* keep(std::string word);

 private:
  Index add_node(Node node);
  void add_link(Label label, Index target, Visibility visibility);
  [[nodiscard]] std::optional<Tensor> tensor_of(Value value, const Document& document);

  const NamingOptions& options_;
  Account work_;
  Account memory_;
  std::vector<Node> nodes_;
  std::vector<Link> links_;
  boost::unordered_flat_map<const void*, Index> indices_;
  std::deque<std::string> words_;
  Index expanding_ = nowhere;
  std::size_t tensor_count_ = 0;
  bool has_hidden_links_ = false;
};

/// Whether a value is, or may hold, a tensor. It does not look inside.
[[nodiscard]] bool may_hold_tensor(Value value);

/// Links a container or object to what it holds.
void link_contents(Value value, TensorGraph& graph);

/// Links a tensor to its components and attributes. Returns whether it is to be listed itself.
[[nodiscard]] bool link_tensor_parts(Value value, const Tensor& tensor, TensorGraph& graph);

/// If the object is an `nn.Module` or a TorchScript module, links it to what its `state_dict()` gives and says so.
[[nodiscard]] bool link_state_dict(Object object, TensorGraph& graph);

/// `value.attrs()`, charged to the graph's budget.
[[nodiscard]] std::vector<Entry> attributes_of(Value value, TensorGraph& graph);

}  // namespace brine::detail
