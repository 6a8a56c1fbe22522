#include "io/single_file.hpp"

#include <brine/internal/fail.hpp>
#include <brine/internal/load.hpp>
#include <brine/internal/numpy.hpp>
#include <brine/internal/utf8.hpp>

#include <algorithm>

#include "io/layers.hpp"
#include "io/side_files.hpp"
#include "io/signatures.hpp"

namespace brine::detail {
namespace {

constexpr std::uint64_t least_packed_file = 16U << 20U;
constexpr std::uint64_t least_packed_member = 8U << 10U;
constexpr std::size_t usual_npy_header = 1024;

/// A fault in a pickle may only mean that the file is something else.
Document load_or_name(const Buffer& bytes, const LoadOptions& options, Budget& budget) {
  try {
    return load(bytes, options, budget);
  } catch (const Error& error) {
    refuse_foreign_file(bytes, options.limits);
    const bool is_syntax = error.code() == ErrorCode::malformed || error.code() == ErrorCode::truncated;
    if (!is_syntax || declares_protocol(chars_of(bytes.bytes()))) throw;
    throw Error(error.code(), "the file is no pickle, or a damaged one: " + error.message(), error.location());
  }
}

void note_trailing(LoadedFile& file, const Source& rest) {
  file.trailing_bytes = rest.size();
  if (std::optional<std::string> note = note_on_unread(rest)) file.notes.push_back(std::move(*note));
}

LoadedFile load_pickle_file(const Buffer& bytes, const LoadOptions& options, Budget& budget,
                            const FileContext& context) {
  SideFiles side_files(options, budget, context);
  LoadedFile file{load_or_name(bytes, side_files.options(), budget), Format::pickle};
  const auto is_wrapper = [](Global type) { return is_joblib_wrapper(type) || is_old_joblib_wrapper(type); };
  if (std::ranges::any_of(file.document.globals(), is_wrapper)) file.format = Format::joblib;
  file.inner_pickles = side_files.take_pickles();
  note_trailing(file, bytes.slice(file.document.bytes_read()));
  return file;
}

/// An array of numbers whose elements stay in `file`, if its header lies in `start`. Any other must be read.
std::optional<Npy> packed_npy(ByteSpan start, const Source& file, Builder& builder, Budget& budget,
                              PackedArrays& packed) {
  std::optional<NpyHeader> header;
  try {
    header = read_npy_header(start, budget);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::truncated) throw;
  }
  if (!header || !header->dtype.numeric()) return {};
  const std::uint64_t size = add_saturating(0, element_count(header->shape), header->dtype.item_size());
  if (size != file.size() - header->size || size == 0) return {};
  const Buffer room = packed.add(file.slice(header->size, size));
  return Npy{numpy::make_array(builder, header->dtype, header->shape, room, header->order), file.size(), {}};
}

LoadedFile load_npy_file(const Source& content, const LoadOptions& options, Budget& budget, PackedArrays* packed) {
  Builder builder;
  std::optional<Npy> left_packed;
  if (packed != nullptr && !content.is_in_memory() && content.size() > least_packed_file) {
    left_packed = packed_npy(content.read(0, usual_npy_header).bytes(), content, builder, budget, *packed);
  }
  Npy npy = left_packed ? std::move(*left_packed) : read_npy(content.read_all(), builder, options, budget);
  LoadedFile file{std::move(builder).finish(npy.array), Format::npy};
  if (npy.pickle) file.inner_pickles.push_back(std::move(*npy.pickle));
  note_trailing(file, content.slice(npy.bytes_read, content.size() - npy.bytes_read));
  return file;
}

/// As `numpy.load`: arrays under their names less ".npy", and any other member as bytes.
LoadedFile load_npz_file(const ZipArchive& zip, const LoadOptions& options, Budget& budget, PackedArrays* packed) {
  constexpr std::string_view suffix = ".npy";
  const bool is_large = packed != nullptr && zip.unpacked_size() > least_packed_file;
  Builder builder;
  const Dict arrays = builder.dict();
  std::vector<Document> pickles;
  std::vector<std::string> notes;
  for (const ZipMember& member : zip.members()) {
    const auto read_member = [&] {
      const bool is_array = member.name.ends_with(suffix);
      const std::string_view name = member.name.substr(0, member.name.size() - (is_array ? suffix.size() : 0));
      if (!is_utf8(name, Surrogates::refuse)) fail(ErrorCode::malformed, "the name of a member is not UTF-8");
      if (arrays.contains(name)) fail(ErrorCode::malformed, "two members would have the name '{}'", name);
      if (is_large && is_array && !member.is_stored() && member.size > least_packed_member) {
        const Buffer start = zip.read_start(member, usual_npy_header);
        if (const std::optional<Npy> npy = packed_npy(start.bytes(), zip.open(member), builder, budget, *packed)) {
          return builder.set_item(arrays, builder.str(name), npy->array);
        }
      }
      const Buffer content = zip.read(member);
      if (!is_array) return builder.set_item(arrays, builder.str(name), builder.bytes(content));

      Npy npy = read_npy(content, builder, options, budget);
      builder.set_item(arrays, builder.str(name), npy.array);
      if (npy.pickle) pickles.push_back(std::move(*npy.pickle));
      if (const auto note = note_on_unread(content.slice(npy.bytes_read))) {
        notes.push_back(fmt::format("in '{}', {}", member.name, *note));
      }
    };
    in_member(member.name, read_member);
  }
  return {std::move(builder).finish(arrays), Format::npz, 0, std::move(pickles), std::move(notes)};
}

}  // namespace

LoadedFile load_single_file(const Unwrapped& file, const LoadOptions& options, Budget& budget,
                            const FileContext& context) {
  switch (file.type.format) {
    case Format::pickle: return load_pickle_file(file.content.read_all(), options, budget, context);
    case Format::npy: return load_npy_file(file.content, options, budget, context.packed);
    case Format::npz: return load_npz_file(*zip_of(file), options, budget, context.packed);
    default:
      fail(ErrorCode::unsupported, "the file is {}, not a plain pickle; open it as a checkpoint",
           file.type.description);
  }
}

}  // namespace brine::detail
