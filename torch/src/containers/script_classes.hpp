#pragma once

#include "containers/container.hpp"

namespace brine::detail {

/// Finds, in the code of a TorchScript archive, the parameters and buffers of the module classes among `globals`.
void read_script_classes(const Folder& archive, std::span<const Global> globals, ScriptClasses& classes,
                         Opening& opening);

/// Two archives may each have a class of one name. It then gets the parameters and buffers of both.
void merge_script_classes(ScriptClasses& classes, ScriptClasses more, Account& work);

}  // namespace brine::detail
