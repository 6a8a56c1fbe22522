#include "boundary.hpp"

#include "types.hpp"

#include <brine/version.hpp>

#include <new>
#include <stdexcept>
#include <system_error>

using namespace brine;
using namespace brine::c;

static_assert(BRINE_IO == static_cast<int>(ErrorCode::io));
static_assert(BRINE_INVALID_ARGUMENT == static_cast<int>(ErrorCode::invalid_argument));

namespace {

/// What a `brine_error` points into.
struct OwnedError : brine_error {
  explicit OwnedError(const Error& error) noexcept : brine_error(), cause(error) {
    const Location& where = cause.location();
    status = static_cast<brine_status>(cause.code());
    has_offset = where.offset.has_value();
    offset = where.offset.value_or(0);
    what = cause.what();
    message = string_to_c(cause.message());
    file = string_to_c(where.file);
    member = string_to_c(where.member);
    opcode = string_to_c(where.opcode);
    tensor = string_to_c(where.tensor);
    path = string_to_c(where.path);
  }

  Error cause;
};

constexpr brine_string no_text{"", 0};
constexpr const char* no_memory = "out of memory";

/// Reporting this one cannot need memory.
constexpr brine_error out_of_memory{
    BRINE_OUT_OF_MEMORY, false, 0, no_memory, string_to_c(no_memory), no_text, no_text, no_text, no_text, no_text};

brine_status report_out_of_memory(brine_error** error) noexcept {
  if (error != nullptr) *error = const_cast<brine_error*>(&out_of_memory);
  return BRINE_OUT_OF_MEMORY;
}

/// A status from a caller, which may be any number.
ErrorCode code_of(brine_status status) noexcept {
  const auto code = static_cast<ErrorCode>(status);
  return name_of(code) == "unknown" ? ErrorCode::hook_failed : code;
}

/// The exception that is being handled. One that stands for a lack of memory is thrown on.
Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::length_error&) {
    throw;
  } catch (const std::system_error& failure) {
    return {ErrorCode::io, failure.what()};
  } catch (const std::exception& failure) {
    return {ErrorCode::hook_failed, failure.what()};
  } catch (...) {
    return {ErrorCode::hook_failed, "a callback threw an exception"};
  }
}

}  // namespace

void c::refuse(std::string message, ErrorCode code) { throw Error(code, std::move(message)); }

void c::refuse_null(const char* name) { refuse(std::string("'") + name + "' may not be NULL"); }

std::shared_ptr<const brine_error> c::error_to_c(const Error& error) { return std::make_shared<OwnedError>(error); }

brine_status c::report_exception(brine_error** error) noexcept {
  try {
    const Error cause = current_error();
    if (error != nullptr) *error = new OwnedError(cause);
    return static_cast<brine_status>(cause.code());
  } catch (...) {
    return report_out_of_memory(error);
  }
}

void c::throw_reported(const char* who, brine_status status, const brine_error* error) {
  if (status == BRINE_OUT_OF_MEMORY) throw std::bad_alloc();
  if (error == nullptr || error == &out_of_memory) refuse(std::string(who) + " failed", code_of(status));
  const Error& cause = static_cast<const OwnedError*>(error)->cause;
  throw Error(code_of(status), cause.message(), cause.location());
}

const char* brine_version() { return version().data(); }

const char* brine_status_name(brine_status status) {
  if (status == BRINE_OK) return "ok";
  return status == BRINE_OUT_OF_MEMORY ? "out_of_memory" : name_of(static_cast<ErrorCode>(status)).data();
}

void brine_error_free(brine_error* error) {
  if (error != &out_of_memory) delete static_cast<OwnedError*>(error);
}

brine_status brine_fail(brine_error** error, brine_status status, brine_string message) {
  if (status == BRINE_OUT_OF_MEMORY) return report_out_of_memory(error);
  return guard(error, [&] { refuse(std::string(from_c(message)), code_of(status)); });
}
