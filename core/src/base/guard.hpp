#pragma once

#include <brine/error.hpp>

#include <exception>
#include <new>
#include <string>

namespace brine::detail {

/// Runs a caller's code. An exception of the caller's own becomes an `Error` with its message.
template <class Action>
decltype(auto) guarded(ErrorCode code, const char* who, Action&& action) {
  try {
    return action();
  } catch (const Error& error) {
    // `empty` ends a loop over a stream's pickles, so it may not come from some other input of the caller's.
    if (error.code() == ErrorCode::empty) throw Error(ErrorCode::truncated, error.message(), error.location());
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& failure) {
    throw Error(code, std::string(who) + " failed: " + failure.what());
  }
}

}  // namespace brine::detail
