#pragma once

// The tables of containers. Each row is defined beside its reader.

#include <array>

#include "containers/container.hpp"

namespace brine::detail {

/// A format that one file starts, whether or not that names others.
struct FileFormat {
  bool (*probe)(const FormatInput&);
  Container (*read)(const FormatInput&, Opening&);
  /// The bytes from the start of the object's pickle, whether or not it is valid. Nothing if there is no such pickle.
  std::optional<Buffer> (*main_pickle)(const FormatInput&, Opening&) = nullptr;
};

template <Format... Formats>
bool has_format(const FormatInput& input) {
  return ((input.file.type.format == Formats) || ...);
}

extern const FileFormat model_json, zip_checkpoint, exported_program, torch_package, legacy_stream, tar_checkpoint,
    safetensors_file, shard_index, distributed_metadata, archive_of_files, plain_file;

/// The first whose probe answers reads a file.
inline constexpr std::array file_formats{&model_json,           &zip_checkpoint,   &exported_program, &torch_package,
                                         &legacy_stream,        &tar_checkpoint,   &safetensors_file, &shard_index,
                                         &distributed_metadata, &archive_of_files, &plain_file};

[[nodiscard]] const FileFormat& format_of(const FormatInput& input);

/// The folder in which an index finds its files.
[[nodiscard]] const Folder& siblings_of(const FormatInput& index);

struct FolderFormat;
using FileNames = std::set<std::string>;

/// Files of one folder that make a checkpoint together.
struct FileSet {
  enum class Presence { whole, partial, absent };

  std::vector<std::string> files;  ///< It is known by the first.
  Presence presence = Presence::whole;
  const FolderFormat* format = nullptr;
};

/// A format that is found by listing a folder.
struct FolderFormat {
  /// Takes the files of each set out of `names`, which lie directly in the folder.
  std::vector<FileSet> (*probe)(const Folder&, FileNames& names, Opening&);
  Container (*read)(const Folder&, const FileSet&, Opening&);
};

extern const FolderFormat unzipped_checkpoint, distributed_folder, safetensors_ranks, indexed_shards, rank_files,
    numbered_shards;

/// Each sees the files that those before it left.
inline constexpr std::array folder_formats{&unzipped_checkpoint, &distributed_folder, &safetensors_ranks,
                                           &indexed_shards,      &rank_files,         &numbered_shards};

[[nodiscard]] std::vector<FileSet> find_sets(const Folder& folder, FileNames& names, Opening& opening);

/// For probes: takes out the names for which `series_of` gives a series, as one set for each.
[[nodiscard]] std::vector<FileSet> take_series(
    FileNames& names, const std::function<std::optional<std::string>(const std::string&)>& series_of);

/// For sets whose first file names the others.
[[nodiscard]] Container read_first_file(const Folder& folder, const FileSet& set, Opening& opening);

}  // namespace brine::detail
