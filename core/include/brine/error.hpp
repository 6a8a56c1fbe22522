#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace brine {

/// Why something failed. The numbers are stable, and the C ABI uses the same ones.
enum class ErrorCode {
  io = 1,            ///< The operating system or a caller's reader or writer failed.
  empty,             ///< The input has no bytes; in a stream, no further pickle.
  truncated,         ///< The input ends too early.
  malformed,         ///< The input breaks its format.
  checksum,          ///< The input does not match its own checksum.
  unsupported,       ///< The input or the request is valid, but brine or the target format cannot serve it.
  over_limit,        ///< One of the `Limits` was exceeded.
  refused,           ///< Strict mode does not allow a global.
  hook_failed,       ///< A caller's hook threw something other than an `Error`.
  wrong_type,        ///< A value is of another kind than the one asked for.
  not_found,         ///< No such key, index, attribute or tensor.
  out_of_range,      ///< A value does not fit the type asked for.
  no_data,           ///< A tensor is described, but the file holds no elements for it.
  mismatch,          ///< Names, shapes or dtypes do not agree with what the caller gave.
  invalid_argument,  ///< The caller broke a documented rule.
};

/// The enumerator's name, such as "over_limit".
[[nodiscard]] std::string_view name_of(ErrorCode code) noexcept;

/// Where a failure lies. What is not known stays empty.
struct Location {
  std::string file{};                     ///< The file, where one input spans several.
  std::string member{};                   ///< The archive member.
  std::optional<std::uint64_t> offset{};  ///< The byte offset in the member, or else in the input.
  std::string opcode{};                   ///< The opcode at that offset, such as "BINGET".
  std::string tensor{};                   ///< The tensor's name.
  std::string path{};                     ///< The path to a value, such as "config.layers[2].width".
};

/// The one exception that brine throws, besides `std::bad_alloc`.
class Error : public std::exception {
 public:
  Error(ErrorCode code, std::string message, Location location = {});

  [[nodiscard]] ErrorCode code() const noexcept;
  /// The sentence alone. It may quote the input as it is.
  [[nodiscard]] const std::string& message() const noexcept;
  [[nodiscard]] const Location& location() const noexcept;
  /// The sentence with its location, on one line, with control characters escaped.
  [[nodiscard]] const char* what() const noexcept override;

  /// A copy of this error, in which `outer` fills in the parts of the location that were unknown.
  [[nodiscard]] Error within(const Location& outer) const;

 private:
  struct Details;
  std::shared_ptr<const Details> details_;  // shared, so that copying an exception cannot throw
};

}  // namespace brine
