#include "arguments/amounts.hpp"

#include <brine/limits.hpp>

#include <fmt/core.h>

#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>

#include "arguments/grammar.hpp"

namespace brine::cli {
namespace {

[[noreturn]] void refuse_value(std::string_view option, const std::string& text, std::string_view expected) {
  throw UsageError(fmt::format("{}: '{}' is not {}", option, text, expected));
}

/// What "", "K" or "GiB" stands for; and "GB", if decimal units are taken.
std::optional<std::uint64_t> unit_size(std::string suffix, bool takes_decimal) {
  for (char& letter : suffix) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (suffix.empty() || (takes_decimal && suffix == "b")) return 1;
  const std::size_t power = std::string_view("kmgt").find(suffix[0]) + 1;
  const bool is_decimal = takes_decimal && suffix.substr(1) == "b";
  const bool is_binary = suffix.size() == 1 || suffix.substr(1) == "ib";
  if (power == 0 || (!is_binary && !is_decimal)) return std::nullopt;
  std::uint64_t size = 1;
  for (std::size_t i = 0; i < power; ++i) size *= is_decimal ? 1000 : 1024;
  return size;
}

}  // namespace

std::uint64_t parse_amount(std::string_view option, const std::string& text) {
  if (text == "none") return Limits::none;
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::optional<std::uint64_t> unit = unit_size(end, false);
  if (error != std::errc() || !unit || number > UINT64_MAX / *unit) {
    refuse_value(option, text, "an amount such as 5000, 64M, 2G or none");
  }
  return number * *unit;
}

std::uint64_t parse_file_size(std::string_view option, const std::string& text) {
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  const double bytes = number * static_cast<double>(unit_size(end, true).value_or(0));
  if (std::isnan(bytes) || bytes < 1 || bytes > 0x1p62) refuse_value(option, text, "a size such as 500MB, 5GB or 2GiB");
  return static_cast<std::uint64_t>(std::llround(bytes));
}

std::uint64_t parse_whole(std::string_view option, const std::string& text, std::uint64_t least, std::uint64_t most) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || *end != '\0' || number < least || number > most) {
    refuse_value(option, text, fmt::format("a whole number from {} to {}", least, most));
  }
  return number;
}

double parse_tolerance(std::string_view option, const std::string& text) {
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0' || !std::isfinite(number) || number < 0) {
    refuse_value(option, text, "a number such as 0, 0.01 or 1e-6");
  }
  return number;
}

std::pair<std::string, std::string> split_at(std::size_t sign, const std::string& text, std::string_view form) {
  if (sign == std::string::npos) throw UsageError(fmt::format("expected {}, found '{}'", form, text));
  return {text.substr(0, sign), text.substr(sign + 1)};
}

}  // namespace brine::cli
