#pragma once

#include "decode/unpickler.hpp"

namespace brine::detail {

/// The parts of one load, wired together.
struct Loading {
  /// `bytes` is a view or a `Reader`; `allowed` is the load's own limits, or a budget to borrow.
  template <class Bytes, class Allowed>
  Loading(const Bytes& bytes, const LoadOptions& options, Allowed& allowed)
      : graph(allowed, ErrorCode::malformed),
        input(bytes, graph),
        hooks(graph, options),
        discards(graph),
        unpickler(input, graph, hooks, discards, options) {}

  /// Does all that has to wait for the whole graph.
  void complete(Cell root) {
    discards.settle(root);
    hooks.reconstruct();
  }

  Document finish(Cell root) {
    complete(root);
    return graph.finish(root, input.offset(), unpickler.protocol());
  }

  Graph graph;
  Input input;
  Hooks hooks;
  Discards discards;
  Unpickler unpickler;
};

}  // namespace brine::detail
