#pragma once

// brine's own rows of the table of known types. Each file here adds those of one library.

#include <brine/convert.hpp>
#include <brine/internal/saved_form.hpp>
#include <brine/known_type.hpp>
#include <brine/registry.hpp>

#include <array>

namespace brine::types {

void add_collections(Registry& types);
void add_dateutil(Registry& types);
void add_dill(Registry& types);
void add_django(Registry& types);
void add_exceptions(Registry& types);
void add_ipaddress(Registry& types);
void add_numpy(Registry& types);
void add_omegaconf(Registry& types);
void add_pandas_scalars(Registry& types);
void add_patterns(Registry& types);
void add_pydantic(Registry& types);
void add_python_library(Registry& types);
void add_scipy(Registry& types);

inline constexpr std::array libraries{
    add_collections, add_dateutil,       add_dill,     add_django,   add_exceptions,     add_ipaddress, add_numpy,
    add_omegaconf,   add_pandas_scalars, add_patterns, add_pydantic, add_python_library, add_scipy,
};

/// The reading of an object that only wraps another value.
[[nodiscard]] inline Reading wrapper_of(Value inner) {
  const bool may_have_row = inner.kind() == Kind::object || inner.kind() == Kind::persistent;
  return may_have_row ? Reading{Role::opaque, inner} : reading_of(inner);
}

/// The attributes of an instance that was saved in the ordinary way: one dict, and nothing else.
[[nodiscard]] inline std::optional<Dict> only_attributes(Object object) {
  const bool has_more = !object.args().empty() || !object.items().empty() || !object.entries().empty() ||
                        !Value(object).earlier_states().empty();
  return has_more ? std::nullopt : object.state().value_or(Value()).get_if<Dict>();
}

}  // namespace brine::types
