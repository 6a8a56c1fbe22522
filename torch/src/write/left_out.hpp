#pragma once

#include <brine/detail/budget.hpp>
#include <brine/value.hpp>

#include <string>
#include <vector>

#include "state_dict/name_list.hpp"

namespace brine::detail {

/// What a flat list of the tensors with these names leaves out of `root`: the outermost values that hold none of them.
[[nodiscard]] NameList values_beside(Value root, std::vector<std::string> names, Budget& budget);

}  // namespace brine::detail
