#include <brine/internal/fail.hpp>
#include <brine/internal/sources.hpp>
#include <brine/internal/unwrap.hpp>

#include "io/archive_kinds.hpp"
#include "io/compression.hpp"
#include "io/growing_buffer.hpp"
#include "io/signatures.hpp"

namespace brine {
namespace detail {
namespace {

constexpr std::size_t most_wrappers = 4;

/// A file's outermost layer.
struct Layer {
  Unwrapped file;
  ForeignFormat foreign{};  // for an archive that brine refuses, if it has a name of its own
};

Layer examine(const Source& source, const Limits& limits) {
  const Buffer head = read_head(source);
  Unwrapped file{source, {}};
  ArchiveKind kind{find_signature(source, chars_of(head.bytes()), limits).value_or(Format::pickle)};
  if (kind.format == Format::zip) {
    file.zip = std::make_shared<const ZipArchive>(source, limits);
    kind = kind_of_archive(*file.zip);
  } else if (kind.format == Format::tar) {
    file.tar = list_tar(source);
    kind = kind_of_archive(file.tar);
  }
  file.type = type_of(kind.format);
  file.zip_root = kind.root;
  if (kind.format == Format::other) {
    file.type.description = kind.foreign.description;
    if (kind.foreign.description.empty())
      file.type.description = type_of(file.zip ? Format::zip : Format::tar).description;
  }
  return {std::move(file), kind.foreign};
}

bool is_probably_a_pickle(const Source& source, std::string_view head, const Limits& limits) {
  return declares_protocol(head) || measure_pickle(source, limits).is_whole;
}

template <class Members>
std::string first_names(const Members& members) {
  constexpr std::size_t shown = 3;
  constexpr std::size_t longest = 80;
  std::string names = members.empty() ? "no files" : "";
  for (std::size_t i = 0; i < members.size() && i < shown; ++i) {
    names += fmt::format("{}'{}'", i == 0 ? "" : ", ", members[i].name.substr(0, longest));
  }
  return members.size() > shown ? fmt::format("{} and {} more", names, members.size() - shown) : names;
}

[[noreturn]] void fail_other_archive(const Unwrapped& file) {
  fail(ErrorCode::unsupported, "the file is {}, but no checkpoint: it holds {}; extract the file that you want",
       file.type.description, file.zip ? first_names(file.zip->members()) : first_names(file.tar));
}

/// The one file in an archive, as `zip model.zip model.pt` or pandas leaves it.
Source only_member(const Unwrapped& file, const Limits& limits, Account& decompressed) {
  if (file.zip && !file.zip->members().front().is_stored()) decompressed.spend(file.zip->members().front().size);
  const Source member = file.zip ? file.zip->open(file.zip->members().front()) : file.tar.front().content;
  const Buffer head_bytes = read_head(member);
  const std::string_view head = chars_of(head_bytes.bytes());
  if (!find_signature(member, head, limits) && !is_probably_a_pickle(member, head, limits)) fail_other_archive(file);
  if (file.zip && file.zip->members().front().is_stored()) file.zip->verify();
  return member;
}

Source decompressed_content(const Unwrapped& file, const Limits& limits, Account& decompressed) {
  GrowingBuffer content;
  decompress(file.type.format, file.content.read_all(), limits, [&](ByteSpan piece) {
    decompressed.spend(piece.size());
    content.append(piece);
  });
  return Sources::unpacked(std::move(content).finish());
}

}  // namespace

void refuse_foreign_file(const Source& source, const Limits& limits) {
  const Buffer head_bytes = read_head(source);
  const std::string_view head = chars_of(head_bytes.bytes());
  const std::optional<ForeignFormat> foreign = find_foreign_format(head);
  if (foreign && !is_probably_a_pickle(source, head, limits)) fail_foreign(*foreign);
}

Unwrapped unwrap(const Source& source, const Limits& limits) {
  Account decompressed(&Limits::decompressed, limits);
  std::vector<Format> wrappers;
  for (Source content = source;;) {
    if (content.size() == 0) {
      fail(ErrorCode::empty, "the file is empty{}", wrappers.empty() ? "" : " once it is decompressed");
    }
    Limits remaining = limits;
    remaining.decompressed = decompressed.left();
    auto [file, foreign] = examine(content, remaining);
    const Format format = file.type.format;
    if (!foreign.description.empty()) fail_foreign(foreign);
    if (format == Format::other) fail_other_archive(file);
    if (format < Format::gzip) {
      file.wrappers = std::move(wrappers);
      return std::move(file);
    }
    if (wrappers.size() == most_wrappers) {
      fail(ErrorCode::unsupported, "the file is compressed or archived more than {} times over", most_wrappers);
    }
    wrappers.push_back(format);
    content = format == Format::zip || format == Format::tar ? only_member(file, limits, decompressed)
                                                             : decompressed_content(file, limits, decompressed);
  }
}

}  // namespace detail

FileType detect_format(const Source& source) {
  if (source.size() == 0) return {Format::other, "empty"};
  const Limits limits;
  const FileType type = detail::examine(source, limits).file.type;
  if (type.format != Format::pickle) return type;

  const Buffer head_bytes = detail::read_head(source);
  const std::string_view head = chars_of(head_bytes.bytes());
  if (detail::is_probably_a_pickle(source, head, limits)) return type;
  const auto foreign = detail::find_foreign_format(head);
  return foreign ? FileType{Format::other, foreign->description} : detail::type_of(Format::other);
}

}  // namespace brine
