// An archive of several files, as a dict from their names to their content.

#include <brine/internal/fail.hpp>
#include <brine/internal/name_key.hpp>
#include <brine/internal/utf8.hpp>

#include <algorithm>
#include <array>
#include <deque>

#include "io/archive_names.hpp"
#include "io/layers.hpp"
#include "io/signatures.hpp"
#include "io/single_file.hpp"

namespace brine::detail {
namespace {

/// Whether a member that cannot be loaded is damaged by its name alone, and not just some other file.
bool is_named_as_data(std::string_view name) noexcept {
  for (const std::string_view compression : {".gz", ".bz2", ".xz", ".lzma", ".zst", ".lz4", ".z"}) {
    if (name.ends_with(compression) && !name.ends_with(".npy.z")) name.remove_suffix(compression.size());
  }
  constexpr std::array suffixes{".pkl", ".pickle", ".joblib", ".npy", ".npz", ".pt", ".pth", ".ckpt", ".safetensors"};
  return std::ranges::any_of(suffixes, [&](std::string_view suffix) { return name.ends_with(suffix); });
}

/// An archive whose dict is in the graph, but still empty.
struct PendingArchive {
  Folder folder;
  std::vector<std::string> names;
  Dict dict;
  std::string path;  // empty, or ending in '/'
  std::uint64_t depth;
};

/// One member, on its way to a value.
struct Candidate {
  const PendingArchive& archive;
  const std::string& name;
  std::string path;
  bool must_load;  // whether a failure means damage
};

class MemberLoader {
 public:
  MemberLoader(const LoadOptions& options, Budget& budget, const ReadMember& read_member)
      : options_(options), budget_(budget), read_member_(read_member) {}

  LoadedFile load(const Folder& folder, std::span<const std::string> names, std::span<const Error> faults) && {
    const Dict root = builder_.dict();
    pending_.push_back({folder, {names.begin(), names.end()}, root, "", 0});
    for (; !pending_.empty(); pending_.pop_front()) fill(pending_.front());
    add_faults(root, "", faults);
    if (further_notes_ > 0) notes_.push_back(fmt::format("{} more notes on members were left out", further_notes_));
    return {std::move(builder_).finish(root), Format::archive, 0, {}, std::move(notes_), std::move(damaged_)};
  }

 private:
  void fill(const PendingArchive& archive) {
    for (const std::string& name : archive.names) {
      budget_.memory().spend(price::archive_member + archive.path.size() + name.size());
      Candidate member{archive, name, archive.path + name, is_named_as_data(name)};
      builder_.set_item(archive.dict, key_for_name(builder_, name), value_of(member));
    }
  }

  /// What the listing of an archive could not get past.
  void add_faults(Dict dict, const std::string& path, std::span<const Error> faults) {
    for (const Error& fault : faults) {
      const std::string& name = fault.location().member;
      builder_.set_item(dict, key_for_name(builder_, name), damage(path + name, Error(fault.code(), fault.message())));
    }
  }

  Value value_of(Candidate& member) {
    const Unpacking unpacking = read_member_ ? Unpacking::on_demand : Unpacking::at_once;
    try {
      const Source content = open_for_unwrapping(member.archive.folder, member.name, unpacking);
      if (const std::optional<Value> value = loaded_or_not(member, content, unpacking)) return *value;
      return builder_.bytes(content.read_all());
    } catch (const Error& error) {
      const std::string& inner = error.location().member;
      Location where = error.location();
      where.member = inner.empty() || member.path.ends_with(inner) ? member.path : member.path + '/' + inner;
      const Error located_error(error.code(), error.message(), std::move(where));
      if (ends_the_load(error)) throw Error(located_error);
      return damage(member.path, located_error);
    }
  }

  std::optional<Value> loaded_or_not(Candidate& member, const Source& content, Unpacking unpacking) {
    if (member.name.ends_with(".npy.z")) return {};  // raw elements, which the pickle beside them explains
    const Buffer head = read_head(content);
    const std::optional<Format> signature = match_signature(chars_of(head.bytes()));
    const bool is_named = member.must_load;
    // Two bytes are all the signature that these have.
    member.must_load |= signature && signature != Format::zlib && signature != Format::lzma;
    try {
      budget_.work().spend(price::rethrown_exception);
      const Unwrapped file = unwrap(content, budget_, unpacking);
      member.must_load = is_named || file.type.format != Format::pickle;
      std::optional<Value> value = load_member(member, file);
      if (!value) return {};
      for (const std::string& text : notes_on(file)) note(member.path, text);
      return value;
    } catch (const Error& error) {
      const bool is_other_file = !is_named && error.code() == ErrorCode::unsupported;
      if (ends_the_load(error) || (member.must_load && !is_other_file)) throw;
      if (member.must_load) note(member.path, "the content is kept as bytes: " + error.message());
      return {};
    }
  }

  std::optional<Value> load_member(Candidate& member, const Unwrapped& file) {
    const Format format = file.type.format;
    if (format == Format::archive) return start_archive(member, file);
    if (format == Format::pickle && !member.must_load) {
      const Buffer head = read_head(file.content);
      member.must_load = declares_protocol(chars_of(head.bytes()));
      if (!member.must_load && !is_whole_pickle(file.content)) return {};
    }
    budget_.memory().spend(price::member_document);
    const std::uint64_t memory_before = budget_.memory().spent();
    if (read_member_) {
      if (const std::optional<Document> document = read_member_(member.path, file, options_)) {
        return import_root(*document, memory_before);
      }
    }
    if (format == Format::shards) return {};
    if (format >= Format::pytorch_zip) {
      note(member.path, fmt::format("{} is kept as bytes; open the archive as a checkpoint", file.type.description));
      return {};
    }
    return import_root(load_plain(member, file), memory_before);
  }

  /// Text can spell a pickle of protocol 0 by chance, as "N.B." does. A real one fills its file, or is longer.
  bool is_whole_pickle(const Source& content) {
    const PickleExtent pickle = measure_pickle(content, limits_left(budget_));
    constexpr std::size_t longest_accident = 4;
    return pickle.is_whole && (pickle.bytes.size() == content.size() || pickle.bytes.size() > longest_accident);
  }

  Document load_plain(const Candidate& member, const Unwrapped& file) {
    const std::string_view name = member.name;
    const Folder beside = member.archive.folder.subfolder(name.substr(0, name.size() - file_name_in(name).size()));
    LoadedFile loaded = load_single_file(file, options_, budget_, {.beside = &beside});
    for (const std::string& text : loaded.notes) note(member.path, text);
    return std::move(loaded.document);
  }

  Value import_root(const Document& document, std::uint64_t memory_before) {
    const std::uint64_t memory = budget_.memory().spent();
    budget_.memory().spend(memory - std::min(memory, memory_before), price::imported_byte);
    return builder_.import(document, document.root());
  }

  Value start_archive(const Candidate& member, const Unwrapped& file) {
    check_limit(&Limits::nesting, options_.limits, member.archive.depth + 1);
    const Dict dict = builder_.dict();
    pending_.push_back({*file.folder, file.folder->names(), dict, member.path + '/', member.archive.depth + 1});
    add_faults(dict, member.path + '/', file.damaged);
    return dict;
  }

  Value damage(const std::string& path, const Error& error) {
    budget_.work().spend(price::noted_exception);
    budget_.memory().spend(price::member_document);
    damaged_.push_back(error.within({.member = path}));
    note(path, "the content could not be read: " + error.message());
    return builder_.call(builder_.global("pickle", "UnpicklingError"),
                         {key_for_name(builder_, damaged_.back().what())});
  }

  void note(std::string_view path, std::string_view text) {
    constexpr std::size_t most_notes = 20;
    if (notes_.size() < most_notes) {
      notes_.push_back(path.empty() ? std::string(text) : fmt::format("in '{}', {}", path, text));
    } else {
      ++further_notes_;
    }
  }

  const LoadOptions& options_;
  Budget& budget_;
  const ReadMember& read_member_;
  Builder builder_;
  std::deque<PendingArchive> pending_;
  std::vector<std::string> notes_;
  std::size_t further_notes_ = 0;
  std::vector<Error> damaged_;
};

}  // namespace

bool ends_the_load(const Error& error) noexcept {
  return error.code() == ErrorCode::refused || error.code() == ErrorCode::over_limit ||
         error.code() == ErrorCode::hook_failed || error.code() == ErrorCode::io;
}

LoadedFile load_members(const Folder& folder, std::span<const std::string> names, const LoadOptions& options,
                        Budget& budget, const ReadMember& read_member) {
  return MemberLoader(options, budget, read_member).load(folder, names, {});
}

LoadedFile load_unwrapped(const Unwrapped& file, const LoadOptions& options, Budget& budget,
                          const FileContext& context) {
  if (file.type.format != Format::archive) return load_single_file(file, options, budget, context);
  return MemberLoader(options, budget, context.read_member).load(*file.folder, file.folder->names(), file.damaged);
}

}  // namespace brine::detail
