#pragma once

#include "graph/graph.hpp"

#include <brine/internal/large_memory.hpp>
#include <brine/load.hpp>

#include <forward_list>

namespace brine::detail {

/// Everything in a load that the caller decides: what globals and persistent ids mean, and which buffers there are.
class Hooks {
 public:
  Hooks(Graph& graph, const LoadOptions& options) noexcept : graph_(graph), options_(options) {}

  /// Python's `find_class`, given two strs.
  Cell find_class(Cell module, Cell name);
  Cell extension(std::int32_t code);
  Cell persistent_load(Cell id);
  Cell next_buffer();

  /// Takes note of what a call or NEWOBJ at this offset gave, and passes it on.
  Cell note(Cell made, std::uint64_t offset) {
    if (!made.is(Tag::object)) return made;
    const auto& object = made.node<ObjectNode>();
    const bool is_plain_data = object.extra == nullptr && object.callee.is(Tag::global) &&
                               object.callee.node<GlobalNode>().reconstructor == nullptr && !options_.strict;
    if (!is_plain_data) note_object(made, offset);
    return made;
  }

  /// Whether `after_build` has anything to do for this value.
  [[nodiscard]] bool reads_after_build(Cell built) const noexcept {
    if (!has_build_hooks_ || !built.is(Tag::object)) return false;
    const Reconstructor* reconstructor = reconstructor_of(built);
    return reconstructor != nullptr && Access::at_build(*reconstructor);
  }
  /// The value that takes the object's place.
  Cell after_build(Cell object, RawInput& input);

  /// Runs the reconstructors, once the graph is complete.
  void reconstruct() {
    if (!pending_.empty()) run_reconstructors();
    pending_.clear();
  }

 private:
  struct Pending {
    Cell object;
    const Reconstructor* reconstructor;
    std::uint64_t offset;
  };

  static const Reconstructor* reconstructor_of(Cell object) noexcept {
    const Cell type = type_of(object.node<ObjectNode>());
    return type.is(Tag::global) ? type.node<GlobalNode>().reconstructor : nullptr;
  }

  void admit(Cell global);
  const Reconstructor* look_up(Global global);
  void note_object(Cell made, std::uint64_t offset);
  void run_reconstructors();
  void make(const Pending& pending);
  void complete(const Pending& pending);

  Graph& graph_;
  const LoadOptions& options_;
  LargeVector<Pending> pending_;
  std::forward_list<Reconstructor> answers_;  // those of the `find_class` callback
  std::size_t buffers_used_ = 0;
  bool has_build_hooks_ = false;
};

}  // namespace brine::detail
