#pragma once

#include <brine/pytorch/convert_file.hpp>

#include "write/formats.hpp"

namespace brine::detail {

/// A file, or a caller's stream.
struct Destination {
  Format format;
  std::filesystem::path path;
  const Writer* stream = nullptr;

  [[nodiscard]] std::vector<std::filesystem::path> files() const {
    return stream ? std::vector<std::filesystem::path>() : std::vector{path};
  }
  void write(const WriteFile& content) const { stream ? content(*stream) : write_whole_file(path, content); }
};

/// `convert_file` into any format but a pickle.
[[nodiscard]] pytorch::ConvertReport convert_tensors(const pytorch::Checkpoint& input, const Destination& output,
                                                     const pytorch::ConvertOptions& options, Budget& budget);

/// For a copy of `source`, which lacks the calls that belong to no value.
void note_loose_calls(const Document& source, pytorch::ConvertReport& report);

}  // namespace brine::detail
