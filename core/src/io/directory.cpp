// Folders of the file system.

#include <brine/internal/sources.hpp>

#include <algorithm>
#include <deque>
#include <set>

#include "io/folder_data.hpp"
#include "os/listing.hpp"

namespace brine::detail {
namespace {

class Directory final : public FolderData {
 public:
  Directory(std::filesystem::path path, FileAccess access) noexcept : path_(std::move(path)), access_(access) {}

  /// Whatever is no folder counts as a file, so that a broken link is reported when it is opened.
  std::vector<std::string> names(const std::string& prefix, std::size_t depth) const override {
    if (!prefix.empty()) check_stays_inside(prefix);
    std::vector<std::string> files;
    std::set<std::filesystem::path> entered;
    // Links wait until last, so that a folder with two names is listed under its own.
    for (std::deque<std::pair<std::string, std::size_t>> pending{{prefix, depth}}; !pending.empty();) {
      const auto [folder, levels] = std::move(pending.front());
      pending.pop_front();
      const std::filesystem::path path = path_of(folder);
      std::error_code ignored;
      // Links can form a cycle. A listing of a fixed depth ends anyway, and gives a folder under each of its names.
      if (depth == Folder::any_depth && !entered.insert(std::filesystem::canonical(path / ".", ignored)).second) {
        continue;
      }
      for (const std::string& entry : os::list_folder(path)) {
        std::string name = folder + entry;
        const std::filesystem::path inner = path_of(name);
        if (!std::filesystem::is_directory(inner, ignored)) {
          files.push_back(std::move(name));
        } else if (levels > 1) {
          const bool is_link = std::filesystem::is_symlink(inner, ignored);
          pending.emplace(is_link ? pending.end() : pending.begin(), name + '/', levels - 1);
        }
      }
    }
    std::ranges::sort(files);
    return files;
  }

  bool contains(const std::string& name) const override {
    std::error_code ignored;
    return !leaves_folder(name) && std::filesystem::is_regular_file(path_of(name), ignored);
  }

  Source open(const std::string& name) const override {
    check_stays_inside(name);
    return Sources::one_of_many(path_of(name), access_);
  }

 private:
  // Links are left unresolved: in the Hugging Face cache every file is one, and they lead to a folder of hashes.
  std::filesystem::path path_of(std::string_view name) const { return path_ / std::u8string(name.begin(), name.end()); }

  std::filesystem::path path_;
  FileAccess access_;
};

}  // namespace

std::shared_ptr<const FolderData> directory_data(const std::filesystem::path& path, FileAccess access) {
  return std::make_shared<const Directory>(path, access);
}

}  // namespace brine::detail
