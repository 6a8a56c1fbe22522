#pragma once

#include "arguments/request.hpp"
#include "commands/screen.hpp"

namespace brine::cli {

void list_tensors(const Request& request, Screen& screen);
void show(const Request& request, Screen& screen);
void print_json(const Request& request, Screen& screen);
void print_graph(const Request& request, Screen& screen);
void print_opcodes(const Request& request, Screen& screen);
void check(const Request& request, Screen& screen);
void convert(const Request& request, Screen& screen);

/// Thrown when `Console::should_stop` says so.
struct Interrupted {};

}  // namespace brine::cli
