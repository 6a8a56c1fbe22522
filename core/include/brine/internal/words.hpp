#pragma once

// Lists of names, written as one string with spaces between them.

#include <algorithm>
#include <string_view>

namespace brine::detail {

template <class Visit>
constexpr void for_each_word(std::string_view words, Visit visit) {
  while (!words.empty()) {
    const std::string_view word = words.substr(0, words.find(' '));
    if (!word.empty()) visit(word);
    words.remove_prefix(std::min(word.size() + 1, words.size()));
  }
}

[[nodiscard]] constexpr bool is_one_of(std::string_view wanted, std::string_view words) noexcept {
  bool is_found = false;
  for_each_word(words, [&](std::string_view word) { is_found = is_found || word == wanted; });
  return is_found;
}

}  // namespace brine::detail
