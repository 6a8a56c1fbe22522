#include <brine/format.hpp>

#include <algorithm>
#include <array>

#include "io/signatures.hpp"

namespace brine {
namespace {

struct NamedFormat {
  Format format;
  std::string_view name;
  std::string_view description;
};

constexpr std::array named_formats{
    NamedFormat{Format::other, "other", "of no format that brine knows"},
    NamedFormat{Format::pickle, "pickle", "a pickle"},
    NamedFormat{Format::joblib, "joblib", "a joblib file"},
    NamedFormat{Format::npy, "npy", "a NumPy array (.npy)"},
    NamedFormat{Format::npz, "npz", "a NumPy archive (.npz)"},
    NamedFormat{Format::archive, "archive", "an archive of several files"},
    NamedFormat{Format::pytorch_zip, "pytorch_zip", "a PyTorch zip checkpoint"},
    NamedFormat{Format::pytorch_legacy, "pytorch_legacy", "a PyTorch legacy checkpoint"},
    NamedFormat{Format::pytorch_tar, "pytorch_tar", "a PyTorch tar checkpoint"},
    NamedFormat{Format::torchscript, "torchscript", "a TorchScript archive"},
    NamedFormat{Format::torchscript_mobile, "torchscript_mobile", "a TorchScript archive for mobile (.ptl)"},
    NamedFormat{Format::safetensors, "safetensors", "a safetensors file"},
    NamedFormat{Format::shards, "shards", "the index of a sharded checkpoint"},
    NamedFormat{Format::distributed, "distributed", "a distributed checkpoint"},
    NamedFormat{Format::exported_program, "exported_program", "a torch.export archive (.pt2)"},
    NamedFormat{Format::torch_package, "torch_package", "a torch.package archive"},
    NamedFormat{Format::ranks, "ranks", "the checkpoints of several ranks"},
    NamedFormat{Format::folder, "folder", "a folder of several models"},
    NamedFormat{Format::gzip, "gzip", "gzip-compressed data"},
    NamedFormat{Format::zlib, "zlib", "zlib-compressed data"},
    NamedFormat{Format::bzip2, "bzip2", "bzip2-compressed data"},
    NamedFormat{Format::xz, "xz", "xz-compressed data"},
    NamedFormat{Format::lzma, "lzma", "lzma-compressed data"},
    NamedFormat{Format::zstd, "zstd", "zstd-compressed data"},
    NamedFormat{Format::lz4, "lz4", "lz4-compressed data"},
    NamedFormat{Format::zip, "zip", "a zip archive"},
    NamedFormat{Format::tar, "tar", "a tar archive"},
};

const NamedFormat& entry_for(Format format) noexcept {
  const auto found = std::ranges::find(named_formats, format, &NamedFormat::format);
  return found == named_formats.end() ? named_formats.front() : *found;
}

}  // namespace

std::string_view name_of(Format format) noexcept { return entry_for(format).name; }

FileType detail::type_of(Format format) noexcept { return {format, entry_for(format).description}; }

}  // namespace brine
