#pragma once

#include "arguments/request.hpp"
#include "terminal/screen.hpp"

namespace brine::cli {

enum ExitStatus { success = 0, failure = 1, bad_usage = 2, interrupted = 130 };

void list_tensors(const Request& request, Screen& screen);
[[nodiscard]] ExitStatus print_stats(const Request& request, Screen& screen);
[[nodiscard]] ExitStatus print_diff(const Request& request, Screen& screen);
[[nodiscard]] ExitStatus check(const Request& request, Screen& screen);
void convert(const Request& request, Screen& screen);
void show(const Request& request, Screen& screen);
void print_json(const Request& request, Screen& screen);
void print_graph(const Request& request, Screen& screen);
void print_opcodes(const Request& request, Screen& screen);

/// Thrown when `Console::should_stop` says so.
struct Interrupted {};

}  // namespace brine::cli
