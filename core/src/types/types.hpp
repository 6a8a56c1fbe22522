#pragma once

// brine's own rows of the table of known types. Each file here adds those of one library.

#include <brine/convert.hpp>
#include <brine/known_type.hpp>
#include <brine/registry.hpp>

namespace brine::types {

void add_numpy(Registry& types);
void add_python_library(Registry& types);

}  // namespace brine::types
