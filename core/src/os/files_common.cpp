#include <brine/detail/sizes.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/sources.hpp>

#include <random>

#include "os/files.hpp"

namespace brine::detail::os {

void fail_to(std::string_view action, const std::filesystem::path& path, std::error_code cause) {
  std::string reason = cause.message();
  reason.erase(reason.find_last_not_of(".\r\n ") + 1);
  if (!reason.empty() && reason[0] >= 'A' && reason[0] <= 'Z') reason[0] += 'a' - 'A';
  if (path.empty()) fail(ErrorCode::io, "cannot {} standard input: {}", action, reason);
  fail(ErrorCode::io, "cannot {} '{}': {}", action, utf8_of(path), reason);
}

std::filesystem::path temporary_name_for(const std::filesystem::path& target) {
  // Not built from the target's own name, which may already be as long as a name can be.
  std::random_device random;
  return target.parent_path() / fmt::format(".brine-{:08x}{:08x}.tmp", random(), random());
}

bool has_room_to_map(std::uint64_t size) noexcept {
  constexpr std::size_t left_free = 512U << 20U;
  return !is_32_bit || (size <= PTRDIFF_MAX - left_free && can_reserve(static_cast<std::size_t>(size) + left_free));
}

PendingFile::~PendingFile() { discard(); }

bool PendingFile::would_replace() const {
  std::error_code failure;
  return std::filesystem::exists(target_, failure) || failure;
}

void PendingFile::discard() noexcept {
  handle_.close();
  std::error_code ignored;
  if (!temporary_.empty()) std::filesystem::remove(temporary_, ignored);
  temporary_.clear();
}

}  // namespace brine::detail::os
