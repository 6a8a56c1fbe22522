// The C interface to loading: every way in, with a hook of each kind. A native that is not freed shows as a leak.

#include "support/fixtures.hpp"
#include "targets/c_calls.hpp"

namespace brine::fuzz {
namespace {

constexpr std::uintptr_t counter_type = 1;

void free_counter(void* counter) { delete static_cast<int*>(counter); }
brine_native new_counter() { return {new int(0), free_counter, counter_type}; }

brine_status make_something(void* /*user*/, brine_value value, brine_builder* builder, brine_result* result,
                            brine_error** error) {
  if (value.kind == BRINE_KIND_INTEGER) return brine_fail(error, BRINE_HOOK_FAILED, brine_str("no numbers"));
  if (value.kind == BRINE_KIND_FLOATING) return BRINE_IO;
  brine_value first{};
  result->has_value = brine_get(value, brine_integer(0), &first, nullptr) == BRINE_OK;
  result->value = first;
  if (!result->has_value) result->native = new_counter();
  return brine_builder_spend(builder, 64, error);
}

brine_status create_counter(void* /*user*/, brine_value /*object*/, brine_native* native, brine_error** /*error*/) {
  *native = new_counter();
  return BRINE_OK;
}

brine_status fill_counter(void* /*user*/, brine_value object, void* pointer, brine_error** error) {
  void* attached = nullptr;
  const brine_status status = brine_as_native(object, counter_type, &attached, error);
  require(attached == pointer, "an object has the native that was created for it");
  ++*static_cast<int*>(pointer);
  return status;
}

brine_status read_raw(void* /*user*/, brine_value object, brine_builder* builder, brine_raw_input* input,
                      brine_value* replacement, brine_error** error) {
  if (!first_few<brine_entry>(brine_attrs, object).empty()) return brine_raw_load(input, replacement, error);
  brine_bytes bytes{};
  if (const brine_status status = brine_raw_read(input, 1, &bytes, error); status != BRINE_OK) return status;
  return brine_make_bytes(builder, BRINE_KIND_BYTES, brine_copy(bytes.data, bytes.size), replacement, error);
}

/// The length of a class's name picks its kind of hook.
brine_status find_any_class(void* /*user*/, brine_string module, brine_string name, bool* is_known,
                            brine_reconstructor* how, brine_error** /*error*/) {
  *is_known = !copy_of(module).starts_with("numpy");
  if (name.size % 4 == 0) how->make = make_something;
  if (name.size % 4 == 1) how->create = create_counter, how->fill = fill_counter;
  if (name.size % 4 == 2) how->at_build = read_raw;
  return BRINE_OK;
}

brine_status give_arguments(void* /*user*/, brine_value object, brine_builder* /*builder*/, brine_value* content,
                            brine_error** error) {
  brine_value_info info{};
  const brine_status status = brine_describe(object, &info, sizeof info, error);
  *content = info.args;
  return status;
}

void add_c_classes(brine_registry* registry) {
  brine_reconstructor how{};
  how.struct_size = sizeof how;
  how.make = make_something;
  call(brine_registry_add, registry, brine_str("m"), brine_str("Native"), &how);
  call(brine_registry_add, registry, brine_str("m"), brine_str("Cyclic"), nullptr);
  call(brine_registry_add_extension, registry, brine_str("m"), brine_str("Native"), 1);
  for (const auto& [module, name] : {std::pair("m", "Alias"), std::pair("argparse", "Namespace")}) {
    call(brine_registry_add_type, registry, brine_str(module), brine_str(name), give_arguments, new int(0),
         free_counter);
  }
}

/// `user` is a `Reader`.
brine_status read_piece(void* user, void* data, std::size_t capacity, std::size_t* size, brine_error** /*error*/) {
  *size = (*static_cast<Reader*>(user))({static_cast<std::byte*>(data), capacity});
  return BRINE_OK;
}

bool load_somehow(ByteSpan input, const brine_load_options& options, std::size_t choice, brine_document** document) {
  const brine_buffer bytes = brine_borrow(input.data(), input.size());
  CSource source;
  call(brine_source_from_buffer, bytes, &source.pointer);
  Reader reader = reader_of(input, 50);
  switch (choice % 6) {
    case 0: return call(brine_load_all, bytes, choice % 4 == 0, &options, document);
    case 1: return call(brine_load_stream, read_piece, &reader, &options, document);
    case 2: return call(brine_load_source, source.pointer, &options, document);
    case 3: return call(brine_load_source_noting, source.pointer, &options, read_note, nullptr, document);
    case 4: {
      const test::ScratchFolder folder;
      test::write_file(folder / "input", chars_of(input));
      return call(brine_load_file, (folder / "input").string().c_str(), &options, document);
    }
    default: break;
  }
  brine_format format = BRINE_FORMAT_OTHER;
  brine_string description{};
  call(brine_detect_format, source.pointer, &format, &description);
  copy_of(description), copy_of(brine_str(brine_format_name(format)));
  const auto visit = [](void* user, const brine_instruction* step, brine_error** error) {
    return read_note(user, step->opcode, error);
  };
  call(brine_disassemble, source.pointer, &c_limits, +visit, nullptr);
  return false;
}

}  // namespace

void load_in_c(ByteSpan input, std::size_t choice) {
  Owned<brine_registry, brine_registry_free> classes;
  call(brine_registry_new, &classes.pointer);
  add_c_classes(classes.pointer);
  if (choice % 5 == 0) call(brine_registry_add_pytorch, classes.pointer);

  const brine_bytes buffer{"out of band", 11};
  std::vector limits(std::begin(c_limit_items), std::end(c_limit_items));
  limits.push_back({BRINE_LIMIT_PRESET, BRINE_PRESET_STRICT, 0});
  call(brine_preset_limit, static_cast<brine_preset>(choice % 3), BRINE_LIMIT_NESTING, &limits.emplace_back());
  call(brine_default_limit, BRINE_LIMIT_RANK, &limits.emplace_back());
  const brine_load_options options{.struct_size = sizeof options,
                                   .limits = {limits.data(), limits.size()},
                                   .strict = choice % 11 == 0,
                                   .borrow_buffers = choice % 2 == 0,
                                   .python2_strings = static_cast<std::int32_t>(choice % 5),
                                   .buffers = &buffer,
                                   .buffer_count = 1,
                                   .classes = classes.pointer,
                                   .find_class = find_any_class,
                                   .persistent_load = make_something,
                                   .user = nullptr};
  CDocument document;
  if (!load_somehow(input, options, choice / 11, &document.pointer)) return;
  brine_document_info info{};
  brine_value root{};
  call(brine_document_describe, document.pointer, &info, sizeof info);
  first_few<brine_value>(brine_document_globals, document.pointer);
  first_few<brine_value>(brine_document_calls, document.pointer);
  call(brine_document_root, document.pointer, &root);
  read_in_c(root, choice);
  flatten_in_c(input, root, choice);
}

}  // namespace brine::fuzz
