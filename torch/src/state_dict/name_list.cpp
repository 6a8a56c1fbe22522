#include "state_dict/name_list.hpp"

#include <fmt/core.h>

namespace brine::detail {
namespace {

constexpr std::size_t most_names_shown = 12;
constexpr std::size_t longest_name_shown = 120;

}  // namespace

void NameList::add(std::string_view name, std::string_view remark) {
  if (++count_ > most_names_shown) return;
  if (count_ > 1) shown_ += ", ";
  shown_ += fmt::format("'{}{}'", name.substr(0, longest_name_shown), name.size() > longest_name_shown ? "..." : "");
  if (!remark.empty()) shown_ += fmt::format(" ({})", remark);
}

std::string NameList::text() const {
  if (empty()) return "none";
  return count_ > most_names_shown ? fmt::format("{} and {} more", shown_, count_ - most_names_shown) : shown_;
}

}  // namespace brine::detail
