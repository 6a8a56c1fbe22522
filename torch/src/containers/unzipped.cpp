// A folder that holds the members of one of PyTorch's zip formats.

#include <algorithm>

#include "containers/formats.hpp"

namespace brine::detail {
namespace {

std::optional<Format> unzipped_format(const Folder& folder, std::vector<std::string> names) {
  if (folder.contains(".data/extern_modules")) names.emplace_back(".data/extern_modules");
  const ArchiveKind kind = kind_of_folder(folder, names);
  constexpr std::array formats{Format::pytorch_zip, Format::torchscript, Format::torchscript_mobile,
                               Format::exported_program, Format::torch_package};
  if (!kind.root.empty() || std::ranges::count(formats, kind.format) == 0) return {};
  return kind.format;
}

std::vector<FileSet> find_unzipped(const Folder& folder, FileNames& names, Opening& /*opening*/) {
  std::vector<std::string> files(names.begin(), names.end());
  if (files.empty() || !unzipped_format(folder, files)) return {};
  names.clear();
  return {{std::move(files)}};
}

Container read_unzipped(const Folder& folder, const FileSet& set, Opening& opening) {
  Unwrapped file{{}, {*unzipped_format(folder, set.files), {}}};
  file.folder = folder;
  return format_of({file}).read({file}, opening);
}

}  // namespace

const FolderFormat unzipped_checkpoint{find_unzipped, read_unzipped};

}  // namespace brine::detail
