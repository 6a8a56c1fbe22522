#pragma once

// The values of options. Each function names the option in the `UsageError` that it throws.

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace brine::cli {

/// "500", "64K", "2GiB" or "none", in powers of 1024.
[[nodiscard]] std::uint64_t parse_amount(std::string_view option, const std::string& text);
/// As Hugging Face writes sizes: "5GB" is a power of 1000, and "1.5GiB" or "2G" one of 1024.
[[nodiscard]] std::uint64_t parse_file_size(std::string_view option, const std::string& text);
[[nodiscard]] std::uint64_t parse_whole(std::string_view option, const std::string& text, std::uint64_t least,
                                        std::uint64_t most);
/// A number that is finite and not negative.
[[nodiscard]] double parse_tolerance(std::string_view option, const std::string& text);

/// The text on each side of the '=' at `sign`. `form` shows what was expected, should there be none.
[[nodiscard]] std::pair<std::string, std::string> split_at(std::size_t sign, const std::string& text,
                                                           std::string_view form);

}  // namespace brine::cli
