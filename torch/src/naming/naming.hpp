#pragma once

#include <brine/detail/budget.hpp>
#include <brine/document.hpp>
#include <brine/pytorch/state_dict.hpp>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace brine::detail {

struct StorageInfo;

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
  /// Names only what lies under this key, and relative to it.
  std::optional<std::string_view> under{};
  /// Each name will get its own copy of the elements, as in a safetensors file, so far fewer paths are too many.
  bool copies_each = false;
  const ScriptClasses* script_classes = nullptr;
  std::vector<SidePickle> side_pickles{};
  /// The storage for bytes of the document that lie in its file, or are not unpacked from it yet.
  std::function<std::optional<pytorch::Storage>(ByteSpan, const StorageInfo&)> find_storage{};
};

/// Names every tensor, storage and numeric NumPy array that can be reached from `root`, a value of `document`.
/// The budget's limits are fixed for the input.
[[nodiscard]] pytorch::StateDict name_tensors(const Document& document, Value root, const NamingOptions& options,
                                              Budget& budget);

/// The value that a path leads to, where a path may also be or start with a name. The result is a tensor for one that
/// is no value of the document, such as a component of a nested tensor.
[[nodiscard]] std::variant<Value, pytorch::Tensor> follow_name(const Document& document, std::string_view path,
                                                               const NamingOptions& options, Budget& budget);

}  // namespace brine::detail
