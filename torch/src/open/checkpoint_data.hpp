#pragma once

#include <brine/pytorch/checkpoint.hpp>

#include "containers/container.hpp"

namespace brine::detail {

/// All that a `Checkpoint` is.
struct CheckpointData {
  [[nodiscard]] pytorch::Checkpoint finish() && {
    return pytorch::Checkpoint(std::make_shared<const CheckpointData>(std::move(*this)));
  }

  Container container;
  Limits limits;
  GlobalList globals;
  std::vector<std::pair<std::string, std::string>> metadata{container.metadata.begin(), container.metadata.end()};
};

}  // namespace brine::detail
