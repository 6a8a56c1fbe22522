#include "io/archive_kinds.hpp"

#include <algorithm>
#include <array>

namespace brine::detail {
namespace {

/// A member that marks its folder as the root of something.
struct Marker {
  std::string_view name;
  Format format;
  ForeignFormat foreign{};
};

constexpr ForeignFormat exported_program{"a torch.export archive (.pt2)",
                                         "brine does not read those; save the model's state_dict() with torch.save"};
constexpr ForeignFormat torch_package{"a torch.package archive",
                                      "brine does not read those; save the model's state_dict() with torch.save"};

// Of two in one folder, the first here counts.
constexpr std::array markers{
    Marker{"archive_format", Format::other, exported_program},
    Marker{"serialized_exported_program.json", Format::other, exported_program},
    Marker{".data/extern_modules", Format::other, torch_package},
    Marker{"extern_modules", Format::other, torch_package},
    Marker{"model.weights.h5", Format::other, {"a Keras model (.keras)"}},
    Marker{"data.pkl", Format::pytorch_zip},
    Marker{"model.json", Format::torchscript},
};

struct MarkedRoot {
  std::string_view root;
  const Marker* marker;

  [[nodiscard]] auto rank() const { return std::pair(std::ranges::count(root, '/'), marker); }
};

/// The marked folders nearest to the top: deeper ones are just their content. Desktop tools add a folder or drop one.
std::vector<MarkedRoot> topmost_roots(const ZipArchive& zip) {
  std::vector<MarkedRoot> best;
  for (const ZipMember& member : zip.members()) {
    for (const Marker& marker : markers) {
      if (member.name.empty() || member.name.back() != marker.name.back() || !member.name.ends_with(marker.name)) {
        continue;
      }
      const MarkedRoot found{member.name.substr(0, member.name.size() - marker.name.size()), &marker};
      if (!found.root.empty() && !found.root.ends_with('/')) continue;
      if (!best.empty() && found.rank() < best.front().rank()) best.clear();
      if (best.empty() || found.rank() == best.front().rank()) best.push_back(found);
    }
  }
  return best;
}

/// "data.pkl" and "model.json" are common names, so something else of a checkpoint must be beside them.
std::optional<Format> checkpoint_format(const ZipArchive& zip, const MarkedRoot& found) {
  const auto has = [&](const char* name) { return zip.find(std::string(found.root) + name) != nullptr; };
  if (found.marker->format == Format::pytorch_zip && has("constants.pkl")) {
    return has("bytecode.pkl") ? Format::torchscript_mobile : Format::torchscript;
  }
  if (has("version") || has(".data/version") || has("byteorder") || has("data/0")) return found.marker->format;
  return {};
}

}  // namespace

ArchiveKind kind_of_archive(const ZipArchive& zip) {
  const std::span<const ZipMember> members = zip.members();
  const std::vector<MarkedRoot> roots = topmost_roots(zip);
  if (!roots.empty()) {
    const MarkedRoot& found = roots.front();
    if (found.marker->format == Format::other) return {Format::other, {}, found.marker->foreign};
    if (const std::optional<Format> format = checkpoint_format(zip, found)) {
      if (roots.size() == 1) return {*format, found.root};
      return {Format::other, {}, {"a zip archive of several unpacked checkpoints", "zip each on its own"}};
    }
  }
  if (members.empty() || members.front().name.ends_with(".npy")) return {Format::npz};
  return {members.size() == 1 ? Format::zip : Format::other};
}

ArchiveKind kind_of_archive(const std::vector<TarMember>& members) {
  if (members.size() == 1 && members.front().name != "sys_info") return {Format::tar};
  // One of these is enough, so that a checkpoint that was cut short is reported as that.
  const bool is_checkpoint = find_member(members, "sys_info") != nullptr || find_member(members, "storages") != nullptr;
  return {is_checkpoint ? Format::pytorch_tar : Format::other};
}

const TarMember* find_member(const std::vector<TarMember>& members, std::string_view name) noexcept {
  const TarMember* last = nullptr;
  for (const TarMember& member : members) {
    if (member.name == name) last = &member;
  }
  return last;
}

}  // namespace brine::detail
