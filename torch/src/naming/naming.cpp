#include "naming/naming.hpp"

#include <utility>

#include "naming/path.hpp"

namespace brine::detail {
namespace {

using pytorch::NamedTensor;
using Index = TensorGraph::Index;
constexpr Index nowhere = TensorGraph::nowhere;

void add_name(std::vector<NamedTensor>& names, Path& path, const Tensor& tensor, const TensorGraph& graph) {
  check_limit(&Limits::names, graph.options().limits, names.size() + 1);
  names.push_back({path.name(), tensor});
}

/// Lists every path to a tensor that meets no node twice.
///
/// Objects that point back at their owners make for countless paths that end nowhere. So, as in Johnson's search for
/// circuits, a node that led to no tensor is blocked until one that stood in its way is left with a tensor found.
/// The work between one name and the next is then linear in the graph.
class PathLister {
 public:
  PathLister(TensorGraph& graph, std::vector<NamedTensor>& names)
      : graph_(graph),
        names_(names),
        path_(graph),
        marks_(graph.nodes().size()),
        next_waiting_(graph.links().size(), idle) {}

  void list_from(Index root_link) {
    enter(root_link);
    while (!frames_.empty()) {
      Frame& frame = frames_.back();
      if (frame.next_link == graph_.nodes()[frame.node].end_link) {
        leave();
        continue;
      }
      graph_.work().spend_nodes();
      const Index index = frame.next_link++;
      const TensorGraph::Link& link = graph_.links()[index];
      if (link.visibility == Visibility::listed && marks_[link.target].state == State::open) enter(index);
    }
  }

 private:
  enum class State { open, on_path, blocked };
  static constexpr Index idle = nowhere - 1;  // a link that is in no list

  struct Mark {
    State state = State::open;
    Index first_waiting = nowhere;  // a list of the links from blocked nodes to this one
  };
  struct Frame {
    Index node;
    Index next_link;
    std::size_t names_before;
  };

  void enter(Index link) {
    const Index target = graph_.links()[link].target;
    const TensorGraph::Node& node = graph_.nodes()[target];
    marks_[target].state = State::on_path;
    frames_.push_back({target, node.first_link, names_.size()});
    path_.push(link);
    if (node.tensor) add_name(names_, path_, *node.tensor, graph_);
  }

  void leave() {
    const Frame frame = frames_.back();
    frames_.pop_back();
    path_.pop();
    if (names_.size() > frame.names_before) {
      unblock(frame.node);
    } else {
      block(frame.node);
    }
  }

  void block(Index node) {
    marks_[node].state = State::blocked;
    for (Index link = graph_.nodes()[node].first_link; link < graph_.nodes()[node].end_link; ++link) {
      if (next_waiting_[link] != idle || graph_.links()[link].visibility == Visibility::hidden) continue;
      next_waiting_[link] = std::exchange(marks_[graph_.links()[link].target].first_waiting, link);
    }
  }

  void unblock(Index start) {
    marks_[start].state = State::open;
    freed_.push_back(start);
    while (!freed_.empty()) {
      Index link = std::exchange(marks_[freed_.back()].first_waiting, nowhere);
      freed_.pop_back();
      for (; link != nowhere; link = std::exchange(next_waiting_[link], idle)) {
        const Index source = graph_.links()[link].source;
        if (marks_[source].state != State::blocked) continue;
        marks_[source].state = State::open;
        freed_.push_back(source);
      }
    }
  }

  TensorGraph& graph_;
  std::vector<NamedTensor>& names_;
  Path path_;
  std::vector<Frame> frames_;
  std::vector<Mark> marks_;
  std::vector<Index> next_waiting_;
  std::vector<Index> freed_;
};

/// Finds the tensors that only hidden links lead to, and one way to each.
class HiddenFinder {
 public:
  HiddenFinder(TensorGraph& graph, std::optional<Index> root_link, std::span<const Index> side_links)
      : graph_(graph), way_in_(graph.nodes().size(), nowhere) {
    if (root_link) discover(*root_link, Visibility::listed);
    const std::size_t listed_count = order_.size();
    for (std::size_t i = 0; i < listed_count; ++i) {
      const TensorGraph::Node& node = graph.nodes()[order_[i]];
      for (Index link = node.first_link; link < node.end_link; ++link) discover(link, Visibility::hidden);
    }
    for (const Index link : side_links) discover(link, Visibility::hidden);
    order_.erase(order_.begin(), order_.begin() + static_cast<std::ptrdiff_t>(listed_count));
    std::erase_if(order_, [&](Index node) { return !graph.nodes()[node].tensor; });
  }

  [[nodiscard]] std::size_t count() const noexcept { return order_.size(); }

  void list(std::vector<NamedTensor>& names) {
    Path path(graph_);
    std::vector<Index> way;
    for (const Index tensor : order_) {
      way.clear();
      for (Index node = tensor; node != nowhere; node = graph_.links()[way.back()].source) way.push_back(way_in_[node]);
      graph_.work().spend_nodes(way.size());
      while (!path.empty()) path.pop();
      for (std::size_t step = way.size(); step-- > 0;) path.push(way[step]);
      add_name(names, path, *graph_.nodes()[tensor].tensor, graph_);
    }
  }

 private:
  /// Depth first, through listed links and, if `farthest` says so, hidden ones.
  void discover(Index start, Visibility farthest) {
    pending_.push_back(start);
    while (!pending_.empty()) {
      const Index index = pending_.back();
      pending_.pop_back();
      const TensorGraph::Link& link = graph_.links()[index];
      if (link.visibility > farthest || way_in_[link.target] != nowhere) continue;
      way_in_[link.target] = index;
      order_.push_back(link.target);
      const TensorGraph::Node& node = graph_.nodes()[link.target];
      for (Index next = node.end_link; next-- > node.first_link;) pending_.push_back(next);
    }
  }

  TensorGraph& graph_;
  std::vector<Index> way_in_;  // the link by which each node was first reached
  std::vector<Index> order_;
  std::vector<Index> pending_;
};

}  // namespace

pytorch::StateDict name_tensors(const Document& document, Value root, const NamingOptions& options) {
  TensorGraph graph(options);
  const std::optional<Index> root_link = graph.add_root(document, root, {});
  std::vector<Index> side_links;
  for (const auto& [name, side] : options.side_pickles) {
    if (const auto link = graph.add_root(*side, side->root(), {graph.keep(std::string(name))}))
      side_links.push_back(*link);
  }

  std::vector<NamedTensor> names;
  names.reserve(graph.tensor_count());
  std::size_t hidden_count = 0;
  if (root_link) PathLister(graph, names).list_from(*root_link);
  if (graph.has_hidden_links() || !side_links.empty()) {
    HiddenFinder hidden(graph, root_link, side_links);
    if (options.all) {
      hidden.list(names);
    } else {
      hidden_count = hidden.count();
    }
  }
  return TensorAccess::with_distinct_names(std::move(names), hidden_count);
}

}  // namespace brine::detail
