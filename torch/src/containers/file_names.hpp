#pragma once

// What the name of a file in a folder says about it. A file's format is never taken from its name.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace brine::detail {

/// Whether a name ends as those of checkpoints do, or as those of pickles and arrays.
[[nodiscard]] bool is_weights_name(std::string_view name);
[[nodiscard]] bool is_pickle_name(std::string_view name);
/// "model.safetensors.index.json", perhaps with a variant.
[[nodiscard]] bool is_index_name(std::string_view name);

/// A name with one of its numbers picked out.
struct NumberedName {
  std::string_view before;
  std::uint64_t number;
  std::string_view after;

  /// What the files of one series have in common.
  [[nodiscard]] std::string series() const { return std::string(before) + '/' + std::string(after); }
};

/// The number right after the last `word`, or after that and a `-` or `_`.
[[nodiscard]] std::optional<NumberedName> number_after(std::string_view name, std::string_view word);
[[nodiscard]] std::optional<NumberedName> last_number(std::string_view name);

/// The 1 and the 2 of "model-00001-of-00002.bin".
struct ShardName : NumberedName {
  std::uint64_t count;
  std::string_view ending;  ///< What follows the count.
};
[[nodiscard]] std::optional<ShardName> shard_name(std::string_view name);

/// "model.fp16-00001-of-00002.safetensors" has the stem "model" and the variant "fp16".
struct ModelName {
  std::string stem;
  std::string variant;
  bool is_safetensors = false;
  bool is_standard = false;  ///< transformers, diffusers or PEFT looks for it.
};
[[nodiscard]] ModelName model_name(std::string_view name);

/// For messages: "'a', 'b' and 3 more".
[[nodiscard]] std::string quoted_names(std::span<const std::string> names);

}  // namespace brine::detail
