#include "write/staging.hpp"

#include <brine/internal/fail.hpp>
#include <brine/internal/output_file.hpp>
#include <brine/internal/removal.hpp>

namespace brine::detail {
namespace {

namespace fs = std::filesystem;

void check_written(const std::error_code& error, const fs::path& path) {
  if (!error) return;
  const std::u8string name = path.u8string();
  fail(ErrorCode::io, "cannot write '{}': {}", std::string(name.begin(), name.end()), error.message());
}

}  // namespace

Staging::Staging(fs::path folder) : folder_(std::move(folder)) {
  std::error_code error;
  made_folder_ = fs::create_directories(folder_, error);
  check_written(error, folder_);
  for (int attempt = 0; stage_.empty(); ++attempt) {
    const fs::path candidate = folder_ / fmt::format(".brine-partial-{}", attempt);
    if (fs::create_directory(candidate, error)) stage_ = candidate;
    if (error != std::errc::file_exists) check_written(error, folder_);
  }
}

Staging::~Staging() {
  std::error_code error;
  bool is_restored = true;
  for (; !moves_.empty(); moves_.pop_back()) {
    fs::rename(moves_.back().to, moves_.back().from, error);
    is_restored = is_restored && !error;
  }
  if (is_restored) remove_folder(stage_);        // else it holds the only copy of an earlier file
  if (made_folder_) fs::remove(folder_, error);  // only if it is empty
}

void Staging::write(const fs::path& name, const WriteFile& content) {
  OutputFile file(stage_ / name);
  content(file.writer());
  file.commit(Sync::always);
  names_.push_back(name);
}

void Staging::commit(const std::vector<fs::path>& outdated) {
  for (const fs::path& name : outdated) move(folder_ / name, (stage_ / name).concat(".earlier"));
  for (const fs::path& name : names_) move(stage_ / name, folder_ / name);
  moves_.clear();
}

void Staging::move(fs::path from, fs::path to) {
  std::error_code error;
  moves_.reserve(moves_.size() + 1);
  fs::rename(from, to, error);
  check_written(error, to);
  moves_.push_back({std::move(from), std::move(to)});
}

}  // namespace brine::detail
