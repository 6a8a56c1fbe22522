#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "write/saving.hpp"

namespace brine::detail {

/// Files that appear in a folder all together or not at all. They are written in a hidden folder inside it.
class Staging {
 public:
  /// Makes the folder if it is missing.
  explicit Staging(std::filesystem::path folder);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  /// Unless `commit` returned, leaves the folder as it was.
  ~Staging();

  void write(const std::filesystem::path& name, const WriteFile& content);
  /// Removes the `outdated` files and brings in the new ones, in the order in which they were written.
  void commit(const std::vector<std::filesystem::path>& outdated);

 private:
  struct Move {
    std::filesystem::path from;
    std::filesystem::path to;
  };
  void move(std::filesystem::path from, std::filesystem::path to);

  std::filesystem::path folder_;
  std::filesystem::path stage_;
  std::vector<std::filesystem::path> names_;
  std::vector<Move> moves_;  // to take back
  bool made_folder_ = false;
};

}  // namespace brine::detail
