#include "write/changes.hpp"

#include <fmt/core.h>

#include "state_dict/name_list.hpp"

namespace brine::detail {

void Changes::add(const char* outcome, Value original) {
  const std::optional<Object> object = original.get_if<Object>();
  const std::optional<Global> type = object ? object->type() : original.get_if<Global>();
  const std::string_view kind = name_of(original.kind());
  if (!seen_.insert({outcome, type ? Value(*type).identity() : kind.data()}).second) return;
  classes_[outcome].insert(type ? fmt::format("{:.100}.{:.100}", type->module(), type->name()) : std::string(kind));
}

std::vector<std::string> Changes::notes() const {
  std::vector<std::string> sentences;
  for (const auto& [outcome, names] : classes_) {
    NameList list;
    for (const std::string& name : names) list.add(name);
    sentences.push_back(fmt::format("{}: {}", outcome, list.text()));
  }
  return sentences;
}

}  // namespace brine::detail
