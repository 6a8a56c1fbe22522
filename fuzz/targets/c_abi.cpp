// The C interface: it agrees with C++, reports every failure as an error, and what it lends can be read.

#include <brine.h>

#include <cstring>
#include <memory>

#include "support/text_checks.hpp"
#include "targets/checks.hpp"
#include "targets/targets.hpp"

namespace brine::fuzz {
namespace {

constexpr brine_limit c_limit_items[] = {
    {BRINE_LIMIT_MEMORY, small_limits.memory.floor, 0}, {BRINE_LIMIT_DECOMPRESSED, small_limits.decompressed.floor, 0},
    {BRINE_LIMIT_WORK, small_limits.work.floor, 0},     {BRINE_LIMIT_DENSE_SIZE, small_limits.dense_size.floor, 0},
    {BRINE_LIMIT_OUTPUT, small_limits.output.floor, 0}, {BRINE_LIMIT_NAMES, small_limits.names.floor, 0},
};
constexpr brine_limits c_limits{c_limit_items, std::size(c_limit_items)};

template <class Options>
Options limited() {
  Options options{};
  options.struct_size = sizeof options;
  options.limits = c_limits;
  return options;
}

/// Calls a function of the C interface, and checks its status against its error.
template <class Function, class... Arguments>
bool call(Function function, Arguments... arguments) {
  brine_error* error = nullptr;
  const brine_status status = function(arguments..., &error);
  require(status == (error ? error->status : BRINE_OK), "a failure, and only a failure, stores an error");
  require(status != BRINE_OUT_OF_MEMORY, "limits come before the end of memory");
  if (error) require(test::is_plain_text(error->what), "an error is plain text", error->what);
  brine_error_free(error);
  return status == BRINE_OK;
}

template <class T, void (*free_it)(T*)>
struct Owned {
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { free_it(pointer); }

  T* pointer = nullptr;
};

/// Copying shows AddressSanitizer every byte.
std::string copy_of(const void* data, std::size_t size) {
  return size == 0 ? std::string() : std::string(static_cast<const char*>(data), size);
}
std::string copy_of(brine_string text) { return copy_of(text.data, text.size); }

template <class Function, class... Arguments>
std::optional<std::string> output_of(Function function, Arguments... arguments) {
  brine_buffer buffer{};
  if (!call(function, arguments..., brine_to_buffer(&buffer))) return std::nullopt;
  std::string bytes = copy_of(buffer.data, buffer.size);
  brine_buffer_free(&buffer);
  return bytes;
}

void read_c_array(brine_value value) {
  Owned<brine_array, brine_array_free> array;
  brine_array_info info{};
  if (!call(brine_as_array, value, &c_limits, &array.pointer)) return;
  if (!call(brine_array_describe, array.pointer, &info, sizeof info)) return;
  copy_of(info.dtype_name), copy_of(info.stored_bytes.data, info.stored_bytes.size), copy_of(info.shape, info.rank * 8);
  std::vector<double> numbers(std::min<std::uint64_t>(info.element_count, 8));
  call(brine_array_read_range, array.pointer, 0U, BRINE_DTYPE_FLOAT64, numbers.data(), numbers.size() * sizeof(double),
       1);
  output_of(brine_array_text, array.pointer, 0U);

  Owned<brine_array, brine_array_free> part;
  Owned<brine_array, brine_array_free> mask;
  brine_string name{};
  if (info.has_mask) {
    call(brine_array_unmask, array.pointer, &part.pointer, &mask.pointer);
  } else if (info.field_count > 0 &&
             call(brine_array_field, array.pointer, info.field_count - 1, &name, &part.pointer)) {
    copy_of(name);
  }
}

/// Reads a value, and adds its first parts to `found`.
void read_c_value(brine_value value, std::vector<brine_value>& found) {
  brine_value_info info{};
  require(call(brine_describe, value, &info, sizeof info), "every value can be described");
  copy_of(info.module), copy_of(info.name);
  if (info.has_state) found.push_back(info.state);
  if (value.kind == BRINE_KIND_OBJECT) found.push_back(info.args);
  if (info.is_array || copy_of(info.name) == "scalar") read_c_array(value);
  Owned<brine_python, brine_python_free> view;
  if (info.python_type != 0 && call(brine_as_python, value, &c_limits, &view.pointer)) copy_of(view.pointer->text);

  std::array<brine_value, 3> items{};
  std::array<brine_entry, 3> entries{};
  std::size_t total = 0;
  const bool is_object = value.kind == BRINE_KIND_OBJECT;
  if (is_object ||
      (value.kind >= BRINE_KIND_TUPLE && value.kind <= BRINE_KIND_FROZENSET && value.kind != BRINE_KIND_DICT)) {
    call(is_object ? brine_object_items : brine_items, value, 0U, items.data(), items.size(), &total);
    found.insert(found.end(), items.begin(), items.begin() + std::min(total, items.size()));
  }
  if ((is_object || value.kind == BRINE_KIND_DICT) &&
      call(is_object ? brine_attrs : brine_entries, value, 0U, entries.data(), entries.size(), &total)) {
    for (const brine_entry& entry : std::span(entries).first(std::min(total, entries.size()))) {
      brine_value again{};
      if (!is_object && call(brine_get, value, entry.key, &again)) {
        require(brine_is(again, entry.value), "a key leads to its value");
      }
      found.push_back(entry.value);
    }
  }
}

/// Go and Rust follow the offsets of a flat graph without checking them.
void check_flat(ByteSpan flat) {
  const auto cell_at = [&](std::uint64_t offset) {
    brine_cell cell{};
    std::memcpy(&cell, &flat[offset], sizeof cell);
    return cell;
  };
  std::vector<brine_cell> cells{cell_at(0)};
  for (std::size_t next = 0; next < std::min<std::size_t>(cells.size(), 256); ++next) {
    const brine_cell cell = cells[next];
    if (cell.kind <= BRINE_KIND_INTEGER || cell.kind == BRINE_KIND_FLOATING) continue;
    const bool is_bytes =
        cell.kind == BRINE_KIND_BIG_INTEGER || (cell.kind >= BRINE_KIND_STR && cell.kind <= BRINE_KIND_BYTEARRAY);
    const std::size_t unit = is_bytes ? 1 : sizeof cell;
    require(cell.data <= flat.size() && cell.size <= (flat.size() - cell.data) / unit, "a cell points inside");
    for (std::size_t i = 0; !is_bytes && i < std::min<std::uint64_t>(cell.size, 16); ++i) {
      cells.push_back(cell_at(cell.data + i * unit));
    }
  }
}

void flatten_c_value(brine_value root, std::size_t choice) {
  auto options = limited<brine_flatten_options>();
  options.no_views = choice % 5 == 0;
  std::vector<std::uint64_t> room(choice % 200);
  brine_flat flat{};
  if (!call(brine_flatten, root, &options, room.data(), room.size() * 8, &flat)) return;
  check_flat({static_cast<const std::byte*>(flat.overflow.data ? flat.overflow.data : room.data()), flat.size});
  brine_buffer_free(&flat.overflow);
}

void read_c_tensor(const brine_tensor_info& info) {
  copy_of(info.name), copy_of(info.device), copy_of(info.storage_key), copy_of(info.strides, info.rank * 8);
  brine_buffer bytes{};
  if (!call(brine_tensor_bytes, info.tensor, 1, &bytes)) return;
  const std::string whole = copy_of(bytes.data, bytes.size);
  brine_buffer_free(&bytes);
  require_equal(whole, output_of(brine_tensor_stream, info.tensor, info.dtype, 1).value_or(whole), "reads agree");
  Owned<brine_tensor, brine_tensor_free> part;
  call(brine_tensor_part, info.tensor, static_cast<std::int32_t>(info.element_count % 7), &part.pointer);
}

void open_in_c(ByteSpan input) {
  const auto options = limited<brine_load_options>();
  Owned<brine_state_dict, brine_state_dict_free> tensors;
  {
    Owned<brine_source, brine_source_free> source;
    Owned<brine_checkpoint, brine_checkpoint_free> checkpoint;
    call(brine_source_from_buffer, brine_copy(input.data(), input.size()), &source.pointer);
    if (!call(brine_open_source, source.pointer, &options, nullptr, nullptr, &checkpoint.pointer)) return;
    if (!call(brine_checkpoint_state_dict, checkpoint.pointer, BRINE_LISTING_ALL, &tensors.pointer)) return;
  }
  // The tensors have outlived their checkpoint and their source.
  std::array<brine_tensor_info, 4> infos{};
  std::size_t total = 0;
  if (!call(brine_state_dict_list, tensors.pointer, 0U, infos.data(), sizeof infos[0], infos.size(), &total)) return;
  for (const brine_tensor_info& info : std::span(infos).first(std::min(total, infos.size()))) read_c_tensor(info);
  const auto saving = limited<brine_save_options>();
  if (total > 0) output_of(brine_save, tensors.pointer, BRINE_FORMAT_SAFETENSORS, &saving);
}

/// Any steps at all are either refused or give a pickle. Each byte of the input is one step.
void take_c_steps(ByteSpan input) {
  std::vector<brine_value> steps;
  std::size_t text_size = 0;
  for (const std::byte byte : input.last(std::min<std::size_t>(input.size(), input.size() % 16))) {
    const int choice = std::to_integer<int>(byte) % 8;
    brine_value& step = steps.emplace_back();
    step.kind = choice < 6 ? BRINE_STEP_STR + choice : choice == 6 ? int{BRINE_STEP_CLOSE} : BRINE_KIND_INTEGER;
    step.as.integer = std::to_integer<int>(byte) / 64;
    if (step.kind == BRINE_STEP_STR || step.kind == BRINE_STEP_BYTES) text_size += step.as.handle;
  }
  steps.emplace_back().kind = BRINE_STEP_FINISH;

  std::string pickle;
  const auto append = [](void* user, const void* data, std::size_t size, brine_error** /*error*/) {
    *static_cast<std::string*>(user) += copy_of(data, size);
    return brine_status{BRINE_OK};
  };
  Owned<brine_pickle_writer, brine_pickle_writer_free> writer;
  call(brine_pickle_writer_new, +append, &pickle, &writer.pointer);
  const brine_bytes text{input.data(), std::min(text_size, input.size())};
  if (!call(brine_pickle_writer_take, writer.pointer, steps.data(), steps.size(), text)) return;
  require(try_load(bytes_of(pickle)).has_value(), "steps that are taken give a pickle");
}

}  // namespace

void c_abi(ByteSpan input) {
  take_c_steps(input);
  const auto options = limited<brine_load_options>();
  Owned<brine_document, brine_document_free> document;
  const bool has_loaded = call(brine_load, brine_copy(input.data(), input.size()), &options, &document.pointer);
  const std::optional<Document> in_cpp = try_load(input);
  require(has_loaded == in_cpp.has_value(), "C and C++ accept the same pickles");
  if (!has_loaded || input.size() % 8 == 0 || in_cpp->bytes_read() < input.size()) open_in_c(input);
  if (!has_loaded) return;

  brine_value root{};
  call(brine_document_root, document.pointer, &root);
  const auto text = limited<brine_text_options>();
  require_equal(output_of(brine_graph_json, root, &text).value_or(""), graph_text(in_cpp->root()).value_or(""),
                "C and C++ give one graph");
  std::vector<brine_value> values{root};
  for (std::size_t next = 0; next < std::min<std::size_t>(values.size(), 24); ++next)
    read_c_value(values[next], values);
  flatten_c_value(root, input.size());
  const auto dumping = limited<brine_dump_options>();
  if (input.size() % 4 == 1) output_of(brine_dump, root, &dumping);
}

}  // namespace brine::fuzz
