// A zip or tar of several files, as stable-baselines3 and NeMo save them.

#include "containers/archive.hpp"

#include <brine/internal/utf8.hpp>

#include <algorithm>

#include "containers/file_names.hpp"
#include "containers/formats.hpp"

namespace brine::detail {
namespace {

bool is_code_name(std::string_view name) {
  constexpr std::array endings{".py", ".pyc", ".so", ".dll", ".pyd", ".dylib", ".cpp", ".cubin", ".sh"};
  return std::ranges::any_of(endings, [&](const char* ending) { return name.ends_with(ending); });
}

/// A checkpoint of several members.
struct InnerSet {
  std::string folder;  // empty, or ending in '/'
  FileSet set;
  bool is_alone;  // in its folder

  [[nodiscard]] Container read(const Folder& archive, Opening& opening) const {
    return set.format->read(archive.subfolder(folder), set, opening);
  }
  /// Erases its members.
  void take_from(FileNames& names) const {
    for (const std::string& file : set.files) names.erase(folder + file);
    if (set.format != &unzipped_checkpoint) return;
    for (auto name = names.lower_bound(folder); name != names.end() && name->starts_with(folder);)
      name = names.erase(name);
  }
};

std::vector<InnerSet> find_inner_sets(const Folder& archive, std::span<const std::string> names, Opening& opening) {
  std::map<std::string, FileNames> folders;
  for (const std::string& name : names) {
    const std::size_t start = name.rfind('/') + 1;
    folders[name.substr(0, start)].insert(name.substr(start));
  }
  std::vector<InnerSet> found;
  for (auto& [folder, files] : folders) {
    const bool is_taken =
        !found.empty() && found.back().set.format == &unzipped_checkpoint && folder.starts_with(found.back().folder);
    if (is_taken || folder.starts_with('/') || !is_utf8(folder, Surrogates::refuse)) continue;
    std::vector<FileSet> sets = find_sets(archive.subfolder(folder), files, opening);
    std::erase_if(sets, [](const FileSet& set) {
      return set.presence == FileSet::Presence::absent || !is_utf8(set.files.front(), Surrogates::refuse);
    });
    for (FileSet& set : sets) found.push_back({folder, std::move(set), sets.size() == 1});
  }
  return found;
}

/// An archive of one checkpoint and its configuration is that checkpoint.
std::optional<Container> read_only_set(const Folder& archive, const InnerSet& inner, FileNames others,
                                       Opening& opening) {
  inner.take_from(others);
  const bool is_only = std::ranges::none_of(others, [](std::string_view name) {
    name.remove_prefix(name.rfind('/') + 1);
    return is_weights_name(name) || is_pickle_name(name);
  });
  if (!is_only) return {};
  Container container = inner.read(archive, opening);
  container.wrappers.insert(container.wrappers.begin(), Folders::zip_of(archive) ? Format::zip : Format::tar);
  if (opening.is_thorough()) {
    examine_others(
        container, archive, [&](std::string_view name) { return !others.contains(std::string(name)); }, opening);
  } else if (!others.empty()) {
    container.notes.push_back(fmt::format("of the archive, the checkpoint was read, and not {}",
                                          quoted_names(std::vector(others.begin(), others.end()))));
  }
  return container;
}

Container read_archive(const FormatInput& input, Opening& opening) {
  const Folder& archive = *input.file.folder;
  std::vector<std::string> names = archive.names();
  opening.budget().work().spend(names.size(), price::archive_name);
  const std::vector<InnerSet> sets = find_inner_sets(archive, names, opening);
  if (sets.empty()) return read_members(archive, names, opening);
  FileNames loose(names.begin(), names.end());
  if (sets.size() == 1) {
    if (std::optional<Container> only = read_only_set(archive, sets.front(), loose, opening)) return std::move(*only);
  }

  // Each set stands in place of its members, under the name of its folder or its first file.
  Parts joined;
  std::vector<Error> damaged;
  for (const InnerSet& inner : sets) {
    std::string name = inner.folder.substr(0, inner.folder.size() - 1);
    if (name.empty() || !inner.is_alone || archive.contains(name)) name = inner.folder + inner.set.files.front();
    const auto join = [&] {
      joined.emplace_back(name, inner.read(archive, opening));
      inner.take_from(loose);
    };
    if (const std::optional<Error> error = damage_in(join, opening)) damaged.push_back(error->within({.member = name}));
  }
  std::erase_if(names, [&](const std::string& name) { return !loose.contains(name); });
  Container container = read_members(archive, names, opening);
  Builder builder;
  const Value root = builder.import(container.document, container.document.root());
  for (const auto& [name, part] : joined) {
    builder.set_item(root, builder.str(name), builder.import(part.document, part.document.root()));
  }
  container.document = std::move(builder).finish(root);
  for (const Error& error : damaged)
    opening.pass_over(container, error, "members that belong together were not joined");
  return opening.whole_of(std::move(container), joined);
}

}  // namespace

Container read_members(const Folder& folder, std::span<const std::string> names, Opening& opening) {
  Parts members;
  const ReadMember read_member = [&](std::string_view name, const Unwrapped& file,
                                     const LoadOptions& /*options*/) -> std::optional<Document> {
    if (file.type.format == Format::shards) return {};
    // Old joblib keeps its arrays in the members beside a pickle.
    const Folder beside = folder.subfolder(name.substr(0, name.rfind('/') + 1));
    const FormatInput input{
        .file = file, .siblings = folder.contains(name) ? &beside : nullptr, .name = {}, .is_member = true};
    return std::move(members.emplace_back(name, opening.read(input)).second.document);
  };
  LoadedFile loaded = load_members(folder, names, opening.options(), opening.budget(), read_member);
  Container container = opening.whole_of(container_of(std::move(loaded), opening), members);
  if (opening.is_thorough()) {
    std::vector<std::string> code;
    std::ranges::copy_if(names, std::back_inserter(code), is_code_name);
    if (!code.empty()) container.notes.push_back("code was not examined: " + quoted_names(code));
  }
  return container;
}

void examine_others(Container& container, const Folder& archive, const std::function<bool(std::string_view)>& is_known,
                    Opening& opening) {
  if (!opening.is_thorough()) return;
  std::vector<std::string> names = archive.names();
  opening.budget().work().spend_nodes(names.size());
  std::erase_if(names, [&](const std::string& name) {
    if (is_known(name)) return true;
    const bool is_script_record = name.ends_with(".debug_pkl") || name == "bytecode.pkl" ||
                                  name == "traced_inputs.pkl" || name == "callstack_debug_map.pkl" ||
                                  name == "mobile_debug_handles.pkl";
    if (is_script_record) static_cast<void>(opening.load(archive, name, {}, Dialect::torchscript));
    return is_script_record;
  });
  Container others = read_members(archive, names, opening);
  std::ranges::move(others.notes, std::back_inserter(container.notes));
  std::ranges::move(others.verifiers, std::back_inserter(container.verifiers));
}

const FileFormat archive_of_files{has_format<Format::archive>, read_archive};

}  // namespace brine::detail
