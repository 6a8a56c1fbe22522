#pragma once

#include <charconv>
#include <string_view>
#include <version>

namespace brine::detail {

/// The same as `parse_double`, by way of `strtod`, and in any locale.
std::from_chars_result parse_double_with_strtod(std::string_view text, double& number);

/// `std::from_chars` for a double, which libc++ lacks.
inline std::from_chars_result parse_double(std::string_view text, double& number) {
#if defined(__cpp_lib_to_chars)
  return std::from_chars(text.data(), text.data() + text.size(), number);
#else
  return parse_double_with_strtod(text, number);
#endif
}

}  // namespace brine::detail
