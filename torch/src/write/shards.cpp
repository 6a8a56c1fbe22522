// Hugging Face's shards, named and filled as `save_pretrained` does it.

#include <brine/internal/fail.hpp>
#include <brine/internal/json_text.hpp>
#include <brine/internal/sources.hpp>
#include <brine/internal/utf8.hpp>

#include <algorithm>

#include "state_dict/name_list.hpp"
#include "tensor/factories.hpp"
#include "write/formats.hpp"
#include "write/staging.hpp"

namespace brine::detail {
namespace {

using pytorch::NamedTensor;

std::filesystem::path path_of_utf8(const std::string& text) { return std::u8string(text.begin(), text.end()); }

/// The names that stand for "model.safetensors".
struct ShardNames {
  static constexpr std::size_t most_shards = 99'999;
  std::string stem;
  std::string extension;

  [[nodiscard]] std::string whole() const { return stem + extension; }
  [[nodiscard]] std::string index() const { return whole() + ".index.json"; }
  [[nodiscard]] std::string shard(std::size_t number, std::size_t count) const {
    return count == 1 ? whole() : fmt::format("{}-{:05}-of-{:05}{}", stem, number + 1, count, extension);
  }
  [[nodiscard]] bool has(std::string name) const {
    if (name == whole() || name == index()) return true;
    const std::string zeros = stem + "-00000-of-00000" + extension;
    if (name.size() != zeros.size()) return false;
    const auto numbers = std::span(name).subspan(stem.size(), zeros.size() - whole().size());
    std::ranges::replace_if(numbers, [](char letter) { return letter >= '1' && letter <= '9'; }, '0');
    return name == zeros;
  }
};

struct Shards {
  std::vector<pytorch::StateDict> contents;
  std::uint64_t total_size = 0;
};

/// A PyTorch zip holds tied tensors once, so they go together.
Shards fill_shards(const Saving& saving, bool keeps_ties, std::uint64_t max_size) {
  std::vector<std::vector<NamedTensor>> lists(1);
  std::map<TieKey, std::size_t> homes;
  Shards shards;
  std::uint64_t filled = 0;
  for (const NamedTensor& entry : saving.tensors()) {
    if (const auto home = homes.find(TieKey(entry.tensor)); home != homes.end()) {
      lists[home->second].push_back(entry);
      continue;
    }
    const std::uint64_t size = entry.tensor.size_bytes(saving.dtype_for(entry.tensor));
    if (!lists.back().empty() && add_saturating(filled, size) > max_size) {
      lists.emplace_back();
      filled = 0;
    }
    lists.back().push_back(entry);
    filled = add_saturating(filled, size);
    shards.total_size = add_saturating(shards.total_size, size);
    if (keeps_ties) homes.emplace(entry.tensor, lists.size() - 1);
  }
  if (lists.size() > ShardNames::most_shards) {
    fail(ErrorCode::invalid_argument, "that would be {} shards; allow larger ones", lists.size());
  }
  saving.budget().work().spend(lists.size(), price::output_file);
  for (std::vector<NamedTensor>& list : lists) shards.contents.emplace_back(std::move(list));
  return shards;
}

std::string index_text(const Shards& shards, const ShardNames& names) {
  std::string text = fmt::format("{{\n  \"metadata\": {{\n    \"total_size\": {}\n  }},\n", shards.total_size);
  std::string_view separator = "  \"weight_map\": {\n    ";
  for (std::size_t number = 0; number < shards.contents.size(); ++number) {
    for (const NamedTensor& entry : shards.contents[number]) {
      text += std::exchange(separator, ",\n    ");
      append_json_string(text, entry.name);
      text += ": ";
      append_json_string(text, names.shard(number, shards.contents.size()));
    }
  }
  return text + "\n  }\n}\n";
}

/// A reader would take an earlier whole file in preference to the new index, and an earlier index misleads.
std::vector<std::filesystem::path> earlier_files(const std::filesystem::path& folder, const ShardNames& names) {
  std::vector<std::filesystem::path> found;
  std::error_code error;
  for (std::filesystem::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    std::error_code ignored;
    if (names.has(utf8_of(at->path().filename())) && !at->is_directory(ignored)) found.push_back(at->path().filename());
  }
  if (error) fail(ErrorCode::io, "cannot list '{}': {}", utf8_of(folder), error.message());
  std::ranges::sort(found, std::greater());  // the index goes first
  return found;
}

}  // namespace

std::vector<std::filesystem::path> write_shards(const std::filesystem::path& path, Format format,
                                                std::uint64_t max_size, Saving& saving) {
  if (max_size == 0) fail(ErrorCode::invalid_argument, "a shard cannot have a size of 0");
  const ShardNames names{utf8_of(path.stem()), utf8_of(path.extension())};
  const Shards shards = fill_shards(saving, format == Format::pytorch_zip, max_size);
  const std::size_t count = shards.contents.size();
  saving.trim();  // or each shard would hold the whole of a storage that they share

  std::vector<std::pair<std::filesystem::path, WriteFile>> files;
  files.reserve(count);
  for (std::size_t number = 0; number < count; ++number) {
    files.emplace_back(path_of_utf8(names.shard(number, count)), plan_file(format, shards.contents[number], saving));
  }
  if (count > 1) {
    const auto write_index = [&](const Writer& output) { output(bytes_of(index_text(shards, names))); };
    files.emplace_back(path_of_utf8(names.index()), write_index);
  }

  const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
  Staging staging(folder);
  saving.run(format, [&] {
    for (const auto& [name, content] : files) staging.write(name, content);
  });
  const std::vector<std::filesystem::path> earlier = earlier_files(folder, names);
  staging.commit(earlier);

  std::vector<std::filesystem::path> written;
  std::set<std::filesystem::path> removed(earlier.begin(), earlier.end());
  for (const auto& [name, content] : files) {
    written.push_back(path.parent_path() / name);
    removed.erase(name);
  }
  NameList list;
  for (const std::filesystem::path& name : removed) list.add(utf8_of(name));
  if (!list.empty()) saving.note("removed, as the new files take their place: " + list.text());
  return written;
}

}  // namespace brine::detail
