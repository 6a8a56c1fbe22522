// Takes the layers off a file.

#include <brine/internal/entry_point.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/unwrap.hpp>

#include <algorithm>
#include <charconv>

#include "io/layers.hpp"
#include "io/signatures.hpp"
#include "io/unpacking.hpp"

namespace brine {
namespace detail {
namespace {

constexpr std::size_t most_wrappers = 4;

/// The one file in an archive, as `zip model.zip model.pt` or pandas leaves it.
Source only_member(const Unwrapped& file, const Limits& limits, Unpacking unpacking) {
  const std::vector<std::string> names = file.folder->names();
  const Source member = open_for_unwrapping(*file.folder, names.front(), unpacking);
  const Buffer head_bytes = read_head(member);
  const std::string_view head = chars_of(head_bytes.bytes());
  if (!find_signature(member, head, limits) && !is_probably_a_pickle(member, head, limits)) {
    fail(ErrorCode::unsupported, "the file is {}, but no checkpoint: it holds {}; extract the file that you want",
         file.type.description, first_names(names));
  }
  const std::shared_ptr<const ZipArchive> zip = zip_of(file);
  if (unpacking == Unpacking::on_demand && zip && zip->members().front().is_stored()) zip->verify();
  return member;
}

/// The size is padded with spaces, to a width that differs between versions.
void skip_old_joblib_header(Packed& packed) {
  const Buffer head_bytes = read_head(packed.bytes);
  const std::string_view head = chars_of(head_bytes.bytes());
  if (!head.starts_with(old_joblib_magic)) return;
  std::uint64_t size = 0;
  const auto digits = std::from_chars(head.data() + old_joblib_magic.size(), head.data() + head.size(), size, 16);
  const std::size_t start = head.find_first_not_of("L ", digits.ptr - head.data());
  if (digits.ec != std::errc() || start == std::string_view::npos) {
    fail(ErrorCode::malformed, "the header of this compressed file of joblib before 0.10 is damaged");
  }
  packed.bytes = packed.bytes.slice(start, packed.bytes.size() - start);
  packed.size = size;
}

/// A decoder can take long over bytes that give nothing. The file pays for its own by its size, but not for those that
/// an outer layer made.
void charge_for_inner_input(const Source& layer, std::uint64_t compressed_size, Budget& budget) {
  if (!layer.offset()) budget.work().spend(compressed_size, price::inner_compressed_byte);
}

/// Members are unpacked after the budget has ended, so a zip sets aside what it may need.
void set_aside_for(const ZipArchive& zip, Budget& budget) {
  budget.decompressed().spend(std::min(zip.unpacked_size(), budget.decompressed().left()));
  for (const ZipMember& member : zip.members()) {
    if (!member.is_stored()) charge_for_inner_input(zip.source(), member.packed_size, budget);
  }
}

Source decompressed_content(Unwrapped& file, Budget& budget, Unpacking unpacking) {
  charge_for_inner_input(file.content, file.content.size(), budget);
  Packed packed{codec_of(file.type.format), file.content, budget.memory().left()};
  if (packed.codec == Codec::zlib) skip_old_joblib_header(packed);
  Unpacked unpacked = unpack_stream(std::move(packed), budget, [&](std::string_view start) {
    return unpacking == Unpacking::on_demand && is_read_in_parts(start.substr(0, head_size));
  });
  add_rest(file, std::move(unpacked.rest));
  return unpacked.content;
}

/// Replaces `file` by what its content is, and keeps what was noted about the layers around that.
void look_inside(Unwrapped& file, const Source& content, Budget& budget) {
  Unwrapped inner = examine(content, limits_left(budget));
  if (const std::shared_ptr<const ZipArchive> zip = zip_of(inner)) set_aside_for(*zip, budget);
  add_rest(file, std::move(inner.rest));
  inner.notes.insert(inner.notes.begin(), file.notes.begin(), file.notes.end());
  inner.rest = std::move(file.rest);
  inner.wrappers = std::move(file.wrappers);
  file = std::move(inner);
}

Unwrapped take_off_layers(const Source& source, Budget& budget, Unpacking unpacking) {
  Unwrapped file{source, {}};
  for (Source content = source;;) {
    look_inside(file, content, budget);
    const Format format = file.type.format;
    if (format < Format::gzip) return file;
    if (file.wrappers.size() == most_wrappers) {
      fail(ErrorCode::unsupported, "the file is compressed or archived more than {} times over", most_wrappers);
    }
    file.wrappers.push_back(format);
    content =
        file.folder ? only_member(file, limits_left(budget), unpacking) : decompressed_content(file, budget, unpacking);
  }
}

}  // namespace

Buffer unpack_old_joblib(const Source& source, Budget& budget) {
  Unwrapped file{source, type_of(Format::zlib)};
  return decompressed_content(file, budget, Unpacking::at_once).read_all();
}

std::uint64_t memory_for_unpacked(std::uint64_t size, Budget& budget) {
  if (size == 0) return 0;
  const auto limit_of = [](const Account& account) { return static_cast<double>(account.spent() + account.left()); };
  const double rate = std::min(0.5, 2 * limit_of(budget.memory()) / (3 * limit_of(budget.decompressed())));
  return static_cast<std::uint64_t>(rate * static_cast<double>(size));
}

void refuse_foreign_file(const Source& source, const Limits& limits) {
  if (const std::optional<ForeignFormat> foreign = find_foreign_format(source, limits)) fail_foreign(*foreign);
}

Unwrapped unwrap(const Source& source, Budget& budget, Unpacking unpacking) {
  const std::uint64_t earlier = budget.decompressed().spent();
  Unwrapped file = take_off_layers(source, budget, unpacking);
  budget.memory().spend(memory_for_unpacked(budget.decompressed().spent() - earlier, budget));
  if (file.content.size() == 0) {
    fail(ErrorCode::empty, "the file is empty{}", file.wrappers.empty() ? "" : " once it is decompressed");
  }
  if (file.type.format == Format::other) fail_foreign({file.type.description});
  return file;
}

}  // namespace detail

Source unpack(const Source& source, const Limits& limits, std::vector<std::string>* notes) {
  detail::Budget budget = detail::EntryPoint::budget(limits.for_input(source.size()));
  const detail::Unwrapped file = detail::take_off_layers(source, budget, detail::Unpacking::on_demand);
  if (notes != nullptr && !file.folder) {  // an archive's own are found again by whoever opens it
    for (std::string& note : detail::notes_on(file)) notes->push_back(std::move(note));
  }
  return file.content;
}

FileType detect_format(const Source& source, const Limits& limits) {
  if (source.size() == 0) return {Format::other, "empty"};
  const Limits fixed = limits.for_input(source.size());
  const FileType type = detail::examine(source, fixed).type;
  if (type.format != Format::pickle) return type;
  if (const auto foreign = detail::find_foreign_format(source, fixed)) return {Format::other, foreign->description};
  const Buffer head = detail::read_head(source);
  return detail::is_probably_a_pickle(source, chars_of(head.bytes()), fixed) ? type : detail::type_of(Format::other);
}

FileType detect_format(const Source& source) { return detect_format(source, Limits()); }

}  // namespace brine
