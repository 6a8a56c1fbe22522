#pragma once

// The saved objects of an input: its first, or with `--each` all that lie back to back.

#include <brine/pytorch/checkpoint.hpp>

#include <functional>

#include "commands/commands.hpp"

namespace brine::cli {

struct Part {
  const pytorch::Checkpoint* checkpoint;
  const Document* pickle;  ///< Instead, for one of several plain pickles.
  Format format;
  Limits limits;         ///< Fixed for the input, and with one total for all its parts.
  std::uint64_t number;  ///< From 1.
};

/// It also holds all output to the `output` limit, and notes what it leaves unread.
void for_each_part(const Request& request, Screen& screen, const std::function<void(const Part&)>& visit);

}  // namespace brine::cli
