#pragma once

#include <functional>

#include "naming/speller.hpp"

namespace brine::detail {

/// Goes along ways from a root to the tensors, depth first, inside what `NamingOptions::under` selects.
/// No way meets a node twice.
class WayFinder {
 public:
  using Index = TensorGraph::Index;
  /// Is told of a tensor's node while the speller stands on it. Returns whether to go on.
  using Visit = std::function<bool(Index node)>;

  WayFinder(TensorGraph& graph, Speller& speller);

  /// Every way through listed links. Returns false if `visit` did, or if `most_steps` do not suffice.
  bool all_ways(Index root_link, const Visit& visit, std::uint64_t most_steps = UINT64_MAX);
  /// One shortest way to each tensor, through listed links.
  void shortest_ways(Index root_link, const Visit& visit);
  /// The ways that enter each node by its link in `way_in`.
  void given_ways(Index root_link, std::span<const Index> way_in, const Visit& visit);

  /// Whether a link was passed over because it leads back to a node on the way.
  [[nodiscard]] bool has_met_cycle() const noexcept { return has_met_cycle_; }

 private:
  enum class State { open, on_way, blocked };
  static constexpr Index idle = TensorGraph::nowhere - 1;  // a link that is in no list

  struct Mark {
    State state = State::open;
    Index first_waiting = TensorGraph::nowhere;  // a list of the links from blocked nodes to this one
  };
  struct Frame {
    Index node;
    Index next_link;
    std::uint64_t found_before;
    std::size_t matched;  // bytes of `selection_`
  };

  template <class Follows>
  bool search(Index root_link, Follows follows, const Visit& visit, std::uint64_t most_steps);
  bool enter(Index link, std::size_t matched, const Visit& visit);
  void leave();
  [[nodiscard]] std::optional<std::size_t> match(Index link, std::size_t matched);
  [[nodiscard]] bool is_inside(const Frame& frame) const noexcept { return frame.matched + 1 >= selection_.size(); }
  void claim_nearest(Index start, std::vector<Index>& way_in);
  void block(Index node);
  void unblock(Index start);

  TensorGraph& graph_;
  Speller& speller_;
  std::string selection_;  // the text that selected names start with
  std::vector<Frame> frames_;
  std::vector<Mark> marks_;
  std::vector<Index> next_waiting_;
  std::vector<Index> pending_;
  std::uint64_t found_ = 0;
  bool has_met_cycle_ = false;
};

}  // namespace brine::detail
