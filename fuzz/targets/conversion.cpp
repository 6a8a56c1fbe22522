#include "targets/conversion.hpp"

#include <brine/pytorch/convert_file.hpp>

#include <array>

#include "support/fixtures.hpp"
#include "targets/checks.hpp"

namespace brine::fuzz {
namespace {

void choose_pickle_options(pytorch::ConvertOptions& how, std::size_t choice) {
  how.protocol = static_cast<int>(choice % 6);
  how.respell = choice / 6 % 2 == 0;
}

void choose_tensor_options(pytorch::ConvertOptions& how, Format format, const std::string& key, std::size_t choice) {
  const bool is_zip = format == Format::pytorch_zip;
  if (choice % 3 == 0) how.save.dtype = choice % 2 == 0 ? DType::float16 : DType::float32;
  if (choice % 9 == 0) how.save.dtype_pattern = "[a-m]";
  how.save.trim = is_zip && choice % 5 < 2;
  how.save.tied_once = !is_zip && choice % 5 < 2;
  if (!how.drop.empty()) return;
  switch (choice % 7) {
    case 0: how.under = key; break;
    case 1: how.listing = pytorch::Listing::all; break;
    case 2: how.select = [](const pytorch::StateDict& all) { return all.exclude("s$"); }; break;
    case 3: how.keep_classes = is_zip; break;
    case 4:
      if (is_zip || format == Format::safetensors) how.max_shard_size = 32;
      break;
    default: break;
  }
}

}  // namespace

void convert_somehow(const Source& source, const LoadOptions& options, const pytorch::StateDict& tensors,
                     std::size_t choice) {
  constexpr std::array extensions{"pt", "pt", "pt", "pkl", "pkl", "safetensors", "safetensors", "npz", "npy"};
  const std::string extension = extensions[choice % extensions.size()];
  const Format format = pytorch::find_output_format(extension).value();
  choice /= extensions.size();
  const std::string name = tensors.empty() ? "a" : tensors.begin()[choice % tensors.size()].name;
  const std::string key = name.substr(0, name.find('.'));

  pytorch::ConvertOptions how{.load = options};
  if (choice % 4 == 0) how.drop = {choice % 8 == 0 ? name : key};
  choice /= 4;
  format == Format::pickle ? choose_pickle_options(how, choice) : choose_tensor_options(how, format, key, choice);

  const test::ScratchFolder folder;
  pytorch::ConvertReport report;
  try {
    report = pytorch::convert_file(source, folder / ("model." + extension), how);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::invalid_argument || how.drop.empty()) throw;  // not every name can be dropped
    return;
  }
  if (format == Format::pickle) return;
  const std::filesystem::path written = how.max_shard_size ? folder.path() : report.files.at(0);
  const std::optional<Error> error = attempt([&] { pytorch::open(written, {}, FileAccess::read).verify(); });
  require(!error, "a converted file opens", error ? error->what() : "");
}

}  // namespace brine::fuzz
