#pragma once

#include <brine/builder.hpp>
#include <brine/internal/utf8.hpp>

#include <string_view>

namespace brine::detail {

/// The dict key for the name of a file or member: a str, or bytes if the name is not UTF-8.
[[nodiscard]] inline Value key_for_name(Builder& builder, std::string_view name) {
  return is_utf8(name, Surrogates::refuse) ? Value(builder.str(name)) : builder.bytes(bytes_of(name));
}

}  // namespace brine::detail
