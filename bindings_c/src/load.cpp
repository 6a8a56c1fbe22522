// Sources, loading and documents.

#include "buffers.hpp"
#include "hooks.hpp"
#include "objects.hpp"

#include <brine/file.hpp>

using namespace brine;
using namespace brine::c;

const char* brine_format_name(brine_format format) {
  const std::string_view name = name_of(static_cast<Format>(format));
  return format != BRINE_FORMAT_OTHER && name == name_of(Format::other) ? "unknown" : name.data();
}

brine_status brine_source_from_file(const char* path, brine_file_access access, brine_source** source,
                                    brine_error** error) {
  return give(source, error, [&] { return Source::file(path_from_c(path), access_from_c(access)); });
}

brine_status brine_source_from_buffer(brine_buffer bytes, brine_source** source, brine_error** error) {
  GivenBuffer given(bytes);
  return give(source, error, [&] { return Source(given.take()); });
}

brine_status brine_source_from_callback(uint64_t size, brine_read_at_fn read_at, void* user,
                                        void (*release)(void* user), brine_source** source, brine_error** error) {
  GivenBuffer given({nullptr, 0, user, release});  // no bytes, only an owner
  return give(source, error, [&] {
    if (read_at == nullptr) refuse_null("read_at");
    return Source(size, [read_at, user, owner = given.take()](std::uint64_t offset, std::span<std::byte> room) {
      call_back("the reader", read_at, user, offset, room.data(), room.size());
    });
  });
}

void brine_source_free(brine_source* source) { adopt(source); }

brine_status brine_detect_format(const brine_source* source, brine_format* format, brine_string* description,
                                 brine_error** error) {
  return store(format, error, [&] {
    const FileType type = detect_format(unwrap(source));
    if (description != nullptr) *description = string_to_c(type.description);
    return static_cast<brine_format>(type.format);
  });
}

brine_status brine_load(brine_buffer input, const brine_load_options* options, brine_document** document,
                        brine_error** error) {
  GivenBuffer given(input);
  return give(document, error, [&] { return load(given.take(), LoadSettings(options).options()); });
}

brine_status brine_load_all(brine_buffer input, bool shared_memo, const brine_load_options* options,
                            brine_document** document, brine_error** error) {
  GivenBuffer given(input);
  return give(document, error, [&] {
    return load_all(given.take(), shared_memo ? Memo::shared : Memo::separate, LoadSettings(options).options());
  });
}

brine_status brine_load_stream(brine_read_fn read, void* user, const brine_load_options* options,
                               brine_document** document, brine_error** error) {
  return give(document, error, [&] {
    if (read == nullptr) refuse_null("read");
    const Reader reader = [&](std::span<std::byte> room) {
      std::size_t size = 0;
      call_back("the reader", read, user, room.data(), room.size(), &size);
      if (size > room.size()) refuse("the reader claims more bytes than it had room for");
      return size;
    };
    return load(reader, LoadSettings(options).options());
  });
}

brine_status brine_load_file(const char* path, const brine_load_options* options, brine_document** document,
                             brine_error** error) {
  return give(document, error, [&] { return load_file(path_from_c(path), LoadSettings(options).options()); });
}

brine_status brine_load_source(const brine_source* source, const brine_load_options* options, brine_document** document,
                               brine_error** error) {
  return give(document, error, [&] { return load_file(unwrap(source), LoadSettings(options).options()); });
}

brine_status brine_load_source_noting(const brine_source* source, const brine_load_options* options, brine_note_fn note,
                                      void* user, brine_document** document, brine_error** error) {
  return give(document, error, [&] {
    if (note == nullptr) refuse_null("note");
    LoadedFile contents = load_file_with_notes(unwrap(source), LoadSettings(options).options());
    for (const std::string& sentence : contents.notes) call_back("note", note, user, to_c(sentence));
    return std::move(contents.document);
  });
}

void brine_document_free(brine_document* document) { adopt(document); }

brine_status brine_document_root(const brine_document* document, brine_value* root, brine_error** error) {
  return store(root, error, [&] { return unwrap(document).root(); });
}

brine_status brine_document_describe(const brine_document* document, brine_document_info* info, size_t info_size,
                                     brine_error** error) {
  return guard(error, [&] {
    store_info(brine_document_info{unwrap(document).bytes_read(), unwrap(document).protocol()}, info, info_size);
  });
}

brine_status brine_document_calls(const brine_document* document, size_t first, brine_value* calls, size_t capacity,
                                  size_t* total, brine_error** error) {
  return guard(error, [&] { Page{first, calls, capacity, total}.fill(unwrap(document).calls()); });
}

brine_status brine_document_globals(const brine_document* document, size_t first, brine_value* globals, size_t capacity,
                                    size_t* total, brine_error** error) {
  return guard(error, [&] { Page{first, globals, capacity, total}.fill(unwrap(document).globals()); });
}

brine_status brine_disassemble(const brine_source* source, const brine_limits* limits, brine_instruction_fn visit,
                               void* user, brine_error** error) {
  return guard(error, [&] {
    if (visit == nullptr) refuse_null("visit");
    const auto pass_on = [&](const Instruction& found) {
      const brine_instruction instruction{found.offset, string_to_c(found.opcode), found.open_marks,
                                          found.argument.has_value(), to_c(found.argument.value_or(Value()))};
      call_back("the visitor", visit, user, &instruction);
    };
    const Limits fixed = from_c(limits).for_input(unwrap(source).size());
    disassemble(pytorch::read_pickle(unwrap(source), fixed).bytes(), pass_on, fixed);
  });
}
