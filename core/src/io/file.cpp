#include <brine/file.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/numpy.hpp>
#include <brine/internal/output_file.hpp>
#include <brine/internal/shared_limits.hpp>
#include <brine/internal/unwrap.hpp>
#include <brine/internal/utf8.hpp>

#include <algorithm>

#include "io/signatures.hpp"

namespace brine {
namespace detail {
namespace {

/// A fault in a pickle may only mean that the file is something else.
Document load_or_name(const Buffer& bytes, const LoadOptions& options) {
  try {
    return load(bytes, options);
  } catch (const Error& error) {
    refuse_foreign_file(bytes, options.limits);
    const bool is_syntax = error.code() == ErrorCode::malformed || error.code() == ErrorCode::truncated;
    if (!is_syntax || declares_protocol(chars_of(bytes.bytes()))) throw;
    throw Error(error.code(), "the file is no pickle, or a damaged one: " + error.message(), error.location());
  }
}

bool has_joblib_arrays(const Document& document) {
  // scikit-learn used to carry a copy of joblib, under sklearn.externals.
  return std::ranges::any_of(document.globals(), [](Global global) {
    return global.name() == "NumpyArrayWrapper" && global.module().ends_with("joblib.numpy_pickle");
  });
}

LoadedFile load_pickle_file(const Buffer& bytes, const LoadOptions& options) {
  Document document = load_or_name(bytes, options);
  const Format format = has_joblib_arrays(document) ? Format::joblib : Format::pickle;
  const std::uint64_t trailing = bytes.size() - document.bytes_read();
  return {std::move(document), format, trailing};
}

LoadedFile load_npy_file(const Buffer& bytes, const LoadOptions& options) {
  Builder builder;
  Npy npy = read_npy(bytes, builder, options);
  LoadedFile file{std::move(builder).finish(npy.array), Format::npy, bytes.size() - npy.bytes_read};
  if (npy.pickle) file.inner_pickles.push_back(std::move(*npy.pickle));
  return file;
}

/// As `numpy.load`: arrays under their names less ".npy", and any other member as bytes.
LoadedFile load_npz_file(const ZipArchive& zip, const LoadOptions& options) {
  constexpr std::string_view suffix = ".npy";
  std::vector<std::uint64_t> sizes;
  for (const ZipMember& member : zip.members()) sizes.push_back(member.size);
  const SharedLimits shared(options.limits, sizes);

  Builder builder;
  const Dict arrays = builder.dict();
  std::vector<Document> pickles;
  for (const ZipMember& member : zip.members()) {
    const auto read_member = [&] {
      const bool is_array = member.name.ends_with(suffix);
      const std::string_view name = member.name.substr(0, member.name.size() - (is_array ? suffix.size() : 0));
      if (!is_utf8(name, Surrogates::refuse)) fail(ErrorCode::malformed, "the name of a member is not UTF-8");
      if (arrays.contains(name)) fail(ErrorCode::malformed, "two members would have the name '{}'", name);
      if (!is_array) return builder.set_item(arrays, builder.str(name), builder.bytes(zip.read(member)));

      LoadOptions for_member = options;
      for_member.limits = shared.for_part(member.size);
      Npy npy = read_npy(zip.read(member), builder, for_member);
      builder.set_item(arrays, builder.str(name), npy.array);
      if (npy.pickle) pickles.push_back(std::move(*npy.pickle));
    };
    in_member(member.name, read_member);
  }
  return {std::move(builder).finish(arrays), Format::npz, 0, std::move(pickles)};
}

}  // namespace

LoadedFile load_unwrapped(const Unwrapped& file, const LoadOptions& options) {
  switch (file.type.format) {
    case Format::pickle: return load_pickle_file(file.content.read_all(), options);
    case Format::npy: return load_npy_file(file.content.read_all(), options);
    case Format::npz: return load_npz_file(*file.zip, options);
    default:
      fail(ErrorCode::unsupported, "the file is {}, not a plain pickle; open it as a checkpoint",
           file.type.description);
  }
}

}  // namespace detail

Document load_file(const std::filesystem::path& path, const LoadOptions& options) {
  return load_file(Source::file(path), options);
}

Document load_file(const Source& source, const LoadOptions& options) {
  LoadOptions fixed = options;
  fixed.limits = options.limits.for_input(source.size());
  return detail::load_unwrapped(detail::unwrap(source, fixed.limits), fixed).document;
}

void dump_file(Value root, const std::filesystem::path& path, const DumpOptions& options) {
  detail::OutputFile file(path);
  dump(root, file.writer(), options);
  file.commit();
}

}  // namespace brine
