// SciPy's sparse matrices. They read as the attributes that they were saved with; `scipy::Sparse` is their view.

#include "scipy/entries.hpp"
#include "types/types.hpp"

#include <fmt/core.h>

namespace brine::types {

void add_scipy(Registry& types) {
  for (int format = 0; const std::string_view name : detail::sparse_format_names) {
    const std::string modules =
        fmt::format("scipy.sparse scipy.sparse.{0} scipy.sparse._{0} scipy.sparse._arrays", name);
    types.add_type({.spellings = {{modules, fmt::format("{0}_matrix {0}_array", name)}},
                    .tag = static_cast<scipy::SparseFormat>(format++)});
  }
}

}  // namespace brine::types
