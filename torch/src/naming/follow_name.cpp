// Names as paths. Most are paths of the graph as they stand; this adds the others, such as those inside modules.

#include <brine/internal/numpy.hpp>
#include <brine/internal/value_text.hpp>
#include <brine/text.hpp>

#include <algorithm>
#include <exception>

#include "naming/listing.hpp"
#include "naming/speller.hpp"

namespace brine::detail {
namespace {

using Target = std::variant<Value, Tensor>;

Target target_of(const TensorGraph::Node& node) {
  if (node.value.is_none() && node.tensor) return *node.tensor;
  return node.value;
}

Value follow_or_fail(Value root, std::string_view path, Budget& budget) {
  const std::optional<Value> found = follow_path(root, path, budget);
  return found ? *found : at_path(root, path, budget.limits());  // for its error
}

std::optional<Target> find_whole_name(TensorGraph& graph, std::string_view name) {
  const NamedNodes named = list_tensors(graph, true);
  const auto found = std::ranges::find(named.tensors, name, &pytorch::NamedTensor::name);
  if (found == named.tensors.end()) return std::nullopt;
  return target_of(graph.nodes()[named.nodes[found - named.tensors.begin()]]);
}

/// Takes ".part" or "[part]" off the front of `text`, if a step of a path ends there.
bool take_part(std::string_view& text, std::string_view part) {
  const std::string_view close = text.starts_with('[') ? "]" : "";
  if (text.empty() || !text.substr(1).starts_with(part) || !text.substr(1 + part.size()).starts_with(close)) {
    return false;
  }
  text.remove_prefix(1 + part.size() + close.size());
  return text.empty() || text.front() == '.' || text.front() == '[';
}

struct Progress {
  TensorGraph::Index node;
  std::string_view rest;
};

/// Where the longest start of `text` leads along the graph's links.
std::optional<Progress> follow_links(TensorGraph& graph, std::string_view text) {
  Speller speller(graph);
  std::vector<Progress> pending;
  const auto try_link = [&](TensorGraph::Index link, std::string_view rest) {
    graph.budget().work().spend(price::hashed_node + rest.size());
    bool fits = true;
    speller.for_each_part(link, [&](std::string_view part) { fits = fits && take_part(rest, part); });
    if (fits) pending.push_back({graph.links()[link].target, rest});
  };
  for (const TensorGraph::Index link : graph.root_links()) try_link(link, text);

  std::optional<Progress> farthest;
  while (!pending.empty()) {
    const Progress here = pending.back();
    pending.pop_back();
    if (here.rest.size() < (farthest ? farthest->rest : text).size()) farthest = here;
    if (here.rest.empty()) break;
    const TensorGraph::Node& node = graph.nodes()[here.node];
    for (auto link = node.end_link; link-- > node.first_link;) try_link(link, here.rest);
  }
  return farthest;
}

std::optional<Target> find_start_of_name(TensorGraph& graph, std::string_view path) {
  const std::string text = std::string(path.starts_with('[') ? "" : ".").append(path);
  const std::optional<Progress> progress = follow_links(graph, text);
  if (!progress) return std::nullopt;
  const TensorGraph::Node& node = graph.nodes()[progress->node];
  if (progress->rest.empty()) return target_of(node);
  try {
    return follow_or_fail(node.value, progress->rest, graph.budget());
  } catch (const Error& error) {
    const std::string_view start = path.substr(0, path.size() - progress->rest.size());
    throw Error(error.code(), fmt::format("in '{}': {}", start, error.message()), error.location());
  }
}

}  // namespace

Target follow_name(const Document& document, std::string_view path, const NamingOptions& options, Budget& budget) {
  std::optional<Value> plain;
  std::exception_ptr failure;
  try {
    plain = follow_or_fail(document.root(), path, budget);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::over_limit) throw;
    failure = std::current_exception();
  }
  // Where two paths are spelled alike, the name decides which tensor is meant. Other values need no names.
  const bool is_tensor = plain && (plain->find_native<Tensor>() || numpy::is_array(*plain));
  if (plain && (path.empty() || !is_tensor)) return *plain;
  try {
    TensorGraph graph(document, document.root(), options, budget);
    if (std::optional<Target> named = find_whole_name(graph, path)) return *std::move(named);
    if (plain) return *plain;
    if (std::optional<Target> inside = find_start_of_name(graph, path)) return *std::move(inside);
  } catch (const Error&) {
    if (plain) return *plain;  // a file whose tensors cannot be named has no name that could differ
    throw;
  }
  std::rethrow_exception(failure);
}

}  // namespace brine::detail
