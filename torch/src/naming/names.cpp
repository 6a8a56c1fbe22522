#include <brine/internal/entry_point.hpp>
#include <brine/pytorch/names.hpp>

#include "naming/naming.hpp"

namespace brine::pytorch {

StateDict state_dict(const Document& document, Listing listing, const Limits& limits) {
  detail::Budget budget = detail::EntryPoint::budget(limits.for_input(document.bytes_read()));
  return detail::name_tensors(document, document.root(), {.all = listing == Listing::all}, budget);
}

}  // namespace brine::pytorch
