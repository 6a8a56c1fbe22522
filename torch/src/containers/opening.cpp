#include <brine/internal/load.hpp>

#include <algorithm>

#include "containers/formats.hpp"
#include "containers/script_classes.hpp"

namespace brine::detail {

void GlobalList::add(const Document& document) {
  for (const Global global : document.globals()) {
    if (seen_.contains({global.module(), global.name()})) continue;
    const Global copy = copies_.global(global.module(), global.name());
    seen_.emplace(copy.module(), copy.name());
    globals_.push_back(copy);
  }
}

Opening::Opening(LoadOptions options, Budget& budget, Grow grow, bool is_thorough)
    : options_(std::move(options)), budget_(budget), grow_(std::move(grow)), is_thorough_(is_thorough) {
  count_input(0);
}

Document Opening::load(Buffer pickle, const ResolveId& resolve, Dialect dialect) {
  LoadOptions with_ids = options_;
  if (dialect != Dialect{}) with_ids.dialect = dialect;
  if (resolve) {
    with_ids.persistent_load = [&](Value id, Builder& builder) {
      if (std::optional<Native> resolved = resolve(id, builder)) return std::move(*resolved);
      return options_.persistent_load ? options_.persistent_load(id, builder) : Native{};
    };
  }
  Document document = detail::load(std::move(pickle), with_ids, budget_);
  globals_.add(document);
  return document;
}

Document Opening::load(const Folder& archive, std::string_view name, const ResolveId& resolve, Dialect dialect) {
  return in_member(Folders::prefix_of(archive) + std::string(name), [&] {
    return load(Folders::is_archive(archive) ? archive.read(name) : open(archive, name).read_all(), resolve, dialect);
  });
}

Source Opening::open(const Folder& folder, std::string_view name) {
  Source source = folder.open(name);
  if (!Folders::is_archive(folder) && counted_.insert(Folders::prefix_of(folder) + std::string(name)).second) {
    count_input(source.size());
  }
  return source;
}

void Opening::count_input(std::uint64_t size) {
  if (grow_) grow_(size);
  options_.limits = budget_.limits();
}

Container Opening::read(const FormatInput& input) {
  Container container = read_up_to_rest(input);
  const Source rest = container.rest.size() != 0 ? container.rest : input.file.rest;
  // The loader of an archive tells what unwrapping a member left out.
  if (!input.is_member) {
    for (const std::string& note : is_thorough_ ? input.file.notes : notes_on(input.file))
      container.notes.push_back(note);
  }
  // The note on `rest` comes last, so that a caller who goes on to read it can drop that one.
  if (is_thorough_) {
    for (const Source& unread : {container.rest, input.file.rest}) examine_rest(container, unread);
  } else if (std::optional<std::string> note = note_on_unread(container.rest)) {
    container.notes.push_back(std::move(*note));
  }
  container.rest = rest;
  return container;
}

Container Opening::read_up_to_rest(const FormatInput& input) {
  // The members of an archive and the shards of an index are not yet nested.
  check_limit(&Limits::nesting, limits(), std::max<std::uint64_t>(depth_, 1) - 1);
  budget_.work().spend(price::opened_file);
  struct Level {
    std::uint64_t& depth;
    ~Level() { --depth; }
  } const level{++depth_};

  const Unwrapped& file = input.file;
  Container container = format_of(input).read(input, *this);
  container.content = file.content;
  container.wrappers.insert(container.wrappers.begin(), file.wrappers.begin(), file.wrappers.end());
  for (const Error& damage : file.damaged) pass_over(container, damage, "the archive was read only in part");
  if (auto zip = file.folder && file.type.format != Format::npz ? Folders::zip_of(*file.folder) : nullptr) {
    container.verifiers.push_back({[zip = std::move(zip)] { return zip->verify(); }});
  }
  return container;
}

void Opening::examine_rest(Container& container, Source rest) {
  if (rest.size() == 0) return;
  if (!rest.is_in_memory()) rest = rest.read_all();  // or each pickle would fetch all that follows it
  Parts appended;
  const auto read_next = [&] {
    const Unwrapped file = unwrap(rest, budget_);
    Container next = read_up_to_rest({.file = file, .siblings = nullptr, .name = {}, .is_member = true});
    rest = next.rest.size() != 0 ? next.rest : file.rest;
    budget_.memory().spend(sizeof(Parts::value_type));
    appended.emplace_back(fmt::format("appended part {}", appended.size() + 1), std::move(next));
  };
  while (rest.size() != 0 && !damage_in(read_next, *this)) continue;
  if (!appended.empty()) {
    container.notes.push_back(
        appended.size() == 1
            ? "another pickle or checkpoint follows the first, and was examined"
            : fmt::format("{} more pickles or checkpoints follow the first, and were examined", appended.size()));
  }
  if (rest.size() != 0) container.notes.push_back(fmt::format("{} bytes after the end were not examined", rest.size()));
  for (auto& [name, part] : appended) part.sides.clear();
  container = whole_of(std::move(container), appended);
}

Container Opening::read_part(const Source& content, std::string_view name) {
  return in_file(name, [&] {
    const Unwrapped file = unwrap(content, budget_);
    if (file.type.format == Format::shards) fail(ErrorCode::malformed, "a shard cannot be another index of shards");
    const std::uint64_t before = budget_.memory().spent();
    Container part = read({file});
    // Its graph is about to be copied into that of the whole.
    budget_.memory().spend(std::max(budget_.memory().spent(), before) - before, price::imported_byte);
    part.packed.unpack();  // its reader may look at any value
    return part;
  });
}

Container Opening::whole_of(Container whole, Parts& parts) {
  for (auto& [name, part] : parts) {
    const std::size_t count = part.verifiers.size() + part.notes.size() + part.sides.size();
    budget_.memory().spend(count, sizeof(SideDocument) + name.size());
    for (Verifier& verifier : part.verifiers) {
      if (verifier.file.empty()) verifier.file = name;
      whole.verifiers.push_back(std::move(verifier));
    }
    for (const std::string& note : part.notes) whole.notes.push_back(fmt::format("in '{}': {}", name, note));
    for (const Error& error : part.damaged) whole.damaged.push_back(error.within({.file = name}));
    for (SideDocument& side : part.sides) whole.sides.push_back({name + '.' + side.name, std::move(side.document)});
    merge_script_classes(whole.script_classes, std::move(part.script_classes), budget_.work());
    whole.metadata.merge(part.metadata);
    whole.packed.merge(std::move(part.packed));
  }
  return whole;
}

void Opening::pass_over(Container& container, const Error& damage, std::string_view outcome) {
  container.notes.push_back(fmt::format("{}: {}", outcome, damage.what()));
  budget_.memory().spend(container.notes.back().size(), 3);
  container.damaged.push_back(damage);
}

std::optional<Error> damage_in(const std::function<void()>& action, Opening& opening) {
  try {
    action();
    return {};
  } catch (const Error& error) {
    if (ends_the_load(error)) throw;
    opening.budget().work().spend(price::noted_exception);
    return error;
  }
}

Container container_of(LoadedFile loaded, Opening& opening) {
  opening.globals().add(loaded.document);
  for (const Document& inner : loaded.inner_pickles) opening.globals().add(inner);
  return {.format = loaded.format,
          .document = std::move(loaded.document),
          .notes = std::move(loaded.notes),
          .damaged = std::move(loaded.damaged)};
}

}  // namespace brine::detail
