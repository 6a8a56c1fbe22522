#include <map>

#include "tables/table/contents.hpp"
#include "tables/write/cell_text.hpp"

namespace brine::tables::detail {

std::vector<std::string> distinct_names(std::vector<std::string> names) {
  std::map<std::string, std::size_t> uses;
  for (const std::string& name : names) uses.try_emplace(name, 0);
  for (std::string& name : names) {
    std::size_t& count = uses[name];
    if (count++ == 0) continue;
    while (uses.contains(fmt::format("{}.{}", name, count - 1))) ++count;
    name = fmt::format("{}.{}", name, count - 1);
  }
  return names;
}

std::vector<std::string> names_of(std::span<const Field> fields) {
  std::vector<std::string> names;
  names.reserve(fields.size());
  for (const Field& field : fields) names.push_back(field.name);
  return names;
}

std::string some_names(std::span<const std::string> names) {
  constexpr std::size_t most = 8;
  constexpr std::size_t longest = 100;
  std::string text;
  for (std::size_t i = 0; i < names.size() && i < most; ++i) {
    text += (i == 0                  ? ""
             : i + 1 == names.size() ? " and "
                                     : ", ") +
            python_quoted(std::string_view(names[i]).substr(0, longest));
  }
  return names.size() > most ? fmt::format("{} and {} more", text, names.size() - most) : text;
}

std::vector<std::string> notes_on_metadata(const Metadata& metadata, std::span<const Field> fields) {
  std::vector<std::string> keys;
  std::vector<std::string> columns;
  for (const auto& entry : metadata) {
    if (entry.first != "pandas") keys.push_back(entry.first);
  }
  for (const Field& field : fields) {
    if (!field.metadata.empty()) columns.push_back(field.name);
  }
  std::vector<std::string> notes;
  if (!keys.empty()) notes.push_back(fmt::format("left out the metadata {}; only .arrow keeps it", some_names(keys)));
  if (!columns.empty())
    notes.push_back(fmt::format("left out the metadata of {}; only .arrow keeps it", some_names(columns)));
  return notes;
}

}  // namespace brine::tables::detail
