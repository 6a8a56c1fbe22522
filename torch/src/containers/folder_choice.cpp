// Which files of a folder are its model.

#include "containers/folder_choice.hpp"

#include <brine/internal/name_key.hpp>

#include <algorithm>

#include "containers/file_names.hpp"
#include "containers/formats.hpp"

namespace brine::detail {
namespace {

/// How surely a candidate is what its folder is for, the surest first.
enum class Standing { distributed, model, several_files, diffusion_model, adapter, weights, stale, pickle, training };

struct Candidate {
  FileSet set;  // with no format, one file
  ModelName name;
  Standing standing;

  /// Among the forms of one model: as transformers has it, but that a set which lacks files comes last.
  [[nodiscard]] auto preference() const {
    return std::tuple(set.presence, !name.variant.empty(), !name.is_safetensors, set.format != nullptr,
                      set.format == &numbered_shards);
  }
};

/// What trainers save beside the weights.
bool is_training_state(std::string_view stem) {
  constexpr std::array starts{"training_args", "optim",         "scheduler",   "scaler",
                              "rng_state",     "random_states", "extra_state", "tokenizer"};
  return std::ranges::any_of(starts, [&](const char* start) { return stem.starts_with(start); });
}

Standing standing_of(const FileSet& set, const ModelName& name) {
  if (set.format == &distributed_folder || set.format == &unzipped_checkpoint) return Standing::distributed;
  if (set.presence == FileSet::Presence::absent) return Standing::stale;
  if (name.is_standard && name.stem == "model") return Standing::model;
  if (is_training_state(name.stem)) return Standing::training;
  if (name.is_standard) return name.stem == "adapter_model" ? Standing::adapter : Standing::diffusion_model;
  if (set.format != nullptr) return Standing::several_files;
  return is_weights_name(set.files.front()) ? Standing::weights : Standing::pickle;
}

Candidate candidate_of(FileSet set) {
  ModelName name = model_name(set.files.front());
  const Standing standing = standing_of(set, name);
  return {std::move(set), std::move(name), standing};
}

std::vector<Candidate> find_candidates(const Folder& folder, FileNames names, Opening& opening) {
  std::vector<Candidate> candidates;
  for (FileSet& set : find_sets(folder, names, opening)) candidates.push_back(candidate_of(std::move(set)));
  for (const std::string& name : names) {
    if (is_weights_name(name) || is_pickle_name(name)) candidates.push_back(candidate_of({{name}}));
  }
  return candidates;
}

/// For a folder in which no name tells.
std::vector<Candidate> candidates_by_content(const Folder& folder, const FileNames& names, Opening& opening) {
  std::vector<Candidate> candidates;
  for (const std::string& name : names) {
    if (name.starts_with('.') || !folder.contains(name)) continue;
    const Source source = opening.open(folder, name);
    const auto look = [&] {
      if (detect_format(source).format != Format::other) candidates.push_back(candidate_of({{name}}));
    };
    if (damage_in(look, opening)) candidates.push_back(candidate_of({{name}}));
  }
  return candidates;
}

const Candidate& best_of(const std::vector<Candidate>& candidates) {
  const Candidate& surest = *std::ranges::min_element(candidates, {}, &Candidate::standing);
  const auto is_form_of_surest = [&](const Candidate& other) { return other.name.stem == surest.name.stem; };
  const Candidate* best = &surest;
  for (const Candidate& other : candidates) {
    if (is_form_of_surest(other) && other.preference() < best->preference()) best = &other;
  }
  const auto is_rival = [&](const Candidate& other) {
    if (!is_form_of_surest(other)) return other.standing == surest.standing;
    if (other.set.presence != best->set.presence) return false;
    const bool is_other_variant = !best->name.variant.empty() && other.name.variant != best->name.variant;
    return is_other_variant || (other.preference() == best->preference() && other.standing == best->standing);
  };
  std::vector<std::string> rivals;
  for (const Candidate& other : candidates) {
    if (&other == best || is_rival(other)) rivals.push_back(other.set.files.front());
  }
  if (rivals.size() > 1) {
    fail(ErrorCode::unsupported, "the folder holds several checkpoints, so name the one to open: {}",
         quoted_names(rivals));
  }
  return *best;
}

/// `unread` names what else the folder holds.
Container read_best(const Folder& folder, const std::vector<Candidate>& candidates, std::vector<std::string> unread,
                    Opening& opening) {
  const FileSet& set = best_of(candidates).set;
  Container container = (set.format != nullptr ? set.format->read : read_first_file)(folder, set, opening);
  const FileNames taken(set.files.begin(), set.files.end());
  for (const Candidate& other : candidates) {
    if (!taken.contains(other.set.files.front())) unread.push_back(other.set.files.front());
  }
  if (!unread.empty()) {
    container.notes.push_back(
        fmt::format("of the folder, '{}' was read, and not {}", set.files.front(), quoted_names(unread)));
  }
  return container;
}

/// The files that lie directly in a folder, under "", and those in each subfolder that may hold a model.
std::map<std::string, FileNames> list_two_levels(const Folder& folder, Opening& opening) {
  std::vector<std::string> names;
  try {
    names = folder.names(2);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::io) throw;
    names = folder.names(1);  // a subfolder that is closed to us need not block the model beside it
    if (std::ranges::count(names, "model_index.json") != 0 || std::ranges::none_of(names, is_weights_name)) {
      if (!folder.contains(".metadata")) throw;
    }
  }
  std::map<std::string, FileNames> folders{{"", {}}};
  for (const std::string& name : names) {
    opening.budget().work().spend(price::filed_name);
    const std::size_t slash = name.find('/');
    if (slash == std::string::npos || !name.starts_with('.')) {
      folders[name.substr(0, slash + 1)].insert(name.substr(slash + 1));
    }
  }
  std::erase_if(folders, [](const auto& entry) {
    return !entry.first.empty() && std::ranges::none_of(entry.second, [](const std::string& name) {
      return is_weights_name(name) || is_index_name(name) || name.ends_with(".metadata") || name == "data.pkl" ||
             name == "byteorder";
    });
  });
  return folders;
}

Container read_subfolder(const Folder& folder, const std::string& name, const FileNames& files, Opening& opening) {
  try {
    const Folder inner = folder.subfolder(name);
    const std::vector<Candidate> candidates = find_candidates(inner, files, opening);
    if (candidates.empty()) fail(ErrorCode::unsupported, "the folder is no checkpoint");
    return read_best(inner, candidates, {}, opening);
  } catch (const Error& error) {
    Location where = error.location();
    where.file.insert(0, name);
    throw Error(error.code(), error.message(), std::move(where));
  }
}

/// Those two levels down, as in a pipeline that holds another.
void add_deeper_weights(std::vector<std::string>& unread, const Folder& folder, const Opening& opening) {
  for (std::string& name : folder.names(3)) {
    const bool is_deeper = std::ranges::count(name, '/') == 2 && !name.starts_with('.');
    if (is_deeper && is_weights_name(name.substr(name.rfind('/') + 1)) && !opening.has_opened(folder, name)) {
      unread.push_back(std::move(name));
    }
  }
}

/// A dict from the name of each subfolder to its model.
Container read_models(const Folder& folder, const std::map<std::string, FileNames>& subfolders, Opening& opening) {
  Builder builder;
  const Dict root = builder.dict();
  Parts models;
  for (const auto& [name, files] : subfolders) {
    models.emplace_back(name.substr(0, name.size() - 1), read_subfolder(folder, name, files, opening));
    const Document& model = models.back().second.document;
    builder.set_item(root, key_for_name(builder, models.back().first), builder.import(model, model.root()));
  }
  return opening.whole_of({Format::folder, std::move(builder).finish(root)}, models);
}

}  // namespace

Container read_folder(const Folder& folder, Opening& opening) {
  std::map<std::string, FileNames> subfolders = list_two_levels(folder, opening);
  const FileNames files = std::move(subfolders.extract("").mapped());
  std::vector<Candidate> candidates = find_candidates(folder, files, opening);
  const bool is_pipeline = files.contains("model_index.json");
  const bool has_own_model = std::ranges::any_of(
      candidates, [](const Candidate& candidate) { return candidate.standing <= Standing::weights; });

  std::vector<std::string> unread;
  if (subfolders.empty() || (has_own_model && !is_pipeline)) {
    if (candidates.empty()) candidates = candidates_by_content(folder, files, opening);
    if (candidates.empty()) {
      fail(ErrorCode::unsupported, "the folder is no checkpoint: neither it nor a subfolder holds weights");
    }
    if (candidates.front().set.format != &unzipped_checkpoint) {
      for (const auto& [name, inner] : subfolders) unread.push_back(name);
    }
    return read_best(folder, candidates, std::move(unread), opening);
  }

  const auto& [first, first_files] = *subfolders.begin();
  const bool is_one = subfolders.size() == 1 && !is_pipeline;
  Container container =
      is_one ? read_subfolder(folder, first, first_files, opening) : read_models(folder, subfolders, opening);
  for (const Candidate& candidate : candidates) unread.push_back(candidate.set.files.front());
  if (container.format == Format::folder) add_deeper_weights(unread, folder, opening);
  if (is_one) container.notes.push_back(fmt::format("the checkpoint was read from the subfolder '{}'", first));
  if (!unread.empty()) {
    container.notes.push_back(
        fmt::format("of the folder, the models in subfolders were read, and not {}", quoted_names(unread)));
  }
  return container;
}

}  // namespace brine::detail
