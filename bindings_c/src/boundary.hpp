#pragma once

// Failures on their way out of C++, and on their way in from a callback.

#include <brine.h>
#include <brine/error.hpp>

#include <memory>
#include <string>

namespace brine::c {

[[noreturn]] void refuse(std::string message, ErrorCode code = ErrorCode::invalid_argument);
[[noreturn]] void refuse_null(const char* name);

/// What a pointer that is not optional points to.
template <class T>
T& need(T* pointer, const char* name) {
  if (pointer == nullptr) refuse_null(name);
  return *pointer;
}

/// An error that a report holds.
std::shared_ptr<const brine_error> error_to_c(const Error& error);

/// Turns the exception that is being handled into a status and an error.
brine_status report_exception(brine_error** error) noexcept;

/// The body of every exported function that can fail.
template <class Body>
brine_status guard(brine_error** error, Body&& body) noexcept {
  try {
    body();
    return BRINE_OK;
  } catch (...) {
    return report_exception(error);
  }
}

/// Throws what a callback reported.
[[noreturn]] void throw_reported(const char* who, brine_status status, const brine_error* error);

/// Runs `callback(arguments..., error)`, and throws if it fails.
template <class Callback, class... Arguments>
void call_back(const char* who, Callback callback, Arguments... arguments) {
  brine_error* error = nullptr;
  const brine_status status = callback(arguments..., &error);
  const std::unique_ptr<brine_error, decltype(&brine_error_free)> owner(error, brine_error_free);
  if (status != BRINE_OK) throw_reported(who, status, error);
}

}  // namespace brine::c
