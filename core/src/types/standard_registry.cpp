#include "numpy/joblib.hpp"
#include "reading/known_types.hpp"
#include "types/types.hpp"

namespace brine::detail {

const Registry& standard_registry() {
  // Never destroyed: a document may be read while the program exits.
  static const Registry* const registry = [] {
    using namespace types;
    auto* made = new Registry;
    for (const auto add : {add_joblib_classes, add_numpy, add_python_library}) add(*made);
    return made;
  }();
  return *registry;
}

}  // namespace brine::detail
