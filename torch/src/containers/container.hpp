#pragma once

// What a format's reader is given, and what it gives.

#include <brine/builder.hpp>
#include <brine/internal/folders.hpp>
#include <brine/internal/unwrap.hpp>

#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "naming/naming.hpp"

namespace brine::detail {

/// Values beside the main object. Their tensors are listed only on request.
struct SideDocument {
  std::string name;
  Document document;
};

/// Checks what opening did not read, and returns how many CRCs that covered.
struct Verifier {
  std::function<std::size_t()> run;
  std::string file{};
};

struct Container {
  Format format;
  Document document;
  Source rest{};  ///< What follows its end.
  std::vector<Verifier> verifiers{};
  std::vector<SideDocument> sides{};
  ScriptClasses script_classes{};
  std::vector<std::string> notes{};
  std::vector<Error> damaged{};                   ///< What was passed over, so that the rest could be read.
  std::map<std::string, std::string> metadata{};  ///< That of safetensors.
  std::optional<Value> nested{};                  ///< In `document`: the root as it was before a writer flattened it.
  PackedArrays packed{};                          ///< Elements that `document` has only the room for.

  // `Opening::read` fills these in.
  Source content{};
  std::vector<Format> wrappers{};
};

/// The checkpoints that a larger one consists of, each under the name of its file.
using Parts = std::deque<std::pair<std::string, Container>>;

struct FormatInput {
  const Unwrapped& file;
  /// The files beside it, if it may name any. A file that another one names may not.
  const Folder* siblings = nullptr;
  std::string_view name{};  ///< Among its siblings, if that is known.
  bool is_member = false;   ///< Of an archive, where it stands for itself alone.
};

/// What a container makes of a persistent id. With no answer, the id is the application's.
using ResolveId = std::function<std::optional<Native>(Value id, Builder&)>;

/// The globals of many pickles, once each and in order. It keeps none of their documents alive.
class GlobalList {
 public:
  void add(const Document& document);
  [[nodiscard]] std::span<const Global> globals() const noexcept { return globals_; }

 private:
  Builder copies_;
  std::vector<Global> globals_;
  std::set<std::pair<std::string_view, std::string_view>> seen_;
};

/// One call of `open`. Every file and pickle that it reads passes through here, and so shares its budget.
class Opening {
 public:
  /// Is told the size of each further file of the input, so that the budget and its limits can grow.
  using Grow = std::function<void(std::uint64_t size)>;

  Opening(LoadOptions options, Budget& budget, Grow grow = {}, bool is_thorough = false);

  /// Whether to load the pickles that the result has no use for as well, as `open_to_examine` does.
  [[nodiscard]] bool is_thorough() const noexcept { return is_thorough_; }
  [[nodiscard]] Budget& budget() noexcept { return budget_; }
  /// Fixed for the files opened so far, here and in `options`.
  [[nodiscard]] const Limits& limits() const noexcept { return budget_.limits(); }
  [[nodiscard]] const LoadOptions& options() const noexcept { return options_; }
  [[nodiscard]] GlobalList& globals() noexcept { return globals_; }

  [[nodiscard]] Document load(Buffer pickle, const ResolveId& resolve = {}, Dialect dialect = {});
  /// The same for a member of an archive, which an error names.
  [[nodiscard]] Document load(const Folder& archive, std::string_view name, const ResolveId& resolve = {},
                              Dialect dialect = {});
  /// A file of a folder, which from now on counts as input.
  [[nodiscard]] Source open(const Folder& folder, std::string_view name);
  [[nodiscard]] bool has_opened(const Folder& folder, const std::string& name) const {
    return counted_.contains(Folders::prefix_of(folder) + name);
  }
  void count_input(std::uint64_t size);
  /// Reads a file of any format.
  [[nodiscard]] Container read(const FormatInput& input);
  /// The same for a part of a larger checkpoint, which lies in the file `name`.
  [[nodiscard]] Container read_part(const Source& content, std::string_view name);
  /// Gives a checkpoint what there is to check and to say about its parts.
  [[nodiscard]] Container whole_of(Container whole, Parts& parts);
  /// Records damage that does not block the rest. `outcome` starts the note.
  void pass_over(Container& container, const Error& damage, std::string_view outcome);

 private:
  [[nodiscard]] Container read_up_to_rest(const FormatInput& input);
  void examine_rest(Container& container, Source rest);

  LoadOptions options_;
  Budget& budget_;
  Grow grow_;
  bool is_thorough_;
  std::uint64_t depth_ = 0;
  GlobalList globals_;
  std::set<std::string> counted_;
};

/// Runs `action`, and returns its error if that is the fault of a file. A refusal, a limit or a failed read is thrown.
[[nodiscard]] std::optional<Error> damage_in(const std::function<void()>& action, Opening& opening);

[[nodiscard]] Container container_of(LoadedFile loaded, Opening& opening);

template <class Action>
decltype(auto) in_file(std::string_view name, Action&& action) {
  return located([&] { return Location{.file = std::string(name)}; }, action);
}

}  // namespace brine::detail
