// Folders, and those that archives and the application's callbacks make.

#include <brine/internal/fail.hpp>
#include <brine/internal/utf8.hpp>

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>

#include "base/guard.hpp"
#include "io/folder_data.hpp"

namespace brine {
namespace detail {
namespace {

/// Takes the first part of a name, and the separator after it, off the front.
std::string_view take_name_part(std::string_view& name) noexcept {
  const std::string_view part = name.substr(0, name.find_first_of("/\\"));
  name.remove_prefix(std::min(name.size(), part.size() + 1));
  return part;
}

[[noreturn]] void fail_outside_folder(std::string_view name) {
  fail(ErrorCode::malformed, "the input names '{}', which is no file inside its folder", name.substr(0, 200));
}

[[noreturn]] void fail_no_member(std::string_view name) {
  fail(ErrorCode::malformed, "the archive has no member '{}'", name.substr(0, 200));
}

class ZipFolder final : public FolderData {
 public:
  explicit ZipFolder(std::shared_ptr<const ZipArchive> zip) noexcept : zip_(std::move(zip)) {}

  bool is_archive() const noexcept override { return true; }
  std::shared_ptr<const ZipArchive> zip() const noexcept override { return zip_; }
  std::vector<std::string> names(const std::string& /*prefix*/, std::size_t /*depth*/) const override {
    std::vector<std::string> names;
    for (const ZipMember& member : zip_->members()) names.emplace_back(member.name);
    return names;
  }
  bool contains(const std::string& name) const override { return zip_->find(name) != nullptr; }
  Source open(const std::string& name) const override { return zip_->open(member(name)); }
  Buffer read(const std::string& name) const override { return zip_->read(member(name)); }

 private:
  const ZipMember& member(std::string_view name) const {
    const ZipMember* const found = zip_->find(name);
    if (found == nullptr) fail_no_member(name);
    return *found;
  }

  std::shared_ptr<const ZipArchive> zip_;
};

class TarFolder final : public FolderData {
 public:
  explicit TarFolder(std::vector<TarMember> members) {
    for (TarMember& member : members) {
      if (files_.insert_or_assign(member.name, std::move(member.content)).second) names_.push_back(member.name);
    }
  }

  bool is_archive() const noexcept override { return true; }
  std::vector<std::string> names(const std::string& /*prefix*/, std::size_t /*depth*/) const override { return names_; }
  bool contains(const std::string& name) const override { return files_.contains(name); }
  Source open(const std::string& name) const override {
    const auto found = files_.find(name);
    if (found == files_.end()) fail_no_member(name);
    return found->second;
  }

 private:
  std::vector<std::string> names_;
  std::map<std::string, Source> files_;
};

class ServedFolder final : public FolderData {
 public:
  ServedFolder(Folder::Open open, Folder::List list) : open_(std::move(open)), list_(std::move(list)) {
    if (!open_) fail(ErrorCode::invalid_argument, "a folder needs a function to open its files with");
  }

  bool can_list() const noexcept override { return static_cast<bool>(list_); }
  std::vector<std::string> names(const std::string& /*prefix*/, std::size_t /*depth*/) const override {
    return listing();
  }
  bool contains(const std::string& name) const override {
    return can_list() && std::ranges::binary_search(listing(), name);
  }
  Source open(const std::string& name) const override {
    check_stays_inside(name);
    return open_(name);
  }

 private:
  const std::vector<std::string>& listing() const {
    const std::scoped_lock lock(mutex_);
    if (!listing_) {
      std::vector<std::string> names;
      guarded(ErrorCode::io, "the listing of a folder", [&] { names = list_(); });
      std::erase_if(names, [](const std::string& name) { return name.empty() || name.ends_with('/'); });
      std::ranges::sort(names);
      names.erase(std::unique(names.begin(), names.end()), names.end());
      listing_ = std::move(names);
    }
    return *listing_;
  }

  Folder::Open open_;
  Folder::List list_;
  mutable std::mutex mutex_;
  mutable std::optional<std::vector<std::string>> listing_;
};

}  // namespace

bool leaves_folder(std::string_view name) noexcept {
  if (name.empty() || name.find_first_of("/\\") == 0 || name.find(':') == 1) return true;
  if (name.find('\0') != std::string_view::npos) return true;
  while (!name.empty()) {
    const std::string_view part = take_name_part(name);
    // Windows reads ".. " as "..".
    if (!part.empty() && part != "." && part.find_first_not_of(". ") == std::string_view::npos) return true;
  }
  return false;
}

void check_stays_inside(std::string_view name) {
  if (leaves_folder(name)) fail_outside_folder(name);
}

std::string name_inside_folder(std::string_view name) {
  constexpr std::size_t longest = 1024;
  if (name.size() > longest || leaves_folder(name) || !is_utf8(name, Surrogates::refuse)) fail_outside_folder(name);
  std::string plain;
  for (std::string_view rest = name; !rest.empty();) {
    const std::string_view part = take_name_part(rest);
    if (!part.empty() && part != ".") plain.append(plain.empty() ? "" : "/").append(part);
  }
  if (leaves_folder(plain)) fail_outside_folder(name);
  return plain;
}

Folder Folders::of_zip(std::shared_ptr<const ZipArchive> zip) {
  return Folder(std::make_shared<const ZipFolder>(std::move(zip)));
}

Folder Folders::of_tar(std::vector<TarMember> members) {
  return Folder(std::make_shared<const TarFolder>(std::move(members)));
}

std::shared_ptr<const ZipArchive> Folders::zip_of(const Folder& folder) noexcept { return folder.data_->zip(); }
bool Folders::is_archive(const Folder& folder) noexcept { return folder.data_->is_archive(); }

}  // namespace detail

Folder::Folder(Open open, List list)
    : data_(std::make_shared<const detail::ServedFolder>(std::move(open), std::move(list))) {}

Folder Folder::directory(const std::filesystem::path& path, FileAccess access) {
  return Folder(detail::directory_data(path, access));
}

bool Folder::can_list() const noexcept { return data_->can_list(); }

std::vector<std::string> Folder::names(std::size_t depth) const {
  if (!can_list()) detail::fail(ErrorCode::unsupported, "the folder was given no function to list its files with");
  std::vector<std::string> names = data_->names(prefix_, depth);
  std::erase_if(names, [&](std::string_view name) {
    return !name.starts_with(prefix_) ||
           static_cast<std::size_t>(std::ranges::count(name.substr(prefix_.size()), '/')) >= depth;
  });
  for (std::string& name : names) name.erase(0, prefix_.size());
  return names;
}

bool Folder::contains(std::string_view name) const { return data_->contains(std::string(prefix_).append(name)); }
Source Folder::open(std::string_view name) const { return data_->open(std::string(prefix_).append(name)); }
Buffer Folder::read(std::string_view name) const { return data_->read(std::string(prefix_).append(name)); }

Folder Folder::subfolder(std::string_view name) const {
  Folder inner = *this;
  if (!name.empty()) inner.prefix_.append(name).append(name.ends_with('/') ? "" : "/");
  return inner;
}

}  // namespace brine
