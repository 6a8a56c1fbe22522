#pragma once

// What the parts of the target `c_abi` share. In each part, `choice` picks the options.

#include <brine.h>

#include <algorithm>
#include <array>
#include <span>

#include "support/text_checks.hpp"
#include "targets/checks.hpp"

namespace brine::fuzz {

inline constexpr brine_limit c_limit_items[] = {
    {BRINE_LIMIT_MEMORY, small_limits.memory.floor, 0}, {BRINE_LIMIT_DECOMPRESSED, small_limits.decompressed.floor, 0},
    {BRINE_LIMIT_WORK, small_limits.work.floor, 0},     {BRINE_LIMIT_DENSE_SIZE, small_limits.dense_size.floor, 0},
    {BRINE_LIMIT_OUTPUT, small_limits.output.floor, 0}, {BRINE_LIMIT_NAMES, small_limits.names.floor, 0},
};
inline constexpr brine_limits c_limits{c_limit_items, std::size(c_limit_items)};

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
inline std::string copy_of(const void* data, std::size_t size) {
  return size == 0 ? std::string() : std::string(static_cast<const char*>(data), size);
}
inline std::string copy_of(brine_string text) { return copy_of(text.data, text.size); }

template <class Function, class... Arguments>
std::optional<std::string> output_of(Function function, Arguments... arguments) {
  brine_buffer buffer{};
  if (!call(function, arguments..., brine_to_buffer(&buffer))) return std::nullopt;
  std::string bytes = copy_of(buffer.data, buffer.size);
  brine_buffer_free(&buffer);
  return bytes;
}

/// The first few of what a function such as `brine_items` lists.
template <class Item, class Function, class Subject>
std::vector<Item> first_few(Function function, Subject subject) {
  std::vector<Item> items(3);
  std::size_t total = 0;
  items.resize(call(function, subject, 0U, items.data(), items.size(), &total) ? std::min(total, items.size()) : 0);
  return items;
}

inline brine_status read_note(void* /*user*/, brine_string note, brine_error** /*error*/) {
  copy_of(note);
  return BRINE_OK;
}

inline brine_status watch_progress(void* /*user*/, std::uint64_t done, std::uint64_t total, brine_error** /*error*/) {
  require(done <= total, "progress never passes its total");
  return BRINE_OK;
}

/// `user` is a string.
inline brine_status append_bytes(void* user, const void* data, std::size_t size, brine_error** /*error*/) {
  *static_cast<std::string*>(user) += copy_of(data, size);
  return BRINE_OK;
}

using CDocument = Owned<brine_document, brine_document_free>;
using CBuilder = Owned<brine_builder, brine_builder_free>;
using CSource = Owned<brine_source, brine_source_free>;
using CTensor = Owned<brine_tensor, brine_tensor_free>;
using CStateDict = Owned<brine_state_dict, brine_state_dict_free>;
using CCheckpoint = Owned<brine_checkpoint, brine_checkpoint_free>;

void load_in_c(ByteSpan input, std::size_t choice);
void read_in_c(brine_value root, std::size_t choice);
void flatten_in_c(ByteSpan input, brine_value root, std::size_t choice);
void build_in_c(const brine_document* document, brine_value root, std::size_t choice);
void take_steps_in_c(ByteSpan input);
void open_in_c(ByteSpan input, std::size_t choice);
void use_tensors_in_c(const brine_state_dict* tensors, std::size_t choice);
void report_in_c(const brine_source* source, const brine_checkpoint* checkpoint, std::size_t choice);

}  // namespace brine::fuzz
