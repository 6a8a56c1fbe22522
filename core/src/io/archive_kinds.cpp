// What an archive or folder is, by the names of its files.

#include <brine/internal/unwrap.hpp>

#include <algorithm>
#include <array>

namespace brine::detail {
namespace {

/// A member that marks its folder as the root of something.
struct Marker {
  std::string_view name;
  Format format;
};

// Of two in one folder, the first here counts.
constexpr std::array markers{
    Marker{"archive_format", Format::exported_program},
    Marker{"serialized_exported_program.json", Format::exported_program},
    Marker{".data/extern_modules", Format::torch_package},
    Marker{"extern_modules", Format::torch_package},
    Marker{"model.weights.h5", Format::other},
    Marker{"data.pkl", Format::pytorch_zip},
    Marker{"model.json", Format::torchscript},
};

struct MarkedRoot {
  std::string_view root;
  const Marker* marker;

  [[nodiscard]] auto rank() const { return std::pair(std::ranges::count(root, '/'), marker); }
};

/// The marked folders nearest to the top: deeper ones are just their content. Desktop tools add a folder or drop one.
std::vector<MarkedRoot> topmost_roots(std::span<const std::string_view> names) {
  std::vector<MarkedRoot> best;
  for (const std::string_view name : names) {
    for (const Marker& marker : markers) {
      if (name.empty() || name.back() != marker.name.back() || !name.ends_with(marker.name)) {
        continue;
      }
      const MarkedRoot found{name.substr(0, name.size() - marker.name.size()), &marker};
      if (!found.root.empty() && !found.root.ends_with('/')) continue;
      if (!best.empty() && found.rank() < best.front().rank()) best.clear();
      if (best.empty() || found.rank() == best.front().rank()) best.push_back(found);
    }
  }
  return best;
}

/// "data.pkl" and "model.json" are common names, so something else of a checkpoint must be beside them.
std::optional<Format> checkpoint_format(const Folder& folder, const MarkedRoot& found) {
  const auto has = [&](const char* name) { return folder.contains(std::string(found.root) + name); };
  if (found.marker->format != Format::pytorch_zip && found.marker->format != Format::torchscript) {
    return found.marker->format;
  }
  if (found.marker->format == Format::pytorch_zip && has("constants.pkl")) {
    return has("bytecode.pkl") ? Format::torchscript_mobile : Format::torchscript;
  }
  if (has("version") || has(".data/version") || has("byteorder") || has("data/0")) return found.marker->format;
  return {};
}

}  // namespace

ArchiveKind kind_of_folder(const Folder& folder, std::span<const std::string_view> names) {
  const std::vector<MarkedRoot> roots = topmost_roots(names);
  const std::optional<Format> format = roots.size() == 1 ? checkpoint_format(folder, roots.front()) : std::nullopt;
  return format ? ArchiveKind{*format, roots.front().root} : ArchiveKind{Format::archive};
}

ArchiveKind kind_of_folder(const Folder& folder, std::span<const std::string> names) {
  return kind_of_folder(folder, std::vector<std::string_view>(names.begin(), names.end()));
}

}  // namespace brine::detail
