// The C interface to checkpoints: every way to open one, and conversion.

#include "support/fixtures.hpp"
#include "targets/c_calls.hpp"

namespace brine::fuzz {
namespace {

/// `user` is the input, in these three.
brine_status read_input_at(void* user, std::uint64_t offset, void* data, std::size_t size, brine_error** /*error*/) {
  const ByteSpan input = *static_cast<const ByteSpan*>(user);
  require(offset <= input.size() && size <= input.size() - offset, "read_at stays inside its input");
  std::ranges::copy(input.subspan(static_cast<std::size_t>(offset), size), static_cast<std::byte*>(data));
  return BRINE_OK;
}

brine_status open_only_file(void* user, brine_string name, brine_source** source, brine_error** error) {
  if (copy_of(name) != "model.pt") return brine_fail(error, BRINE_IO, brine_str("no such file"));
  const std::size_t size = static_cast<const ByteSpan*>(user)->size();
  return brine_source_from_callback(size, read_input_at, user, nullptr, source, error);
}

brine_status list_only_file(void* /*user*/, brine_names* names, brine_error** error) {
  return brine_names_add(names, brine_str("model.pt"), error);
}

brine_status select_some(void* /*user*/, const brine_state_dict* all, brine_state_dict** selected,
                         brine_error** error) {
  return brine_state_dict_exclude(all, brine_str("s$"), selected, error);
}

void convert_in_c(const std::string& path, std::size_t choice) {
  const auto loading = limited<brine_load_options>();
  const auto saving = limited<brine_save_options>();
  const brine_string key = brine_str("state_dict");
  brine_convert_options options{};
  options.struct_size = sizeof options;
  options.load = &loading;
  options.save = &saving;
  options.note = read_note;
  options.format = choice % 6 == 0 ? BRINE_FORMAT_PICKLE : BRINE_FORMAT_OTHER;
  options.has_protocol = choice % 6 == 0;
  if (choice % 6 == 1) options.select = select_some;
  if (choice % 6 == 2) options.drop = {&key, 1};
  if (choice % 6 == 3) options.under = key;
  if (choice % 6 == 4) options.max_shard_size = 64;
  brine_convert_report report{};
  call(brine_convert_file, path.c_str(), (path + ".pt").c_str(), &options, &report, sizeof report);
}

void open_from_disk(ByteSpan input, std::size_t choice, CSource& source, CCheckpoint& checkpoint) {
  const auto options = limited<brine_load_options>();
  const test::ScratchFolder folder;
  const std::string path = (folder / "input").string();
  test::write_file(path, chars_of(input));
  call(brine_source_from_file, path.c_str(), BRINE_FILE_READ, &source.pointer);
  if (call(brine_open, path.c_str(), BRINE_FILE_READ, &options, &checkpoint.pointer)) convert_in_c(path, choice);

  brine_check_options checking{};
  checking.struct_size = sizeof checking;
  checking.load = &options;
  Owned<brine_check_report, brine_check_report_free> report;
  test::write_file(folder / "notes.txt", "no pickle");
  call(brine_check, folder.path().string().c_str(), &checking, &report.pointer);
}

void describe_c_checkpoint(const brine_checkpoint* checkpoint, std::size_t choice) {
  brine_checkpoint_info info{};
  std::uint64_t most = 0;
  require(call(brine_checkpoint_limit, checkpoint, BRINE_LIMIT_WORK, &most) && most <= small_limits.work.floor,
          "a checkpoint keeps its limits");
  first_few<brine_value>(brine_checkpoint_globals, checkpoint);
  for (const brine_string note : first_few<brine_string>(brine_checkpoint_notes, checkpoint)) copy_of(note);
  for (const auto [key, value] : first_few<brine_string_pair>(brine_checkpoint_metadata, checkpoint)) {
    copy_of(key), copy_of(value);
  }
  call(brine_checkpoint_verify, checkpoint, nullptr);
  CStateDict part;
  call(brine_checkpoint_state_dict_under, checkpoint, brine_str("model"), BRINE_LISTING_STATE_DICT, &part.pointer);
  if (!call(brine_checkpoint_describe, checkpoint, &info, sizeof info)) return;
  copy_of(info.wrappers, info.wrapper_count * sizeof(brine_format));
  for (const brine_entry& entry : first_few<brine_entry>(brine_entries, info.root)) {
    CTensor tensor;
    call(brine_as_tensor, entry.value, &tensor.pointer);
  }
  read_in_c(info.root, choice);
  flatten_in_c({}, info.root, choice);
}

}  // namespace

void open_in_c(ByteSpan input, std::size_t choice) {
  const auto options = limited<brine_load_options>();
  CStateDict tensors;
  {
    CSource source;
    CCheckpoint checkpoint;
    if (choice % 5 == 0) {
      open_from_disk(input, choice / 5, source, checkpoint);
    } else if (call(brine_source_from_buffer, brine_copy(input.data(), input.size()), &source.pointer);
               choice % 5 == 1) {
      const brine_string name = brine_str(choice % 2 == 0 ? "model.pt" : "");
      call(brine_open_folder, open_only_file, list_only_file, &input, name, &options, &checkpoint.pointer);
    } else {
      call(brine_open_source, source.pointer, &options, choice % 2 == 0 ? open_only_file : nullptr, &input,
           &checkpoint.pointer);
    }
    if (choice % 3 == 0) report_in_c(source.pointer, checkpoint.pointer, choice / 3);
    if (checkpoint.pointer == nullptr) return;
    if (choice % 3 == 1) describe_c_checkpoint(checkpoint.pointer, choice / 3);
    if (!call(brine_checkpoint_state_dict, checkpoint.pointer, BRINE_LISTING_ALL, &tensors.pointer)) return;
  }
  use_tensors_in_c(tensors.pointer, choice / 15);  // they have outlived their checkpoint and their source
}

}  // namespace brine::fuzz
