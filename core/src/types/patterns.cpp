// Compiled regular expressions.

#include "types/types.hpp"

namespace brine::types {
namespace {

std::optional<Reading> build_pattern(Object compiled, Builder& builder) {
  const Tuple args = compiled.args();
  if (args.size() != 2 || (args[0].kind() != Kind::str && args[0].kind() != Kind::bytes)) return std::nullopt;
  const Dict fields = builder.dict();
  builder.set_item(fields, "pattern", args[0]);
  builder.set_item(fields, "flags", args[1].as<std::int64_t>());
  return Reading{Role::record, fields};
}

}  // namespace

void add_patterns(Registry& types) {
  types.add_type({.spellings = {{"re", "_compile"}},
                  .role = Role::record,
                  .build = build_pattern,
                  .text_field = "pattern",
                  .name = [](Object /*compiled*/) { return std::string("re.compile"); }});
}

}  // namespace brine::types
