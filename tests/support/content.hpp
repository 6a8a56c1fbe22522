#pragma once

#include <brine/pytorch/checkpoint.hpp>
#include <brine/pytorch/summary.hpp>
#include <brine/text.hpp>

#include <string>

namespace brine::test {

/// All that a checkpoint holds, as text, to compare a disturbed read with an undisturbed one.
inline std::string content_of(const pytorch::Checkpoint& checkpoint) {
  std::string content = to_graph_json(checkpoint.root());
  const pytorch::StateDict tensors = checkpoint.state_dict(pytorch::Listing::all);
  const auto checksums = pytorch::checksums(tensors, checkpoint.limits());
  auto checksum = checksums.begin();
  for (const auto& [name, tensor] : tensors) {
    content += fmt::format("\n{} {} {}", name, tensor.dtype_name(), checksum++->value_or(0));
    for (const std::int64_t size : tensor.shape()) content += fmt::format(" {}", size);
  }
  return content;
}

}  // namespace brine::test
