#pragma once

// The steps of load_file, which the torch layer shares.

#include <brine/format.hpp>
#include <brine/internal/tar.hpp>
#include <brine/internal/zip.hpp>
#include <brine/load.hpp>

#include <memory>
#include <vector>

namespace brine::detail {

/// What is left of a file once compression, and any archive around a single file, are taken off.
struct Unwrapped {
  Source content;
  /// `Format::pickle` stands for whatever has no other format's signature: only loading it can tell.
  FileType type;
  std::vector<Format> wrappers{};  ///< Outermost first.

  std::shared_ptr<const ZipArchive> zip{};  ///< For the formats that are zips.
  std::string_view zip_root{};              ///< The folder of a checkpoint's members: empty, or ending in `/`.
  std::vector<TarMember> tar{};             ///< For the tar checkpoint.
};

/// `limits` are fixed for the input. A file that brine recognises but cannot read is an error that says what it is.
[[nodiscard]] Unwrapped unwrap(const Source& source, const Limits& limits);

struct LoadedFile {
  Document document;
  Format format;
  std::uint64_t trailing_bytes = 0;
  std::vector<Document> inner_pickles{};  ///< Those of NumPy's object arrays, which know the globals they name.
};

/// Reads a pickle, joblib, .npy or .npz file. The limits in `options` are fixed for the input.
[[nodiscard]] LoadedFile load_unwrapped(const Unwrapped& file, const LoadOptions& options);

/// Throws if `source` is no pickle but of a kind that brine can name, such as an HTML page.
void refuse_foreign_file(const Source& source, const Limits& limits);

struct PickleExtent {
  Buffer bytes;  ///< Exactly the pickle, or if it is not whole, at least as far as its fault.
  bool is_whole;
};

/// Finds the end of the pickle at the start of `source` by its opcodes, without reading much beyond it.
[[nodiscard]] PickleExtent measure_pickle(const Source& source, const Limits& limits);

}  // namespace brine::detail
