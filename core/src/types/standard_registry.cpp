#include "numpy/joblib.hpp"
#include "reading/known_types.hpp"
#include "types/types.hpp"

namespace brine::detail {

const Registry& standard_registry() {
  // Never destroyed: a document may be read while the program exits.
  static const Registry* const registry = [] {
    auto* made = new Registry;
    add_joblib_classes(*made);
    for (const auto add : types::libraries) add(*made);
    return made;
  }();
  return *registry;
}

}  // namespace brine::detail
