#pragma once

// The `brine` command, apart from its process. It is not installed.

#include <brine/buffer.hpp>
#include <brine/source.hpp>

#include <functional>
#include <span>
#include <string>

namespace brine::cli {

struct Console {
  Writer out;
  Writer err;
  std::function<Source()> read_input = Source::standard_input;
  /// Set if standard input is a pipe. It waits only until something has arrived.
  Reader read_pipe{};
  bool is_terminal = false;  ///< Of `out`.
  bool colour = false;       ///< On `out`.
  bool progress = false;     ///< On `err`.
  /// Asked while an output file is being written. True ends the command, which leaves no file behind.
  std::function<bool()> should_stop = [] { return false; };
};

/// Runs a command line, given in UTF-8 without the program's name, and returns the exit status.
[[nodiscard]] int run(std::span<const std::string> arguments, const Console& console);

}  // namespace brine::cli
