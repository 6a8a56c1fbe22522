#pragma once

#include "naming/naming.hpp"

namespace brine::detail {

/// What a link adds to a name: a word, a key or index, both, or nothing.
struct Label {
  std::string_view word{};
  std::optional<Value> key{};
};

/// One thing that a module contributes to its `state_dict()`.
struct ModuleEntry {
  enum class Role {
    content,    ///< A parameter, a buffer, packed weights or their dtype. None where the module has no such thing.
    transient,  ///< A buffer that `state_dict()` leaves out.
    submodule,
  };

  Label label;  ///< A word or a key, never both. A word lives as long as the script classes.
  Value value;
  Role role = Role::content;
  std::optional<pytorch::Tensor> made{};  ///< What `state_dict()` gives instead of `value`, which is then a number.
};

/// One level of what `state_dict()` would give, in its order; nothing if the object is no module.
[[nodiscard]] std::optional<std::vector<ModuleEntry>> module_entries(Object object, const ScriptClasses* script_classes,
                                                                     Budget& budget);

/// The version of a module's class, as `_metadata` records it.
[[nodiscard]] std::int64_t module_version(Object module);

/// The state of an object of PyTorch's C++ code, such as packed weights: (contents, class name).
[[nodiscard]] std::optional<Value> script_object_state(Object object);

}  // namespace brine::detail
