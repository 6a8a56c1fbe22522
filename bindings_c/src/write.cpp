// Writing pickles and checkpoints, and converting files.

#include "buffers.hpp"
#include "hooks.hpp"
#include "objects.hpp"

#include <brine/file.hpp>
#include <brine/pytorch/convert_file.hpp>

using namespace brine;
using namespace brine::c;

namespace {

DumpOptions dump_options_from_c(const brine_dump_options& given) {
  DumpOptions options{.limits = from_c(given.limits)};
  if (given.has_protocol) options.protocol = given.protocol;
  if (given.document != nullptr) options.document = &unwrap(given.document);
  options.respell = given.respell;
  options.note = notes_to(given.note, given.user);
  if (given.replace != nullptr) {
    options.replace = [given](Value value, Builder& builder) {
      bool is_replaced = false;
      brine_value replacement{};
      call_back("replace", given.replace, given.user, to_c(value), wrap<brine_builder>(builder), &is_replaced,
                &replacement);
      return is_replaced ? std::optional(from_c(replacement)) : std::nullopt;
    };
  }
  if (given.in_band != nullptr) {
    options.in_band = [given](Value value) {
      bool is_in_band = true;
      call_back("in_band", given.in_band, given.user, to_c(value), &is_in_band);
      return is_in_band;
    };
  }
  return options;
}

pytorch::SaveOptions save_options_from_c(const brine_save_options& given) {
  pytorch::SaveOptions options{.read = {threads_from_c(given.threads)}, .limits = from_c(given.limits)};
  if (given.has_dtype) options.dtype = dtype_from_c(given.dtype);
  options.progress = progress_to(given.progress, given.user);
  options.note = notes_to(given.note, given.user);
  options.dtype_pattern = from_c(given.dtype_pattern);
  for (auto& [key, value] : pairs_from_c(given.metadata, given.metadata_count))
    options.metadata[key] = std::move(value);
  options.tied_once = given.tied_once;
  options.trim = given.trim;
  return options;
}

pytorch::StateDict run_select(const brine_convert_options& given, const pytorch::StateDict& all) {
  std::unique_ptr<pytorch::StateDict> selected;
  call_back("select", [&](brine_error** error) {
    brine_state_dict* answer = nullptr;
    const brine_status status = given.select(given.user, wrap<const brine_state_dict>(all), &answer, error);
    selected = adopt(answer);
    return status;
  });
  return need(selected.get(), "selected");
}

}  // namespace

brine_status brine_dump(brine_value root, const brine_dump_options* options, brine_output output, brine_error** error) {
  return guard(error, [&] {
    Output(output).save([&]<class Target>(const Target& target) {
      if constexpr (std::is_same_v<Target, Writer>) {
        dump(from_c(root), target, dump_options_from_c(options_from_c(options)));
      } else {
        dump_file(from_c(root), target, dump_options_from_c(options_from_c(options)));
      }
    });
  });
}

brine_status brine_save(const brine_state_dict* state_dict, brine_format format, const brine_save_options* options,
                        brine_output output, brine_error** error) {
  return guard(error, [&] {
    Output(output).save([&](const auto& target) {
      const pytorch::SaveOptions how = save_options_from_c(options_from_c(options));
      if (format == BRINE_FORMAT_PYTORCH_ZIP) return pytorch::save(unwrap(state_dict), target, how);
      if (format == BRINE_FORMAT_SAFETENSORS) return pytorch::save_safetensors(unwrap(state_dict), target, how);
      if (format == BRINE_FORMAT_NPZ) return pytorch::save_npz(unwrap(state_dict), target, how);
      if (format == BRINE_FORMAT_NPY && unwrap(state_dict).size() == 1) {
        return pytorch::save_npy(unwrap(state_dict).begin()->tensor, target, how);
      }
      refuse("the format of a state dict must be pytorch_zip, safetensors or npz, or for one tensor npy");
    });
  });
}

brine_status brine_save_shards(const brine_state_dict* state_dict, const char* path, uint64_t max_shard_size,
                               const brine_save_options* options, brine_error** error) {
  return guard(error, [&] {
    pytorch::save_shards(unwrap(state_dict), path_from_c(path), max_shard_size,
                         save_options_from_c(options_from_c(options)));
  });
}

brine_status brine_save_value(brine_value root, const brine_save_options* options, brine_output output,
                              brine_error** error) {
  return guard(error, [&] {
    Output(output).save(
        [&](const auto& target) { pytorch::save(from_c(root), target, save_options_from_c(options_from_c(options))); });
  });
}

brine_status brine_convert_file(const char* input, const char* output, const brine_convert_options* options,
                                brine_convert_report* report, size_t report_size, brine_error** error) {
  return guard(error, [&] {
    if (report != nullptr) check_struct_size(report_size, sizeof *report);
    const brine_convert_options given = options_from_c(options);
    const LoadSettings settings(given.load);
    pytorch::ConvertOptions how{.load = settings.options(),
                                .listing = enum_from_c(given.listing, pytorch::Listing::all, "listing"),
                                .save = save_options_from_c(options_from_c(given.save)),
                                .access = access_from_c(given.access)};
    if (given.format != BRINE_FORMAT_OTHER) how.format = static_cast<Format>(given.format);
    if (given.has_protocol) how.protocol = given.protocol;
    if (given.under.size != 0) how.under = from_c(given.under);
    if (given.max_shard_size != 0) how.max_shard_size = given.max_shard_size;
    how.drop = strings_from_c(given.drop);
    how.keep_classes = given.keep_classes;
    how.respell = given.respell;
    if (given.select != nullptr) how.select = [&](const pytorch::StateDict& all) { return run_select(given, all); };

    const pytorch::ConvertReport done =
        pytorch::convert_file(path_from_c(input, "input"), path_from_c(output, "output"), how);
    if (report != nullptr) store_info(brine_convert_report{done.tensors, done.hidden}, report, report_size);
    if (given.note == nullptr) return;
    for (const std::string& note : done.notes) call_back("note", given.note, given.user, string_to_c(note));
  });
}
