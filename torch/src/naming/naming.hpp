#pragma once

#include <brine/document.hpp>
#include <brine/pytorch/state_dict.hpp>

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace brine::detail {

/// What the code of a TorchScript module class declares, and its pickle does not tell.
struct ScriptClass {
  std::vector<std::string> parameters;
  std::vector<std::string> buffers;
};

/// Every module class of an archive, by its full name: "__torch__.torch.nn.modules.linear.Linear".
using ScriptClasses = std::map<std::string, ScriptClass, std::less<>>;

/// A further pickle of a checkpoint, such as TorchScript's constants. Its tensors count as hidden.
struct SidePickle {
  std::string_view name;
  const Document* document;
};

struct NamingOptions {
  /// Lists the hidden tensors too, after the others.
  bool all = false;
  /// Fixed for the input.
  Limits limits{};
  const ScriptClasses* script_classes = nullptr;
  std::span<const SidePickle> side_pickles{};
  /// Where bytes of the document lie in its file, if they do: that gives NumPy arrays their position.
  std::function<std::optional<pytorch::Position>(ByteSpan)> locate{};
};

/// Names every tensor, storage and numeric NumPy array that can be reached from `root`, a value of `document`.
[[nodiscard]] pytorch::StateDict name_tensors(const Document& document, Value root, const NamingOptions& options);

}  // namespace brine::detail
