#include "naming/listing.hpp"

#include <brine/internal/holdings.hpp>

#include <fmt/core.h>

#include <algorithm>

#include "naming/ways.hpp"
#include "state_dict/access.hpp"
#include "tensor/safetensors_dtypes.hpp"

namespace brine::detail {
namespace {

using Index = TensorGraph::Index;
constexpr Index nowhere = TensorGraph::nowhere;

/// Whether a file with a copy of the elements for each name would be out of all proportion to the tensors.
class Copies {
 public:
  explicit Copies(const TensorGraph& graph) : graph_(graph), is_counted_(graph.nodes().size()) {}

  void add(Index node, std::uint64_t name_size) {
    const Tensor& tensor = *graph_.nodes()[node].tensor;
    header_ += name_size + header_entry_size + tensor.shape().size_bytes();
    all_ = add_saturating(all_, tensor.size_bytes());
    if (!is_counted_[node]) distinct_ = add_saturating(distinct_, tensor.size_bytes());
    is_counted_[node] = true;
  }

  [[nodiscard]] bool are_too_many(std::uint64_t input_size) const noexcept {
    return header_ >= longest_safetensors_header ||
           add_saturating(all_, header_) > Limits::strict().output.for_input(std::max(input_size, distinct_));
  }

 private:
  static constexpr std::uint64_t header_entry_size = 72;  // besides the name and the shape

  const TensorGraph& graph_;
  std::vector<bool> is_counted_;
  std::uint64_t header_ = 0;
  std::uint64_t all_ = 0;
  std::uint64_t distinct_ = 0;
};

/// Whether naming every way would give more than anyone can use. The bounds are at least what `Limits::strict()` lets
/// through, so a low limit is an error and drops no name, and they do not grow far, so a high one changes little.
bool explodes(TensorGraph& graph, Index root_link, Speller& speller) {
  if (!graph.has_sharing()) return false;
  constexpr Limits strict = Limits::strict();
  const std::uint64_t most_names = std::clamp(graph.budget().limits().names.floor, strict.names.floor,
                                              4 * strict.names.floor + 64 * graph.links().size());
  const std::uint64_t input_size = most_names - strict.names.floor;
  const std::uint64_t most_bytes = strict.memory.for_input(input_size);
  std::uint64_t names = 0;
  std::uint64_t bytes = 0;
  Copies copies(graph);
  const auto count = [&](Index node) {
    if (graph.options().copies_each) copies.add(node, speller.size());
    bytes = add_saturating(bytes, sizeof(pytorch::NamedTensor) + speller.size());
    return ++names <= most_names && bytes <= most_bytes;
  };
  WayFinder finder(graph, speller);
  if (!finder.all_ways(root_link, count, strict.work.for_input(input_size) / price::node)) return true;
  // Without a cycle the names are those of tied weights, which whoever loads the file expects.
  return finder.has_met_cycle() && copies.are_too_many(input_size);
}

/// Finds the tensors that only hidden links lead to, and one way to each.
class HiddenFinder {
 public:
  explicit HiddenFinder(const TensorGraph& graph) : graph_(graph), way_in_(graph.nodes().size(), nowhere) {
    if (graph.root_link()) discover(*graph.root_link(), Visibility::listed);
    const std::size_t listed_count = order_.size();
    for (std::size_t i = 0; i < listed_count; ++i) {
      const TensorGraph::Node& node = graph.nodes()[order_[i]];
      for (Index link = node.first_link; link < node.end_link; ++link) discover(link, Visibility::hidden);
    }
    for (const Index link : graph.root_links()) discover(link, Visibility::hidden);
    order_.erase(order_.begin(), order_.begin() + static_cast<std::ptrdiff_t>(listed_count));
    std::erase_if(order_, [&](Index node) { return !graph.nodes()[node].tensor; });
  }

  [[nodiscard]] std::span<const Index> tensors() const noexcept { return order_; }
  [[nodiscard]] std::span<const Index> way_in() const noexcept { return way_in_; }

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

  const TensorGraph& graph_;
  std::vector<Index> way_in_;  // the link by which each node was first reached
  std::vector<Index> order_;
  std::vector<Index> pending_;
};

class Lister {
 public:
  explicit Lister(TensorGraph& graph) : graph_(graph), speller_(graph) {
    names_.reserve(graph.tensor_count());
    nodes_.reserve(graph.tensor_count());
  }

  void add_listed(Index root_link) {
    const auto add_here = [&](Index node) {
      add(speller_.name(), node);
      return true;
    };
    if (explodes(graph_, root_link, speller_)) {
      WayFinder(graph_, speller_).shortest_ways(root_link, add_here);
      notes_.emplace_back("too many paths lead to the same tensors, so each is named once, by its shortest path");
    } else {
      WayFinder(graph_, speller_).all_ways(root_link, add_here);
    }
  }

  void add_hidden(const HiddenFinder& hidden) {
    boost::unordered_flat_map<Index, std::optional<std::string>> names;
    for (const Index node : hidden.tensors()) names.try_emplace(node);
    const auto keep = [&](Index node) {
      if (const auto entry = names.find(node); entry != names.end()) entry->second = speller_.name();
      return true;
    };
    WayFinder finder(graph_, speller_);
    for (const Index root : graph_.root_links()) finder.given_ways(root, hidden.way_in(), keep);
    for (const Index node : hidden.tensors()) {
      if (std::optional<std::string>& name = names.at(node)) add(*std::move(name), node);
    }
  }

  NamedNodes finish(std::size_t hidden_count) && {
    if (const std::size_t count = speller_.shortened_count(); count > 0) {
      notes_.push_back(fmt::format("{} longer than {} bytes, and {} shortened in the middle",
                                   count == 1 ? "1 name is" : fmt::format("{} names are", count),
                                   graph_.budget().limits().name_length.floor, count == 1 ? "was" : "were"));
    }
    auto tensors = StateDictAccess::with_distinct_names(std::move(names_), hidden_count, std::move(notes_));
    return {graph_.options().under ? StateDictAccess::as_selection(tensors) : tensors, std::move(nodes_)};
  }

 private:
  void add(std::string name, Index node) {
    check_limit(&Limits::names, graph_.budget().limits(), names_.size() + 1);
    names_.push_back({std::move(name), *graph_.nodes()[node].tensor});
    nodes_.push_back(node);
  }

  TensorGraph& graph_;
  Speller speller_;
  std::vector<pytorch::NamedTensor> names_;
  std::vector<Index> nodes_;
  std::vector<std::string> notes_;
};

}  // namespace

NamedNodes list_tensors(TensorGraph& graph, bool all) {
  if (graph.tensor_count() == 0) return {};
  Lister lister(graph);
  if (graph.root_link()) lister.add_listed(*graph.root_link());
  if (!graph.may_hide()) return std::move(lister).finish(0);
  const HiddenFinder hidden(graph);
  if (all) lister.add_hidden(hidden);
  return std::move(lister).finish(all ? 0 : hidden.tensors().size());
}

pytorch::StateDict name_tensors(const Document& document, Value root, const NamingOptions& options, Budget& budget) {
  const bool is_alone = root.is(document.root()) && options.side_pickles.empty();
  if (is_alone && !may_hold_arrays(document)) return {};
  TensorGraph graph(document, root, options, budget);
  return list_tensors(graph, options.all).tensors;
}

}  // namespace brine::detail
