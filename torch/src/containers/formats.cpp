#include "containers/formats.hpp"

#include <algorithm>

namespace brine::detail {

const FileFormat& format_of(const FormatInput& input) {
  return **std::ranges::find_if(file_formats, [&](const FileFormat* format) { return format->probe(input); });
}

const Folder& siblings_of(const FormatInput& index) {
  if (index.siblings == nullptr) {
    fail(ErrorCode::unsupported, "the input is the index of a checkpoint in several files; open it by its path");
  }
  return *index.siblings;
}

std::vector<FileSet> find_sets(const Folder& folder, FileNames& names, Opening& opening) {
  std::vector<FileSet> sets;
  for (const FolderFormat* format : folder_formats) {
    for (FileSet& set : format->probe(folder, names, opening)) {
      set.format = format;
      sets.push_back(std::move(set));
    }
  }
  return sets;
}

std::vector<FileSet> take_series(FileNames& names,
                                 const std::function<std::optional<std::string>(const std::string&)>& series_of) {
  std::map<std::string, FileSet> by_series;
  std::erase_if(names, [&](const std::string& name) {
    const std::optional<std::string> series = series_of(name);
    if (series) by_series[*series].files.push_back(name);
    return series.has_value();
  });
  std::vector<FileSet> sets;
  sets.reserve(by_series.size());
  for (auto& [series, set] : by_series) sets.push_back(std::move(set));
  return sets;
}

Container read_first_file(const Folder& folder, const FileSet& set, Opening& opening) {
  const std::string& name = set.files.front();
  return in_file(name,
                 [&] { return opening.read({unwrap(opening.open(folder, name), opening.budget()), &folder, name}); });
}

}  // namespace brine::detail
