#pragma once

#include "naming/modules.hpp"

namespace brine::detail {

/// What `state_dict()` would give for a pickled module.
struct ModuleState {
  std::vector<std::pair<std::string, ModuleEntry>> entries;
  /// For `_metadata`: the name of each module in it, and the version of its class.
  std::vector<std::pair<std::string, std::int64_t>> versions;
};

/// Nothing if the object is no module.
[[nodiscard]] std::optional<ModuleState> module_state(Object module, Budget& budget);

/// Whether a state dict's `_metadata` says no more than `load_state_dict` assumes without it.
[[nodiscard]] bool has_only_first_versions(Value metadata, Account& work);

/// The name of what lies under `key` in the value named `outer`.
[[nodiscard]] std::string name_within(std::string_view outer, std::string_view word, std::optional<Value> key,
                                      Budget& budget);

}  // namespace brine::detail
