// Objects that point back at their owners make for countless ways that end nowhere. So, as in Johnson's search for
// circuits, a node that led to no tensor is blocked until one that stood in its way is left with a tensor found.
// The work between one tensor and the next is then linear in the graph.

#include "naming/ways.hpp"

#include <utility>

namespace brine::detail {

WayFinder::WayFinder(TensorGraph& graph, Speller& speller)
    : graph_(graph),
      speller_(speller),
      selection_(graph.options().under ? '.' + std::string(*graph.options().under) + '.' : ""),
      marks_(graph.nodes().size()),
      next_waiting_(graph.links().size(), idle) {}

template <class Follows>
bool WayFinder::search(Index root_link, Follows follows, const Visit& visit, std::uint64_t most_steps) {
  bool goes_on = enter(root_link, 0, visit);
  while (goes_on && !frames_.empty()) {
    Frame& frame = frames_.back();
    if (frame.next_link == graph_.nodes()[frame.node].end_link) {
      leave();
      continue;
    }
    graph_.budget().work().spend(price::naming_step);
    const Index link = frame.next_link++;
    goes_on = most_steps-- > 0;
    if (!goes_on || !follows(link)) continue;
    const State state = marks_[graph_.links()[link].target].state;
    has_met_cycle_ = has_met_cycle_ || state == State::on_way;
    if (state == State::open) goes_on = enter(link, frame.matched, visit);
  }
  for (; !frames_.empty(); frames_.pop_back()) speller_.pop();
  return goes_on;
}

bool WayFinder::all_ways(Index root_link, const Visit& visit, std::uint64_t most_steps) {
  const auto follows = [&](Index link) { return graph_.links()[link].visibility == Visibility::listed; };
  return search(root_link, follows, visit, most_steps);
}

void WayFinder::shortest_ways(Index root_link, const Visit& visit) {
  std::vector<Index> way_in(graph_.nodes().size(), TensorGraph::nowhere);
  const auto follows = [&](Index index) {
    const TensorGraph::Link& link = graph_.links()[index];
    if (!is_inside(frames_.back())) return link.visibility == Visibility::listed;
    if (way_in[link.source] == TensorGraph::nowhere) claim_nearest(link.source, way_in);
    return way_in[link.target] == index;
  };
  search(root_link, follows, visit, UINT64_MAX);
}

void WayFinder::given_ways(Index root_link, std::span<const Index> way_in, const Visit& visit) {
  const auto follows = [&](Index link) { return way_in[graph_.links()[link].target] == link; };
  if (follows(root_link)) search(root_link, follows, visit, UINT64_MAX);
}

/// Breadth first from the node at hand, through what has no way in yet.
void WayFinder::claim_nearest(Index start, std::vector<Index>& way_in) {
  way_in[start] = idle;
  std::vector<Index> reached{start};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const TensorGraph::Node& node = graph_.nodes()[reached[next]];
    for (Index index = node.first_link; index < node.end_link; ++index) {
      const TensorGraph::Link& link = graph_.links()[index];
      const bool is_free = way_in[link.target] == TensorGraph::nowhere && marks_[link.target].state != State::on_way;
      if (link.visibility == Visibility::hidden || !is_free) continue;
      way_in[link.target] = index;
      reached.push_back(link.target);
    }
  }
}

/// How much of the selection is matched after this link; nothing if the link leaves it.
std::optional<std::size_t> WayFinder::match(Index link, std::size_t matched) {
  if (matched == selection_.size()) return matched;
  bool fits = true;
  const auto take = [&](std::string_view text) {
    text = text.substr(0, selection_.size() - matched);
    fits = fits && std::string_view(selection_).substr(matched).starts_with(text);
    matched += text.size();
  };
  speller_.for_each_part(link, [&](std::string_view part) {
    take(".");
    take(part);
  });
  return fits && (matched == selection_.size() || selection_[matched] == '.') ? std::optional(matched) : std::nullopt;
}

bool WayFinder::enter(Index link, std::size_t matched, const Visit& visit) {
  const std::optional<std::size_t> now_matched = match(link, matched);
  if (!now_matched) return true;
  const Index target = graph_.links()[link].target;
  const TensorGraph::Node& node = graph_.nodes()[target];
  marks_[target].state = State::on_way;
  frames_.push_back({target, node.first_link, found_, *now_matched});
  speller_.push(link);
  if (!node.tensor || *now_matched < selection_.size()) return true;
  ++found_;
  return visit(target);
}

void WayFinder::leave() {
  const Frame frame = frames_.back();
  frames_.pop_back();
  speller_.pop();
  // Before the selection is reached, links were passed over, so finding nothing says nothing about the node.
  if (found_ > frame.found_before || frame.matched < selection_.size()) {
    unblock(frame.node);
  } else {
    block(frame.node);
  }
}

void WayFinder::block(Index node) {
  marks_[node].state = State::blocked;
  for (Index link = graph_.nodes()[node].first_link; link < graph_.nodes()[node].end_link; ++link) {
    if (next_waiting_[link] != idle || graph_.links()[link].visibility == Visibility::hidden) continue;
    next_waiting_[link] = std::exchange(marks_[graph_.links()[link].target].first_waiting, link);
  }
}

void WayFinder::unblock(Index start) {
  marks_[start].state = State::open;
  pending_.push_back(start);
  while (!pending_.empty()) {
    Index link = std::exchange(marks_[pending_.back()].first_waiting, TensorGraph::nowhere);
    pending_.pop_back();
    for (; link != TensorGraph::nowhere; link = std::exchange(next_waiting_[link], idle)) {
      const Index source = graph_.links()[link].source;
      if (marks_[source].state != State::blocked) continue;
      marks_[source].state = State::open;
      pending_.push_back(source);
    }
  }
}

}  // namespace brine::detail
