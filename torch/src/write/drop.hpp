#pragma once

#include <brine/detail/budget.hpp>
#include <brine/document.hpp>

#include <functional>
#include <span>
#include <string>

namespace brine::detail {

/// The value of `source` that a path leads to. It throws `ErrorCode::not_found` if there is none.
using FollowPath = std::function<Value(std::string_view path)>;

/// A copy of `source` after Python's `del` on each path. A path that leads nowhere may be the prefix of dotted keys.
/// All paths are followed before anything is removed.
[[nodiscard]] Document copy_without(const Document& source, std::span<const std::string> paths,
                                    const FollowPath& follow, Budget& budget);

}  // namespace brine::detail
