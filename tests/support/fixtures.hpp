#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace brine::test {

/// The path of a file under tests/fixtures/data.
std::filesystem::path fixture(std::string_view name);

/// The files in a folder and below it, sorted; or a file alone.
std::vector<std::filesystem::path> files_under(const std::filesystem::path& path);

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view content);

/// An empty folder that is removed, with all in it, at the end of the scope.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace brine::test
