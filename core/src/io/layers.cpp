#include "io/layers.hpp"

#include <brine/internal/fail.hpp>
#include <brine/internal/folders.hpp>
#include <brine/internal/numpy.hpp>
#include <brine/internal/sources.hpp>

#include <algorithm>

#include "io/signatures.hpp"

namespace brine::detail {
namespace {

/// Archives are padded with zeros to fill a block.
Source without_padding(const Source& rest) {
  constexpr std::uint64_t most_padding = 1U << 20U;
  const Buffer start = rest.read(0, std::min(rest.size(), most_padding));
  const std::size_t zeros = std::min(chars_of(start.bytes()).find_first_not_of('\0'), start.size());
  return rest.slice(zeros, rest.size() - zeros);
}

void take_kind(Unwrapped& file, const ArchiveKind& kind, std::span<const std::string_view> names) {
  file.type = kind.format == Format::other ? FileType{Format::other, "a Keras model (.keras)"} : type_of(kind.format);
  file.folder = file.folder->subfolder(kind.root);
  std::vector<std::string> outside;
  for (const std::string_view name : names) {
    if (!name.starts_with(kind.root)) outside.emplace_back(name);
  }
  if (!outside.empty()) {
    file.notes.push_back("files that lie beside the checkpoint in its archive were not read: " + first_names(outside));
  }
}

void examine_zip(Unwrapped& file, const Limits& limits) {
  const auto zip = std::make_shared<const ZipArchive>(file.content, limits);
  file.folder = Folders::of_zip(zip);
  add_rest(file, without_padding(zip->rest()));
  std::vector<std::string_view> names;
  names.reserve(zip->members().size());
  for (const ZipMember& member : zip->members()) names.push_back(member.name);

  ArchiveKind kind = kind_of_folder(*file.folder, names);
  if (kind.format == Format::archive && (names.empty() || names.front().ends_with(".npy"))) kind.format = Format::npz;
  if (kind.format == Format::archive && names.size() == 1) kind.format = Format::zip;
  take_kind(file, kind, names);
}

Format format_of_tar(const TarArchive& tar) {
  const std::vector<TarMember>& members = tar.members;
  if (members.size() == 1 && tar.faults.empty() && members.front().name != "sys_info") return Format::tar;
  // One of these is enough, so that a checkpoint that was cut short is reported as that.
  const bool is_checkpoint = std::ranges::any_of(
      members, [](const TarMember& member) { return member.name == "sys_info" || member.name == "storages"; });
  return is_checkpoint ? Format::pytorch_tar : Format::archive;
}

void examine_tar(Unwrapped& file) {
  TarArchive tar = read_tar(file.content);
  file.type = type_of(format_of_tar(tar));
  if (!tar.faults.empty() && (file.type.format != Format::archive || tar.members.empty())) {
    throw Error(tar.faults.front());
  }
  if (!tar.links.empty()) file.notes.push_back("links in the archive were left out: " + first_names(tar.links));
  if (tar.lacks_end_mark) {
    file.notes.emplace_back("the tar archive has no end mark, so it may have been cut short after a member");
  }
  add_rest(file, without_padding(tar.rest));
  file.damaged = std::move(tar.faults);
  file.folder = Folders::of_tar(std::move(tar.members));
}

}  // namespace

Limits limits_left(Budget& budget) {
  Limits left = budget.limits();
  left.decompressed = budget.decompressed().left();
  left.memory = budget.memory().left();
  left.work = budget.work().left();
  left.total = nullptr;  // it has been taken off already
  return left;
}

Unwrapped examine(const Source& source, const Limits& limits) {
  const Buffer head = read_head(source);
  Unwrapped file{source, type_of(find_signature(source, chars_of(head.bytes()), limits).value_or(Format::pickle))};
  if (file.type.format == Format::zip) {
    examine_zip(file, limits);
  } else if (file.type.format == Format::tar) {
    examine_tar(file);
  }
  return file;
}

std::shared_ptr<const ZipArchive> zip_of(const Unwrapped& file) noexcept {
  return file.folder ? Folders::zip_of(*file.folder) : nullptr;
}

bool is_read_in_parts(std::string_view head) {
  const Format format = match_signature(head).value_or(Format::pickle);
  return format == Format::zip || format == Format::tar || (format != Format::pickle && format < Format::gzip);
}

Source open_for_unwrapping(const Folder& folder, std::string_view name, Unpacking unpacking) {
  const std::shared_ptr<const ZipArchive> zip = Folders::zip_of(folder);
  const ZipMember* const member = zip ? zip->find(Folders::prefix_of(folder) + std::string(name)) : nullptr;
  if (member == nullptr) return folder.open(name);
  if (unpacking == Unpacking::on_demand) {
    const Buffer head = zip->read_start(*member, head_size);
    const bool would_go_unchecked = member->is_stored() && is_npy(head.bytes());
    if (is_read_in_parts(chars_of(head.bytes())) && !would_go_unchecked) return zip->open(*member);
  }
  Buffer content = zip->read(*member);
  return member->is_stored() && zip->source().is_in_memory() ? zip->open(*member)
                                                             : Sources::unpacked(std::move(content));
}

std::string first_names(std::span<const std::string> names) {
  constexpr std::size_t shown = 3;
  constexpr std::size_t longest = 80;
  std::string text;
  for (std::size_t i = 0; i < names.size() && i < shown; ++i) {
    text += fmt::format("{}'{}'", i == 0 ? "" : ", ", names[i].substr(0, longest));
  }
  return names.size() > shown ? fmt::format("{} and {} more", text, names.size() - shown) : text;
}

void add_rest(Unwrapped& file, Source rest) {
  if (rest.size() == 0) return;
  file.notes = notes_on(file);
  file.rest = std::move(rest);
}

std::optional<std::string> note_on_unread(const Source& rest) {
  if (rest.size() == 0) return {};
  const Buffer head_bytes = read_head(rest);
  const std::string_view head = chars_of(head_bytes.bytes());
  const std::optional<Format> format = match_signature(head);
  std::string note = fmt::format("{} {} after the end of the first object {} not read", rest.size(),
                                 rest.size() == 1 ? "byte" : "bytes", rest.size() == 1 ? "was" : "were");
  if (format) return fmt::format("{}: they start with {}", note, type_of(*format).description);
  // Pickles of protocols 0 and 1 have no signature, but a run of them ends as each does.
  const bool ends_as_pickle = rest.size() > 1 && chars_of(rest.read(rest.size() - 1, 1).bytes()) == ".";
  return declares_protocol(head) || ends_as_pickle ? note + ": they start with another pickle" : note;
}

std::vector<std::string> notes_on(const Unwrapped& file) {
  std::vector<std::string> notes = file.notes;
  if (std::optional<std::string> note = note_on_unread(file.rest)) notes.push_back(std::move(*note));
  return notes;
}

}  // namespace brine::detail
