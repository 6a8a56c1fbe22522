#pragma once

#include <brine/pytorch/convert_file.hpp>

#include <algorithm>

#include "listing.hpp"

namespace brine::test {

inline Source checkpoint_of(Value root) {
  std::string file;
  pytorch::save(root, appending_to(file));
  return Source(Buffer(std::move(file)));
}

struct Converting {
  pytorch::Checkpoint to(const char* name, const Source& input, const pytorch::ConvertOptions& options = {}) {
    report = pytorch::convert_file(input, folder / name, options);
    return pytorch::open(Source(Buffer(read_file(folder / name))));
  }
  pytorch::Checkpoint to_pt(const Source& input, const pytorch::ConvertOptions& options = {}) {
    report = pytorch::convert_file(input, folder / "out.pt", options);
    return pytorch::open(Source(Buffer(read_file(folder / "out.pt"))), {.strict = true});
  }
  pytorch::Checkpoint to_pt(Value root) { return to_pt(checkpoint_of(root)); }

  [[nodiscard]] bool has_note(std::string_view part) const {
    for (const std::string& note : report.notes) UNSCOPED_INFO(note);
    return std::ranges::any_of(report.notes, [&](const auto& note) { return note.find(part) != std::string::npos; });
  }

  ScratchFolder folder;
  pytorch::ConvertReport report;
};

}  // namespace brine::test
