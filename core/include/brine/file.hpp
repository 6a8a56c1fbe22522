#pragma once

// Pickles in files. These functions are in the library brine::io.

#include <brine/dump.hpp>
#include <brine/error.hpp>
#include <brine/format.hpp>
#include <brine/load.hpp>
#include <brine/source.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace brine {

/// Reads a pickle, a joblib file, a `.npy` array or a `.npz` archive (as a dict of arrays), compressed or not.
/// A zip or tar of several files is a dict from their names to their content.
/// The format is recognized by content. Any other file is an error that says what it is.
[[nodiscard]] Document load_file(const std::filesystem::path& path, const LoadOptions& options = {});
/// The same for a file's content, wherever that lies: in a `Buffer`, on standard input, in object storage.
[[nodiscard]] Document load_file(const Source& source, const LoadOptions& options = {});

/// The document that `load_file` would return, and facts about the file that are not in it.
struct LoadedFile {
  Document document;
  Format format;
  std::vector<Format> wrappers{};    ///< The compressions and one-file archives around it, outermost first.
  std::uint64_t trailing_bytes = 0;  ///< What follows the first pickle or array, counted after decompression.
  /// A sentence for each part of the file that is not in the document. If there are none, the document is the whole
  /// file.
  std::vector<std::string> notes{};
  /// Why members of an archive could not be read. The document has a `pickle.UnpicklingError` in the place of each.
  std::vector<Error> damaged{};
};

[[nodiscard]] LoadedFile load_file_with_notes(const std::filesystem::path& path, const LoadOptions& options = {});
[[nodiscard]] LoadedFile load_file_with_notes(const Source& source, const LoadOptions& options = {});

/// Takes off a file's compression, and any archive that holds only this one file. A file that has neither comes back as
/// it is. If `notes` is given, it gains a sentence for any data that was outside the content.
[[nodiscard]] Source unpack(const Source& source, const Limits& limits = {}, std::vector<std::string>* notes = nullptr);

/// Writes a pickle. `path` is replaced only once the whole of it is written; on failure, nothing is left behind.
void dump_file(Value root, const std::filesystem::path& path, const DumpOptions& options = {});

}  // namespace brine
