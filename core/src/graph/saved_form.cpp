#include "graph/access.hpp"

#include <brine/internal/saved_form.hpp>

namespace brine::detail {

bool is_compound(Value value) noexcept { return LooseCell(value).get().is_compound(); }

bool has_base(Object object, std::string_view name) {
  const std::optional<Global> base = object.recipe().base.value_or(Value()).get_if<Global>();
  return base && base->is("builtins", name);
}

Tuple arguments_of(Object object) {
  const Value wrapped = has_base(object, "tuple") && object.args().size() == 1 ? object.args()[0] : Value();
  return wrapped.get_if<Tuple>().value_or(object.args());
}

}  // namespace brine::detail
