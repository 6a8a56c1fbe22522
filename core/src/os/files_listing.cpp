#include <brine/internal/sources.hpp>

#include <cerrno>
#include <memory>

#include "os/files.hpp"
#include "os/listing.hpp"

#ifndef _WIN32
#include <dirent.h>
#endif

namespace brine::detail::os {

std::vector<std::string> list_folder(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / ".";  // an empty one is the working directory
  std::vector<std::string> names;
  std::error_code failure;
#ifdef _WIN32
  for (std::filesystem::directory_iterator entry(path, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    names.push_back(utf8_of(entry->path().filename()));
  }
#else
  // Not `directory_iterator`: libstdc++'s ends the process if an allocation fails.
  const auto close_stream = [](DIR* opened) { ::closedir(opened); };
  const std::unique_ptr<DIR, decltype(close_stream)> stream(::opendir(path.c_str()), close_stream);
  while (stream) {
    errno = 0;
    const dirent* const entry = ::readdir(stream.get());  // NOLINT(concurrency-mt-unsafe): the stream is not shared
    if (entry == nullptr) break;
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  failure.assign(errno, std::generic_category());
#endif
  if (failure) fail_to("list the folder", folder.empty() ? path : folder, failure);
  return names;
}

}  // namespace brine::detail::os
