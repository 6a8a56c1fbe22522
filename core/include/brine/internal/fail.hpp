#pragma once

#include <brine/detail/compiler.hpp>
#include <brine/error.hpp>

#include <fmt/core.h>

namespace brine::detail {

[[noreturn]] void fail_with(ErrorCode code, fmt::string_view format, fmt::format_args args);

/// Throws an `Error` with a formatted message.
template <class... Args>
[[noreturn]] BRINE_COLD void fail(ErrorCode code, fmt::format_string<const Args&...> format, const Args&... args) {
  fail_with(code, format, fmt::make_format_args(args...));
}

/// Runs `action`, and adds `where()` to the location of an `Error` that it throws.
template <class Where, class Action>
decltype(auto) located(Where&& where, Action&& action) {
  try {
    return action();
  } catch (const Error& error) {
    throw error.within(where());
  }
}

}  // namespace brine::detail
