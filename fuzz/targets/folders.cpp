// Folders: the members of a zip are served by name, as object storage would serve them, or lie in a directory.

#include <brine/file.hpp>
#include <brine/folder.hpp>
#include <brine/internal/crc32.hpp>
#include <brine/internal/examine.hpp>
#include <brine/internal/zip.hpp>
#include <brine/pytorch/check.hpp>
#include <brine/pytorch/checkpoint.hpp>

#include <algorithm>
#include <fstream>
#include <set>

#include "support/fixtures.hpp"
#include "targets/checks.hpp"
#include "targets/cost.hpp"
#include "targets/targets.hpp"

namespace brine::fuzz {
namespace {

Folder folder_of_zip(ByteSpan input) {
  const auto zip = std::make_shared<const detail::ZipArchive>(Buffer::borrow(input), small_limits);
  const auto open = [zip](std::string_view name) {
    const bool leaves = name.starts_with('/') || name.starts_with("../") || name.find("/../") != std::string_view::npos;
    require(!leaves, "no name leaves the folder", name);
    const detail::ZipMember* const member = zip->find(name);
    if (member == nullptr) throw Error(ErrorCode::io, "no such file");
    return zip->open(*member);
  };
  return Folder(open, [zip] {
    std::vector<std::string> names;
    for (const detail::ZipMember& member : zip->members()) names.emplace_back(member.name);
    return names;
  });
}

void read_everything(const pytorch::Checkpoint& checkpoint) {
  attempt([&] { checkpoint.verify(); });
  attempt([&] { static_cast<void>(checkpoint.at("model")); });
  for (const pytorch::NamedTensor& entry : checkpoint.state_dict(pytorch::Listing::all)) {
    const pytorch::Tensor& tensor = entry.tensor;
    attempt([&] {
      require(tensor.bytes().size() == tensor.size_bytes(), "a tensor has the size that it says");
      allow_for_bytes(tensor.size_bytes());
    });
  }
}

void compare_globals(const pytorch::Checkpoint& opened, const pytorch::Checkpoint& examined) {
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const Global global : examined.globals()) seen.emplace(global.module(), global.name());
  for (const Global global : opened.globals()) {
    require(seen.contains({global.module(), global.name()}), "examining sees all that opening does", global.name());
  }
}

/// Only the harmless names are written.
void unzip_into(const std::filesystem::path& directory, ByteSpan input) {
  const auto is_plain = [](char letter) { return letter > ' ' && letter <= '~' && letter != '\\' && letter != ':'; };
  const detail::ZipArchive zip(Buffer::borrow(input), small_limits);
  for (const detail::ZipMember& member : zip.members().first(std::min<std::size_t>(zip.members().size(), 16))) {
    const std::string_view name = member.name;
    const bool is_inside = !name.starts_with('/') && name.find("..") == std::string_view::npos;
    if (!is_inside || name.size() > 100 || !std::ranges::all_of(name, is_plain)) continue;
    const Buffer content = zip.read(member);
    allow_for_bytes(content.size());
    std::error_code clash;  // a name can be both a file's and a folder's
    std::filesystem::create_directories((directory / name).parent_path(), clash);
    std::ofstream(directory / name, std::ios::binary) << chars_of(content.bytes());
  }
}

void read_as_directory(ByteSpan input, const LoadOptions& options, FileAccess access) {
  const test::ScratchFolder directory;
  unzip_into(directory.path(), input);
  const pytorch::CheckReport report =
      pytorch::check(directory.path(), {.load = options, .access = access, .threads = 1});
  require(!report.files.empty(), "the check of a folder tells of at least one file");
  attempt([&] { static_cast<void>(load_file(report.files.back().file, options)); });
  read_everything(pytorch::open(directory.path(), options, access));
}

}  // namespace

void folders(ByteSpan input) {
  const LoadOptions options{.limits = small_limits};
  attempt([&] { read_everything(pytorch::open(folder_of_zip(input), options)); });
  attempt([&] {
    const Source whole = Buffer::borrow(input);
    compare_globals(pytorch::open(whole, options), detail::open_to_examine(whole, options));
  });
  const std::uint32_t choice = detail::crc32(input);
  if (choice % 4 != 0) return;
  attempt([&] { read_as_directory(input, options, choice % 8 == 0 ? FileAccess::map : FileAccess::read); });
}

}  // namespace brine::fuzz
