#pragma once

#include <brine/value.hpp>

#include <algorithm>
#include <string>

namespace brine::detail {

/// At most `most` bytes of the text, cut between characters, and "..." if there is more.
[[nodiscard]] std::string abridged(std::string_view text, std::size_t most);

/// A short literal such as 'wide' or 12 where there is one, else as `describe`.
[[nodiscard]] std::string brief(Value value);

/// The first few keys of a range of entries, for a message about one that is missing.
template <class EntryRange>
[[nodiscard]] std::string brief_keys(const EntryRange& entries) {
  const std::size_t shown = std::min<std::size_t>(entries.size(), 12);
  std::string text;
  for (std::size_t i = 0; i < shown; ++i) text.append(i == 0 ? "" : ", ").append(brief(entries.begin()[i].key));
  if (shown < entries.size()) text += " and " + std::to_string(entries.size() - shown) + " more";
  return text;
}

}  // namespace brine::detail
