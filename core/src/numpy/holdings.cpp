#include "graph/access.hpp"
#include "numpy/forms.hpp"

#include <brine/internal/holdings.hpp>
#include <brine/known_type.hpp>

#include <algorithm>

namespace brine::detail {

bool may_hold_arrays(const Document& document) noexcept {
  // The pickles of a stream may share their globals, and each is asked about.
  constexpr std::size_t most_globals = 256;
  if (Access::natives(document) || !Access::memory(document)) return true;
  const Cells globals = Access::memory(document)->all_globals;
  return globals.size() > most_globals || std::ranges::any_of(globals, [](Cell global) {
           const KnownType* row = known_type_of(value_of(global));
           return row != nullptr && std::any_cast<NumpyForm>(&row->tag) != nullptr;
         });
}

}  // namespace brine::detail
