#pragma once

#include <brine/registry.hpp>

namespace brine::detail {

/// Adds the classes by which `joblib.dump` puts raw array data into a pickle. Each yields an ordinary NumPy array.
void add_joblib_classes(Registry& classes);

}  // namespace brine::detail
