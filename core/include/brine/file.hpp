#pragma once

// Pickles in files. These functions are in the library brine::io.

#include <brine/dump.hpp>
#include <brine/format.hpp>
#include <brine/load.hpp>
#include <brine/source.hpp>

#include <filesystem>

namespace brine {

/// Reads a pickle, a joblib file, a `.npy` array or a `.npz` archive (as a dict of arrays), compressed or not.
/// The format is recognised by content. Any other file is an error that says what it is.
[[nodiscard]] Document load_file(const std::filesystem::path& path, const LoadOptions& options = {});
/// The same for a file's content, wherever that lies: in a `Buffer`, on standard input, in object storage.
[[nodiscard]] Document load_file(const Source& source, const LoadOptions& options = {});

/// Writes a pickle. `path` is replaced only once the whole of it is written; on failure, nothing is left behind.
void dump_file(Value root, const std::filesystem::path& path, const DumpOptions& options = {});

}  // namespace brine
