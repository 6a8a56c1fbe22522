#include "containers/file_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <initializer_list>
#include <vector>

namespace brine::detail {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_weights_ending(std::string_view ending) {
  return is_one_of(ending, {"safetensors", "bin", "pt", "pth", "ckpt", "pt2", "ptl", "nemo", "torchscript"});
}

bool is_pickle_ending(std::string_view ending) { return is_one_of(ending, {"pkl", "pickle", "joblib", "npy", "npz"}); }

/// The last ending, other than those of archives and compression. Hidden files, such as macOS's "._model.pt", have
/// none.
std::string_view ending_of(std::string_view name) {
  if (name.starts_with('.')) return {};
  for (std::size_t dot = 0; (dot = name.rfind('.')) != std::string_view::npos; name = name.substr(0, dot)) {
    const std::string_view ending = name.substr(dot + 1);
    if (!is_one_of(ending, {"tar", "zip", "gz", "bz2", "xz", "zst", "lz4"})) return ending;
  }
  return {};
}

std::optional<NumberedName> number_at(std::string_view name, std::size_t start) {
  std::uint64_t number = 0;
  const auto [end, fault] = std::from_chars(name.data() + start, name.data() + name.size(), number);
  if (fault != std::errc{}) return {};
  return NumberedName{name.substr(0, start), number, name.substr(end - name.data())};
}

/// The number that ends at `end`.
std::optional<NumberedName> number_before(std::string_view name, std::size_t end) {
  const std::size_t start = name.substr(0, end).find_last_not_of(decimal_digits) + 1;
  return start < end ? number_at(name, start) : std::nullopt;
}

}  // namespace

bool is_weights_name(std::string_view name) { return is_weights_ending(ending_of(name)); }
bool is_pickle_name(std::string_view name) { return is_pickle_ending(ending_of(name)); }

bool is_index_name(std::string_view name) {
  return ending_of(name) == "json" && name.find(".index.") != std::string_view::npos;
}

std::optional<NumberedName> number_after(std::string_view name, std::string_view word) {
  std::size_t start = name.rfind(word);
  if (start == std::string_view::npos) return {};
  start += word.size();
  if (start < name.size() && (name[start] == '-' || name[start] == '_')) ++start;
  return number_at(name, start);
}

std::optional<NumberedName> last_number(std::string_view name) {
  return number_before(name, name.substr(0, name.rfind('.')).find_last_of(decimal_digits) + 1);
}

std::optional<ShardName> shard_name(std::string_view name) {
  for (const std::string_view of : {"-of-", "_of_"}) {
    const std::size_t middle = name.rfind(of);
    if (middle == std::string_view::npos) continue;
    const std::optional<NumberedName> shard = number_before(name, middle);
    const std::optional<NumberedName> count = number_at(name, middle + of.size());
    if (shard && count) return ShardName{*shard, count->number, count->after};
  }
  return {};
}

ModelName model_name(std::string_view name) {
  std::string plain(name);
  if (const std::optional<ShardName> shard = shard_name(name)) {
    plain = std::string(shard->before.substr(0, shard->before.find_last_not_of("-_.") + 1)).append(shard->ending);
  }
  std::vector<std::string_view> parts;
  for (std::string_view rest = plain; !rest.empty();) {
    parts.push_back(rest.substr(0, rest.find('.')));
    rest.remove_prefix(std::min(rest.size(), parts.back().size() + 1));
  }
  if (parts.empty()) return {};
  const auto has = [&](std::string_view ending) {
    return std::find(parts.begin() + 1, parts.end(), ending) != parts.end();
  };

  ModelName model{.stem = std::string(parts[0]), .variant = {}, .is_safetensors = has("safetensors")};
  model.is_standard = (model.is_safetensors || has("bin")) &&
                      is_one_of(model.stem, {"model", "pytorch_model", "diffusion_pytorch_model", "adapter_model"});
  if (model.is_standard && model.stem == "pytorch_model") model.stem = "model";
  for (const std::string_view part : std::span(parts).subspan(1)) {
    if (is_weights_ending(part) || part == "index" || part == "json") continue;
    const bool is_variant = model.is_standard || is_one_of(part, {"fp16", "bf16", "fp32", "ema", "non_ema"});
    (is_variant ? model.variant : model.stem).append(".").append(part);
  }
  return model;
}

std::string quoted_names(std::span<const std::string> names) {
  constexpr std::size_t shown = 8;
  std::string text;
  for (std::size_t i = 0; i < names.size() && i < shown; ++i) {
    text += fmt::format("{}'{}'", i == 0 ? "" : i + 1 == names.size() ? " and " : ", ", names[i].substr(0, 200));
  }
  return names.size() > shown ? fmt::format("{} and {} more", text, names.size() - shown) : text;
}

}  // namespace brine::detail
