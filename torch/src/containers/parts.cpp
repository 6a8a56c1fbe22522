#include "containers/parts.hpp"

#include <brine/internal/fail.hpp>
#include <brine/internal/sources.hpp>
#include <brine/internal/utf8.hpp>

#include <algorithm>

namespace brine::detail {
namespace {

namespace fs = std::filesystem;

/// The name with `/` between its parts, and without those that are empty or ".".
std::string name_inside_folder(std::string_view name) {
  const auto refuse = [&] {
    fail(ErrorCode::malformed, "the index names '{}', which is no file inside its folder", name.substr(0, 200));
  };
  constexpr std::size_t longest = 1024;
  const bool is_absolute = name.find_first_of("/\\") == 0 || name.find(':') == 1;
  if (is_absolute || name.size() > longest || name.find('\0') != std::string_view::npos ||
      !is_utf8(name, Surrogates::refuse)) {
    refuse();
  }
  std::string plain;
  for (std::string_view rest = name; !rest.empty();) {
    const std::string_view part = rest.substr(0, rest.find_first_of("/\\"));
    rest.remove_prefix(std::min(rest.size(), part.size() + 1));
    if (part.empty() || part == ".") continue;
    if (part.find_first_not_of(". ") == std::string_view::npos) refuse();  // Windows reads ".. " as ".."
    plain.append(plain.empty() ? "" : "/").append(part);
  }
  if (plain.empty() || plain.find(':') == 1) refuse();
  return plain;
}

std::vector<fs::path> indexes_in(const fs::path& folder) {
  std::vector<fs::path> indexes;
  std::error_code failure;
  for (fs::directory_iterator entry(folder, failure), end; !failure && entry != end; entry.increment(failure)) {
    if (utf8_of(entry->path().filename()).ends_with(".index.json")) indexes.push_back(entry->path());
  }
  if (failure) fail(ErrorCode::io, "cannot list the folder '{}': {}", utf8_of(folder), failure.message());
  return indexes;
}

}  // namespace

fs::path main_file_of(const fs::path& folder) {
  const auto has = [&](const char* name) {
    std::error_code ignored;
    return fs::exists(folder / name, ignored);
  };
  for (const char* name : {".metadata", "pytorch_model.bin.index.json", "model.safetensors.index.json"}) {
    if (has(name)) return folder / name;
  }
  const std::vector<fs::path> indexes = indexes_in(folder);
  if (indexes.size() == 1) return indexes.front();
  if (!indexes.empty()) fail(ErrorCode::unsupported, "the folder has several .index.json files; name one of them");
  for (const char* name : {"pytorch_model.bin", "model.safetensors"}) {
    if (has(name)) return folder / name;
  }
  if (has("data.pkl")) fail(ErrorCode::unsupported, "the folder is a checkpoint that was unzipped; zip it again");
  fail(ErrorCode::unsupported,
       "the folder is no checkpoint: it has neither an .index.json of shards nor the .metadata of a distributed one");
}

pytorch::OpenSibling siblings_of(const fs::path& file, FileAccess access) {
  // Links are left unresolved: in the Hugging Face cache every file is one, and they lead to a folder of hashes.
  return [folder = file.parent_path(), access](std::string_view name) {
    return Sources::one_of_many(folder / std::u8string(name.begin(), name.end()), access);
  };
}

Part Parts::file(std::string_view name) {
  if (!open_) {
    fail(ErrorCode::unsupported, "the input is the index of a checkpoint in several files; open it by its path");
  }
  std::string plain = name_inside_folder(name);
  auto found = files_.find(plain);
  if (found == files_.end()) {
    Source source = open_(plain);
    total_size_ = add_saturating(total_size_, source.size());
    found = files_.emplace(std::move(plain), std::move(source)).first;
  }
  return {found->first, found->second};
}

Parts::Opened Parts::read(std::span<const Part> parts, const Loader& loader) const {
  std::vector<std::uint64_t> sizes;
  for (const Part& part : parts) sizes.push_back(part.content.size());
  const SharedLimits shared(limits(), sizes);

  std::vector<Document> documents;
  std::vector<std::pair<std::string, Verifier>> verifiers;
  Loader for_part = loader;
  for (const Part& part : parts) {
    for_part.options.limits = shared.for_part(part.content.size());
    Container container =
        in_file(part.file, [&] { return read_single_file(unwrap(part.content, for_part.limits()), for_part); });
    documents.push_back(std::move(container.document));
    if (container.verify) verifiers.emplace_back(part.file, std::move(container.verify));
  }
  return {std::move(documents), [verifiers = std::move(verifiers)] {
            std::size_t count = 0;
            for (const auto& [file, verify] : verifiers) count += in_file(file, verify);
            return count;
          }};
}

}  // namespace brine::detail
