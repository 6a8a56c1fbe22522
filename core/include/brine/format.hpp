#pragma once

#include <brine/limits.hpp>
#include <brine/source.hpp>

#include <string_view>

namespace brine {

/// What brine can read. The numbers are stable.
enum class Format {
  other = 0,  ///< None of the below.

  // `load_file` and `pytorch::open` read these.
  pickle = 1,
  joblib,
  npy,
  npz,
  archive,  ///< A zip or tar of several files.

  // Only `pytorch::open` reads these.
  pytorch_zip = 20,
  pytorch_legacy,
  pytorch_tar,
  torchscript,
  torchscript_mobile,
  safetensors,
  shards,            ///< A Hugging Face index with the files that it names.
  distributed,       ///< A `torch.distributed.checkpoint` folder.
  exported_program,  ///< A `.pt2` archive of `torch.export` or AOTInductor.
  torch_package,     ///< An archive of `torch.package`.
  ranks,             ///< The files that each rank of a job saved, joined.
  folder,            ///< A folder of several models.

  // Any of the above may be wrapped in these.
  gzip = 40,
  zlib,
  bzip2,
  xz,
  lzma,
  zstd,
  lz4,
  zip,  ///< An archive that holds one file.
  tar,  ///< An archive that holds one file.
};

/// The enumerator's name, such as "pytorch_zip".
[[nodiscard]] std::string_view name_of(Format format) noexcept;

/// What a file is.
struct FileType {
  Format format;
  /// For people, and more exact than `Format::other`: "a PyTorch zip checkpoint", "a Git LFS pointer". It is static.
  std::string_view description;
};

/// Recognises the outermost layer of a file by its content. An archive whose index is damaged is an `Error`.
/// Only a load can tell that a pickle is whole, or that it is `Format::joblib`.
[[nodiscard]] FileType detect_format(const Source& source);
[[nodiscard]] FileType detect_format(const Source& source, const Limits& limits);

}  // namespace brine
