// Takes a file apart, changes one part, and mends the lengths and checksums around it.

#include <brine/internal/endian.hpp>
#include <brine/internal/tar.hpp>
#include <brine/internal/unwrap.hpp>

#include <fmt/core.h>

#include <numeric>

#include "mutator/mutator.hpp"
#include "support/archives.hpp"
#include "targets/checks.hpp"

// NOLINTBEGIN(misc-no-recursion): Mutator::mutate counts its depth
namespace brine::fuzz {
namespace {

using test::Members;

std::string text_of(const Source& source) { return std::string(chars_of(source.read_all().bytes())); }

Members zip_members(const Source& file) {
  const detail::ZipArchive zip(file, small_limits);
  Members members;
  for (const detail::ZipMember& member : zip.members()) members.emplace_back(member.name, text_of(zip.open(member)));
  return members;
}

Members tar_members(const Source& file) {
  const detail::TarArchive tar = detail::read_tar(file);
  if (!tar.faults.empty()) throw Error(tar.faults.front());
  Members members;
  for (const auto& [name, content] : tar.members) members.emplace_back(name, text_of(content));
  return members;
}

std::string tar_of(const Members& members) {
  constexpr std::size_t block = 512;
  std::string tar;
  for (const auto& [name, content] : members) {
    std::string header(block, '\0');
    const auto put = [&](std::size_t offset, std::string_view field) { field.copy(&header[offset], 99); };
    put(0, name);
    put(124, fmt::format("{:011o}", content.size()));
    put(148, "        0");  // the checksum counts as spaces; then the type
    put(257, {"ustar\00000", 8});
    const auto add = [](unsigned sum, char byte) { return sum + static_cast<unsigned char>(byte); };
    put(148, fmt::format("{:06o}", std::accumulate(header.begin(), header.end(), 0U, add)) + '\0');
    tar += header + content + std::string(-content.size() % block, '\0');
  }
  return tar + std::string(2 * block, '\0');
}

Members mutate_members(Members members, Mutator& mutator) {
  if (members.empty()) return members;
  // Most of the parsing is in the largest members.
  auto chosen = members.begin() + static_cast<std::ptrdiff_t>(mutator.below(members.size()));
  for (std::size_t tries = mutator.below(2) * members.size() * 2; tries > 0; --tries) {
    const auto other = members.begin() + static_cast<std::ptrdiff_t>(mutator.below(members.size()));
    if (other->second.size() > chosen->second.size()) chosen = other;
  }
  switch (mutator.below(24)) {
    case 0: members.erase(chosen); break;
    case 1: chosen->first = mutator.scrambled(chosen->first); break;
    case 2: chosen->second = mutator.pick(members).second; break;
    default: chosen->second = mutator.mutate(chosen->second);
  }
  return members;
}

/// Replaces a number or a word of JSON or Python.
std::string mutate_text(std::string text, Mutator& mutator) {
  constexpr std::string_view separators = " \n,:()[]{}";
  const auto any_word = [&] {
    const std::size_t start = text.find_last_of(separators, mutator.below(text.size())) + 1;
    return std::pair(start, std::min(text.find_first_of(separators, start), text.size()) - start);
  };
  if (text.empty() || mutator.one_in(4)) return mutator.scrambled(text);
  const auto [start, length] = any_word();
  if (mutator.one_in(2)) return text.replace(start, length, std::to_string(mutator.number()));
  const auto [other, other_length] = any_word();
  return text.replace(start, length, text.substr(other, other_length));
}

/// For safetensors and .npy: a header of text, whose length is in the `width` bytes at `offset`.
std::string mutate_header(const std::string& file, std::size_t offset, std::size_t width, Mutator& mutator) {
  const std::size_t length = detail::load_little<std::uint16_t>(&file[offset]);
  const std::size_t start = offset + width;
  if (length > file.size() - start) return mutator.scrambled(file);
  const std::string header = mutate_text(file.substr(start, length), mutator);
  return file.substr(0, offset) + little_endian(header.size(), width) + header + file.substr(start + length);
}

std::string mutate_structure(const std::string& file, Mutator& mutator) {
  const Source source = Buffer::borrow(bytes_of(file));
  if (file.starts_with("PK")) return test::zip_of(mutate_members(zip_members(source), mutator));
  if (file.size() > 512 && file.compare(257, 5, "ustar") == 0) {
    return tar_of(mutate_members(tar_members(source), mutator));
  }
  if (file.size() > 12 && file.starts_with("\x93NUMPY")) return mutate_header(file, 8, file[6] == 1 ? 2 : 4, mutator);
  if (file.size() > 8 && file.compare(6, 3, "\0\0{", 3) == 0) return mutate_header(file, 0, 8, mutator);
  if (file.starts_with('{') || file.starts_with("class ")) return mutate_text(file, mutator);
  return mutate_pickles(file, mutator);
}

}  // namespace

std::string Mutator::mutate(std::string file) {
  if (file.empty()) return generate_value(*this) + '.';
  if (depth_ > 4 || one_in(6)) return scrambled(std::move(file));
  ++depth_;
  try {
    file = mutate_structure(file, *this);
  } catch (const Error&) {
    file = scrambled(std::move(file));
  }
  --depth_;
  return file;
}

std::int64_t Mutator::number() {
  if (!one_in(3)) return static_cast<std::int64_t>(below(one_in(4) ? 70 : 7)) - 1;
  constexpr std::size_t edges[] = {7, 8, 15, 16, 31, 32, 47, 53, 61, 62, 63};
  const std::uint64_t near_power = (std::uint64_t{1} << (one_in(2) ? pick(edges) : below(64))) + below(3) - 1;
  return static_cast<std::int64_t>(one_in(5) ? -near_power : near_power);
}

std::string Mutator::scrambled(std::string bytes) {
  if (scramble_) {
    scramble_(bytes);
    return bytes;
  }
  const std::size_t at = below(bytes.size() + 1);
  const std::size_t removed = below(3);
  const std::int64_t inserted = one_in(2) ? number() : static_cast<std::int64_t>(random_());
  return bytes.replace(at, removed, little_endian(inserted, one_in(2) ? removed : below(9)));
}

}  // namespace brine::fuzz
// NOLINTEND(misc-no-recursion)
