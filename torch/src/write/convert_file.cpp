#include <brine/file.hpp>
#include <brine/internal/dump.hpp>
#include <brine/internal/entry_point.hpp>
#include <brine/internal/fail.hpp>
#include <brine/pytorch/convert_file.hpp>
#include <brine/text.hpp>

#include <algorithm>

#include "write/convert_tensors.hpp"
#include "write/drop.hpp"

namespace brine::pytorch {
namespace {

namespace fs = std::filesystem;
using detail::fail;

constexpr std::pair<std::string_view, Format> output_formats[] = {
    {"safetensors", Format::safetensors},
    {"pt", Format::pytorch_zip},
    {"pth", Format::pytorch_zip},
    {"bin", Format::pytorch_zip},
    {"ckpt", Format::pytorch_zip},
    {"npy", Format::npy},
    {"npz", Format::npz},
    {"pkl", Format::pickle},
    {"pickle", Format::pickle},
};

void check_convert_options(Format format, const ConvertOptions& options) {
  const bool selects = options.select || options.under || options.listing == Listing::all;
  if (format == Format::pickle && (selects || options.save.dtype || options.save.tied_once)) {
    fail(ErrorCode::invalid_argument, "selections and dtypes apply to tensors; a pickle is converted whole");
  }
  if (format != Format::pickle && (options.protocol || options.respell)) {
    fail(ErrorCode::invalid_argument, "a protocol and its spellings can be chosen only for a pickle");
  }
  const bool is_tensor_file = format == Format::pytorch_zip || format == Format::safetensors;
  if (options.max_shard_size && !is_tensor_file) {
    fail(ErrorCode::invalid_argument, "only safetensors and PyTorch files can be written as shards");
  }
  const bool keeps_structure = format == Format::pickle || format == Format::pytorch_zip;
  if (options.keep_classes && (selects || options.max_shard_size || !keeps_structure)) {
    fail(ErrorCode::invalid_argument, "classes can be kept only in one .pt or .pkl file, with no selection of tensors");
  }
  detail::check_options(options.save, format);
}

Format checked_format(std::optional<Format> format, const ConvertOptions& options) {
  if (!format || std::ranges::count(output_formats, *format, &std::pair<std::string_view, Format>::second) == 0) {
    fail(ErrorCode::invalid_argument, "the output must be a .npy, .npz, .safetensors, .pt or .pkl file");
  }
  check_convert_options(*format, options);
  return *format;
}

detail::Destination destination_for(const Writer& output, const ConvertOptions& options) {
  if (!options.format) {
    fail(ErrorCode::invalid_argument, "a stream has no extension; name its format with --to (ConvertOptions::format)");
  }
  if (options.max_shard_size) fail(ErrorCode::invalid_argument, "shards cannot be written to a stream");
  return {checked_format(options.format, options), {}, &output};
}

detail::Destination destination_for(const fs::path& output, const ConvertOptions& options) {
  const std::u8string extension = output.extension().u8string();
  const std::optional<Format> named = find_output_format(std::string(extension.begin(), extension.end()));
  if (!options.max_shard_size || named)
    return {checked_format(options.format ? options.format : named, options), output};
  // A folder, in which the files get the names that Hugging Face looks for.
  const Format format = checked_format(options.format.value_or(Format::safetensors), options);
  return {format, output / (format == Format::safetensors ? "model.safetensors" : "pytorch_model.bin")};
}

ConvertReport convert_pickle(const Source& input, const detail::Destination& output, const ConvertOptions& options) {
  const LoadedFile loaded = load_file_with_notes(input, options.load);
  const Limits limits = options.load.limits.for_input(input.size());
  detail::Budget budget = detail::EntryPoint::budget(limits);
  const Document& source = loaded.document;

  ConvertReport report{.notes = loaded.notes, .files = output.files()};
  DumpOptions dumping{.protocol = options.protocol.value_or(DumpOptions().protocol)};
  dumping.respell = options.respell;
  dumping.note = [&](std::string_view note) { report.notes.emplace_back(note); };
  std::optional<Document> rest;
  if (options.drop.empty()) {
    dumping.document = &source;
  } else {
    const auto follow = [&](std::string_view path) { return at_path(source.root(), path, limits); };
    rest = detail::copy_without(source, options.drop, follow, budget);
    detail::note_loose_calls(source, report);
  }

  // The size of the output is not known beforehand, but is about that of the input.
  const auto progress = [&, total = source.bytes_read()](std::uint64_t done) {
    if (options.save.progress) options.save.progress(std::min(done, total), total);
  };
  output.write([&](const Writer& write) {
    std::uint64_t done = 0;
    const Writer counted = [&](ByteSpan bytes) {
      progress(std::exchange(done, done + bytes.size()));
      write(bytes);
    };
    detail::dump(rest ? rest->root() : source.root(), counted, dumping, budget);
    progress(UINT64_MAX);
  });
  return report;
}

ConvertReport convert_checkpoint(const Checkpoint& input, const detail::Destination& output,
                                 const ConvertOptions& options) {
  detail::Budget budget = detail::EntryPoint::budget(input.limits());
  return detail::convert_tensors(input, output, options, budget);
}

ConvertReport convert_to(const fs::path& input, const detail::Destination& output, const ConvertOptions& options) {
  if (output.format == Format::pickle) return convert_pickle(Source::file(input, options.access), output, options);
  return convert_checkpoint(open(input, options.load, options.access), output, options);
}

ConvertReport convert_to(const Source& input, const detail::Destination& output, const ConvertOptions& options) {
  if (output.format == Format::pickle) return convert_pickle(input, output, options);
  return convert_checkpoint(open(input, options.load), output, options);
}

}  // namespace

std::optional<Format> find_output_format(std::string_view extension) noexcept {
  if (extension.starts_with('.')) extension.remove_prefix(1);
  for (const auto& [name, format] : output_formats) {
    if (name == extension) return format;
  }
  return std::nullopt;
}

ConvertReport convert_file(const fs::path& input, const fs::path& output, const ConvertOptions& options) {
  return convert_to(input, destination_for(output, options), options);
}

ConvertReport convert_file(const Source& input, const fs::path& output, const ConvertOptions& options) {
  return convert_to(input, destination_for(output, options), options);
}

ConvertReport convert_file(const fs::path& input, const Writer& output, const ConvertOptions& options) {
  return convert_to(input, destination_for(output, options), options);
}

ConvertReport convert_file(const Source& input, const Writer& output, const ConvertOptions& options) {
  return convert_to(input, destination_for(output, options), options);
}

}  // namespace brine::pytorch
