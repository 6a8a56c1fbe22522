#pragma once

#include <brine/builder.hpp>

#include <set>

#include "containers/container.hpp"

namespace brine::detail {

/// The globals of many pickles, once each and in order. It keeps none of their documents alive.
class GlobalList {
 public:
  void add(const Document& document);
  [[nodiscard]] std::span<const Global> globals() const noexcept { return globals_; }

 private:
  Builder copies_;
  std::vector<Global> globals_;
  std::set<std::pair<std::string_view, std::string_view>> seen_;
};

/// All that a `Checkpoint` is.
struct CheckpointData {
  [[nodiscard]] pytorch::Checkpoint finish() && {
    return pytorch::Checkpoint(std::make_shared<const CheckpointData>(std::move(*this)));
  }

  Container container;
  Source content;  // of the main file, unwrapped
  std::vector<Format> wrappers;
  Limits limits;
  GlobalList globals;
};

}  // namespace brine::detail
