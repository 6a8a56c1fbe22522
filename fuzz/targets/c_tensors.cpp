// The C interface to tensors and state dicts.

#if __has_include(<dlpack/dlpack.h>)
#include <dlpack/dlpack.h>
#endif

#include "support/fixtures.hpp"
#include "targets/c_calls.hpp"
#include "targets/cost.hpp"

namespace brine::fuzz {
namespace {

void compare_c_reads(const brine_tensor_info& info, const std::string& whole) {
  require_equal(whole, output_of(brine_tensor_stream, info.tensor, info.dtype, 1).value_or(whole), "reads agree");
  std::size_t size = 0;
  require(call(brine_tensor_size_bytes, info.tensor, info.dtype, &size) && size == whole.size(), "sizes agree");
  std::string room(size, '\0');
  if (call(brine_tensor_read, info.tensor, info.dtype, room.data(), size, 1)) require_equal(room, whole, "reads agree");
  call(brine_tensor_read_range, info.tensor, 0U, info.dtype, room.data(), brine_item_size(info.dtype) % (size + 1), 1);
  if (brine_bytes view{}; call(brine_tensor_view, info.tensor, info.dtype, &view)) {
    require_equal(copy_of(view.data, view.size), whole, "a view is the elements");
  }
  std::uint32_t crc = 0;
  call(brine_tensor_crc32, info.tensor, 1, &crc);
#ifdef DLPACK_DLL
  if (DLManagedTensor* exported = nullptr; call(brine_tensor_to_dlpack, info.tensor, info.dtype, true, 1, &exported)) {
    exported->deleter(exported);
  }
#endif
}

/// Makes the tensor again from its bytes, and a view of that.
void remake_c_tensor(const brine_tensor_info& info, const std::string& whole) {
  CTensor made;
  CTensor view;
  CTensor shared;
  const brine_dtype dtype = brine_find_dtype(brine_str(brine_dtype_name(info.dtype)));
  if (!call(brine_tensor_new, brine_copy(whole.data(), whole.size()), dtype, info.shape, info.rank, &made.pointer))
    return;
  if (!call(brine_tensor_new_view, made.pointer, dtype, info.shape, info.strides, info.rank, 0, &view.pointer)) return;
  call(brine_tensor_share, view.pointer, &shared.pointer);
  brine_tensor_info again{};
  call(brine_tensor_describe, shared.pointer, &again, sizeof again);
  require(again.element_count == info.element_count, "a view has its shape");
  CStateDict alone;
  call(brine_state_dict_new, &info.name, &shared.pointer, 1U, &alone.pointer);
}

void read_c_tensor(const brine_tensor_info& info, std::size_t choice) {
  copy_of(info.name), copy_of(info.device), copy_of(info.storage_key), copy_of(info.strides, info.rank * 8);
  copy_of(brine_str(brine_layout_name(info.layout)));
  CTensor part;
  CStateDict components;
  call(brine_tensor_part, info.tensor, static_cast<std::int32_t>(choice % 7), &part.pointer);
  if (info.layout == BRINE_LAYOUT_NESTED) call(brine_tensor_components, info.tensor, &components.pointer);
  std::uint64_t offset = 0;
  std::array<brine_buffer, 3> buffers{};
  call(brine_tensor_position, info.tensor, &offset, &buffers[1], &buffers[2]);
  const bool is_read = call(brine_tensor_bytes, info.tensor, 1, buffers.data());
  const std::string whole = copy_of(buffers[0].data, buffers[0].size);
  for (brine_buffer& buffer : buffers) brine_buffer_free(&buffer);
  if (!is_read) return;
  allow_for_bytes(4 * whole.size());
  choice % 2 == 0 ? compare_c_reads(info, whole) : remake_c_tensor(info, whole);
}

void select_in_c(const brine_state_dict* tensors, brine_string name) {
  const brine_string head{name.data, copy_of(name).substr(0, copy_of(name).find('.')).size()};
  std::array<CStateDict, 5> selected;
  CTensor found;
  require(call(brine_state_dict_at, tensors, name, &found.pointer), "a listed name is found");
  call(brine_state_dict_under, tensors, head, &selected[0].pointer);
  call(brine_state_dict_strip_prefix, tensors, head, &selected[1].pointer);
  call(brine_state_dict_include, tensors, brine_str("^[a-m]"), &selected[2].pointer);
  call(brine_state_dict_exclude, tensors, brine_str("x$"), &selected[3].pointer);
  call(brine_state_dict_rename, tensors, brine_str("^"), brine_str("_"), &selected[4].pointer);
}

void load_into_c(const brine_state_dict* tensors, std::span<const brine_tensor_info> infos, std::size_t choice) {
  std::vector<std::vector<float>> rooms;
  std::vector<brine_destination> destinations;
  rooms.reserve(infos.size() + 1);
  const auto add = [&](brine_string name, std::size_t rank, const std::int64_t* shape, std::size_t count) {
    destinations.push_back({name, rooms.emplace_back(count).data(), count * 4, BRINE_DTYPE_FLOAT32, rank, shape});
  };
  add(brine_str("no such name"), 0, nullptr, 1);
  for (const brine_tensor_info& info : infos) {
    const bool fits = info.element_count <= 16 && info.layout != BRINE_LAYOUT_NESTED;
    add(info.name, fits ? info.rank : 0, info.shape, fits ? static_cast<std::size_t>(info.element_count) : 1);
  }
  const auto report = [](void* user, std::int32_t /*outcome*/, brine_string name, brine_string reason,
                         brine_error** error) {
    copy_of(name);
    return read_note(user, reason, error);
  };
  const brine_load_into_options options{sizeof options, true, choice % 2 == 0, choice % 3 == 0, 1, report,
                                        nullptr,        false};
  call(brine_load_into, tensors, destinations.data(), destinations.size(), &options);
}

void save_in_c(const brine_state_dict* tensors, const brine_tensor* first, std::size_t choice) {
  constexpr std::array formats{BRINE_FORMAT_SAFETENSORS, BRINE_FORMAT_PYTORCH_ZIP, BRINE_FORMAT_NPZ, BRINE_FORMAT_NPY};
  const brine_string_pair metadata{brine_str("key"), brine_str("value")};
  const std::size_t way = choice % (formats.size() + 2);
  auto options = limited<brine_save_options>();
  options.has_dtype = choice % 5 == 0;
  options.dtype = BRINE_DTYPE_FLOAT16;
  options.progress = watch_progress;
  options.note = read_note;
  options.metadata = &metadata;
  options.metadata_count = way == 0 ? 1 : 0;
  const test::ScratchFolder folder;
  const std::string path = (folder / "model.safetensors").string();
  if (way < formats.size()) {
    if (choice % 7 < 3)
      return static_cast<void>(call(brine_save, tensors, formats[way], &options, brine_to_file(path.c_str())));
    output_of(brine_save, tensors, formats[way], &options);
  } else if (way == formats.size()) {
    call(brine_save_shards, tensors, path.c_str(), 64U, &options);
  } else {
    CBuilder builder;
    brine_value root{};
    call(brine_builder_new, &builder.pointer);
    choice % 7 < 3 ? call(brine_make_tensor, builder.pointer, first, &root)
                   : call(brine_make_state_dict, builder.pointer, tensors, &root);
    output_of(brine_save_value, root, &options);
  }
}

}  // namespace

void use_tensors_in_c(const brine_state_dict* tensors, std::size_t choice) {
  std::array<brine_tensor_info, 4> room{};
  std::size_t total = 0;
  if (!call(brine_state_dict_list, tensors, 0U, room.data(), sizeof room[0], room.size(), &total) || total == 0) return;
  const std::span infos = std::span(room).first(std::min(total, room.size()));
  for (std::size_t turn = choice; const brine_tensor_info& info : infos) read_c_tensor(info, ++turn);
  for (const brine_string note : first_few<brine_string>(brine_state_dict_notes, tensors)) copy_of(note);
  brine_summary summary{};
  call(brine_state_dict_summarize, tensors, &summary, sizeof summary);
  switch (choice % 4) {
    case 0: return select_in_c(tensors, infos[0].name);
    case 1: return load_into_c(tensors, infos, choice / 4);
    default: return save_in_c(tensors, infos[0].tensor, choice / 4);
  }
}

}  // namespace brine::fuzz
