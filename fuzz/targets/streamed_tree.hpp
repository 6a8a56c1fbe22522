#pragma once

#include <brine/value.hpp>

namespace brine::fuzz {

/// Gives the top of a graph to `PickleWriter` piece by piece, and the rest whole. What it writes must load the same.
void write_as_tree(Value root);

}  // namespace brine::fuzz
