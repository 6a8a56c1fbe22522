#pragma once

#include <brine/pytorch/state_dict.hpp>

#include <utility>

namespace brine::detail {

/// The ways to make a state dict that are not public.
struct StateDictAccess {
  using StateDict = pytorch::StateDict;

  /// Keeps what `whole` says about its listing.
  static StateDict selection_of(const StateDict& whole, std::vector<pytorch::NamedTensor> tensors) {
    const bool leaves_out = whole.is_selection() || tensors.size() < whole.size();
    StateDict part(std::move(tensors), whole.hidden(), StateDict::Repeats::refuse,
                   {whole.notes().begin(), whole.notes().end()});
    part.is_selection_ = leaves_out;
    return part;
  }
  static StateDict as_selection(StateDict tensors) noexcept {
    tensors.is_selection_ = true;
    return tensors;
  }
  /// Gives the later ones of equal names "#2", "#3"...
  static StateDict with_distinct_names(std::vector<pytorch::NamedTensor> tensors, std::size_t hidden,
                                       std::vector<std::string> notes = {}) {
    return {std::move(tensors), hidden, StateDict::Repeats::number, std::move(notes)};
  }
};

}  // namespace brine::detail
