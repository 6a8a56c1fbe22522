#include <brine/dump.hpp>
#include <brine/internal/entry_point.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/unwrap.hpp>
#include <brine/pytorch/convert_file.hpp>

#include <algorithm>

#include "naming/naming.hpp"
#include "state_dict/name_list.hpp"
#include "write/plain_copy.hpp"
#include "write/recipes.hpp"
#include "write/save.hpp"

namespace brine::pytorch {
namespace {

namespace fs = std::filesystem;

std::optional<Format> output_format(const fs::path& path) {
  const fs::path extension = path.extension();
  if (extension == ".safetensors") return Format::safetensors;
  if (extension == ".pkl" || extension == ".pickle") return Format::pickle;
  if (extension == ".pt" || extension == ".pth" || extension == ".bin" || extension == ".ckpt") {
    return Format::pytorch_zip;
  }
  return std::nullopt;
}

Format checked_format(const fs::path& output, const ConvertOptions& options) {
  const std::optional<Format> format = options.format ? options.format : output_format(output);
  if (format != Format::pytorch_zip && format != Format::safetensors && format != Format::pickle) {
    detail::fail(ErrorCode::invalid_argument, "the output must be a .safetensors, .pt or .pkl file");
  }
  if (format == Format::pickle && (options.select || options.listing == Listing::all || options.save.dtype)) {
    detail::fail(ErrorCode::invalid_argument, "selections and dtypes apply to tensors; a pickle is converted whole");
  }
  if (format != Format::pickle && options.protocol) {
    detail::fail(ErrorCode::invalid_argument, "a protocol can be chosen only for a pickle");
  }
  detail::check_options(options.save);
  return *format;
}

void note_trailing_bytes(std::uint64_t count, ConvertReport& report) {
  if (count > 0) report.notes.push_back(fmt::format("{} bytes after the end of the input were left out", count));
}

ConvertReport convert_pickle(const Source& input, const fs::path& output, const ConvertOptions& options) {
  LoadOptions reading = options.load;
  reading.limits = reading.limits.for_input(input.size());
  const detail::LoadedFile loaded = detail::load_unwrapped(detail::unwrap(input, reading.limits), reading);
  // What was unpacked may fairly be written out again.
  const Limits writing = options.load.limits.for_input(std::max(input.size(), loaded.document.bytes_read()));
  const std::string pickle =
      dump(loaded.document.root(), {.protocol = options.protocol.value_or(DumpOptions().protocol), .limits = writing});
  detail::write_whole_file(output, [&](const Writer& write) {
    if (options.save.progress) options.save.progress(0, pickle.size());
    write(bytes_of(pickle));
    if (options.save.progress) options.save.progress(pickle.size(), pickle.size());
  });
  ConvertReport report;
  note_trailing_bytes(loaded.trailing_bytes, report);
  return report;
}

/// The input's own structure as plain data, if it has a place for every tensor under the name that it had.
std::optional<detail::PlainCopy> plain_structure(const Checkpoint& input, const StateDict& tensors) {
  if (input.format() == Format::torchscript || input.format() == Format::torchscript_mobile) return std::nullopt;
  detail::PlainCopy copy = detail::copy_plain_data(input.document(), input.limits());
  detail::Budget budget = detail::EntryPoint::budget(input.limits());
  const auto names = detail::name_tensors(copy.document, copy.document.root(), {}, budget);
  if (!std::ranges::equal(names, tensors, {}, &NamedTensor::name, &NamedTensor::name)) return std::nullopt;
  return copy;
}

void note_devices(const StateDict& tensors, ConvertReport& report) {
  const auto elsewhere = std::ranges::find_if(
      tensors, [](const NamedTensor& entry) { return entry.tensor.device() != "cpu" && !entry.tensor.is_meta(); });
  if (elsewhere == tensors.end()) return;
  report.notes.push_back(fmt::format("tensors that were on {} will load on the CPU", elsewhere->tensor.device()));
}

/// As an entry among the tensors, a safetensors file's metadata would make `load_state_dict` fail.
void note_metadata(Value root, ConvertReport& report) {
  detail::NameList keys;
  const std::optional<Dict> metadata = root.find("__metadata__").value_or(Value()).get_if<Dict>();
  for (const Value key : metadata ? metadata->keys() : Items()) {
    if (key != "format") keys.add(key.as<std::string_view>());
  }
  if (!keys.empty()) report.notes.push_back("metadata left out: " + keys.text());
}

void write_pytorch_zip(const Checkpoint& input, const StateDict& tensors, bool is_selection, const Writer& output,
                       const SaveOptions& options, ConvertReport& report) {
  for (const auto& [name, tensor] : tensors) {
    if (const std::optional<Error> reason = detail::why_unsavable(tensor)) detail::fail_to_save(*reason, name);
  }
  note_devices(tensors, report);
  if (!is_selection && input.format() != Format::safetensors) {
    if (const std::optional<detail::PlainCopy> copy = plain_structure(input, tensors)) {
      report.notes.insert(report.notes.end(), copy->notes.begin(), copy->notes.end());
      return detail::write_checkpoint(copy->document.root(), tensors, output, options);
    }
    report.notes.emplace_back("written as a flat state dict: values other than tensors were left out");
  }
  save(tensors, output, options);
}

ConvertReport convert_tensors(const Checkpoint& input, const fs::path& output, Format format,
                              const ConvertOptions& options) {
  StateDict tensors = input.state_dict(options.listing);
  ConvertReport report{.hidden = tensors.hidden(), .notes = {}};
  if (options.select) tensors = options.select(tensors);
  if (options.select && tensors.empty()) detail::fail(ErrorCode::not_found, "the selection leaves no tensor");
  report.tensors = tensors.size();
  note_trailing_bytes(input.trailing_bytes(), report);

  SaveOptions saving = options.save;
  saving.limits = input.limits();
  if (input.format() == Format::safetensors) note_metadata(input.root(), report);
  detail::write_whole_file(output, [&](const Writer& write) {
    if (format == Format::safetensors) {
      save_safetensors(tensors, write, saving);
    } else {
      write_pytorch_zip(input, tensors, options.select || options.listing == Listing::all, write, saving, report);
    }
  });
  return report;
}

}  // namespace

ConvertReport convert_file(const fs::path& input, const fs::path& output, const ConvertOptions& options) {
  const Format format = checked_format(output, options);
  if (format == Format::pickle) return convert_pickle(Source::file(input, options.access), output, options);
  return convert_tensors(open(input, options.load, options.access), output, format, options);
}

ConvertReport convert_file(const Source& input, const fs::path& output, const ConvertOptions& options) {
  const Format format = checked_format(output, options);
  if (format == Format::pickle) return convert_pickle(input, output, options);
  return convert_tensors(open(input, options.load), output, format, options);
}

}  // namespace brine::pytorch
