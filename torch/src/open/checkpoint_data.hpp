#pragma once

#include <brine/pytorch/checkpoint.hpp>

#include "containers/container.hpp"

namespace brine::detail {

/// All that a `Checkpoint` is.
struct CheckpointData {
  [[nodiscard]] pytorch::Checkpoint finish() && {
    return pytorch::Checkpoint(std::make_shared<const CheckpointData>(std::move(*this)));
  }
  [[nodiscard]] static const CheckpointData& of(const pytorch::Checkpoint& checkpoint) noexcept {
    return *checkpoint.data_;
  }

  Container container;
  Limits limits;
  GlobalList globals;
  std::vector<std::pair<std::string, std::string>> metadata{container.metadata.begin(), container.metadata.end()};
};

/// `Checkpoint::state_dict`, or with a key `state_dict_under`. See `NamingOptions::copies_each`.
[[nodiscard]] pytorch::StateDict state_dict_of(const pytorch::Checkpoint& checkpoint, pytorch::Listing listing,
                                               std::optional<std::string_view> key, bool copies_each);

/// `checkpoint.document()`, for code that never reads the numbers in a NumPy array: they may not be unpacked yet.
[[nodiscard]] inline const Document& structure_of(const pytorch::Checkpoint& checkpoint) noexcept {
  return CheckpointData::of(checkpoint).container.document;
}

}  // namespace brine::detail
