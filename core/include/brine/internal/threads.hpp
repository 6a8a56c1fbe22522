#pragma once

#include <cstddef>
#include <functional>

namespace brine::detail {

/// What a `threads` option comes to on this machine, which is at least 1.
[[nodiscard]] std::size_t threads_allowed(unsigned option) noexcept;

/// Runs `task(0)` to `task(count - 1)` side by side, the first on the calling thread. It rethrows the failure of the
/// first that had one.
void run_side_by_side(std::size_t count, const std::function<void(std::size_t)>& task);

/// Runs two tasks side by side if the `threads` option allows that, and else in order.
void run_both(unsigned threads, const std::function<void()>& first, const std::function<void()>& second);

}  // namespace brine::detail
