// Folders: the members of a zip are served by name, as object storage would serve them.

#include <brine/folder.hpp>
#include <brine/internal/examine.hpp>
#include <brine/internal/zip.hpp>
#include <brine/pytorch/checkpoint.hpp>

#include <set>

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

}  // namespace

void folders(ByteSpan input) {
  const LoadOptions options{.limits = small_limits};
  attempt([&] { read_everything(pytorch::open(folder_of_zip(input), options)); });
  attempt([&] {
    const Source whole = Buffer::borrow(input);
    compare_globals(pytorch::open(whole, options), detail::open_to_examine(whole, options));
  });
}

}  // namespace brine::fuzz
