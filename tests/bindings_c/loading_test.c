#include "support.h"

static void buffers_are_copied_borrowed_or_taken(void) {
  char pickle[] = "\x8c\2hi.";
  int released = 0;
  brine_buffer owned = {pickle, 5, &released, count_release};
  brine_document *copied, *borrowed, *taken;
  brine_string text;

  OK(brine_load(brine_copy(pickle, 5), NULL, &copied, ERR));
  OK(brine_load(brine_borrow(pickle, 5), NULL, &borrowed, ERR));
  OK(brine_as_str(root_of(borrowed), &text, ERR));
  CHECK(text.data == pickle + 2);
  brine_document_free(borrowed);
  OK(brine_load(owned, NULL, &taken, ERR));
  CHECK(released == 0);
  brine_document_free(taken);
  CHECK(released == 1);

  owned.size = 3;
  FAILS(brine_load(owned, NULL, &taken, ERR), BRINE_TRUNCATED, "");
  CHECK(released == 2 && taken == NULL);
  FAILS(brine_load(owned, NULL, NULL, ERR), BRINE_INVALID_ARGUMENT, "'document'");
  CHECK(released == 3);

  pickle[2] = 'X';
  CHECK_REPR(root_of(copied), "'hi'");
  brine_document_free(copied);
}

static void errors_say_where(void) {
  brine_document* document;
  brine_error* error = NULL;
  CHECK(brine_load(LITERAL("Nh\5."), NULL, &document, &error) == BRINE_MALFORMED);
  CHECK(error->has_offset && error->offset == 1 && equals(error->opcode, "BINGET") && equals(error->member, ""));
  CHECK(error->message.size > 0 && strncmp(error->what, error->message.data, error->message.size) == 0);
  brine_error_free(error);
  FAILS(brine_load_file("no such file", NULL, &document, ERR), BRINE_IO, "no such file");
  FAILS(brine_load(brine_copy(NULL, 0), NULL, &document, ERR), BRINE_EMPTY, "");
}

static void streams_give_one_pickle_at_a_time(void) {
  reader from = {{"\x80\2K\1.K\2.", 8, NULL, NULL}, 0, SIZE_MAX};
  brine_document* document;
  brine_document_info info;

  OK(brine_load_stream(read_bytes, &from, NULL, &document, ERR));
  OK(brine_document_describe(document, &info, sizeof info, ERR));
  CHECK(root_of(document).as.integer == 1 && info.bytes_read == 5 && info.protocol == 2 && from.position == 5);
  brine_document_free(document);
  OK(brine_load_stream(read_bytes, &from, NULL, &document, ERR));
  CHECK(root_of(document).as.integer == 2);
  brine_document_free(document);
  FAILS(brine_load_stream(read_bytes, &from, NULL, &document, ERR), BRINE_EMPTY, "");

  OK(brine_load_all(read_file("pickles/one-pickler.pkl"), true, NULL, &document, ERR));
  CHECK(brine_is(at(root_of(document), "[0]"), at(root_of(document), "[1].again")));
  brine_document_free(document);
  OK(brine_load_all(read_file("pickles/one-pickler.pkl"), false, NULL, &document, ERR));
  CHECK(!brine_is(at(root_of(document), "[0]"), at(root_of(document), "[1].again")));
  brine_document_free(document);
}

static void a_reader_may_fail_at_any_byte(void) {
  reader from = {read_file("c/built-in.pkl"), 0, 0};
  brine_document* document;
  for (; from.failing_at < from.bytes.size; ++from.failing_at) {
    from.position = 0;
    FAILS(brine_load_stream(read_bytes, &from, NULL, &document, ERR), BRINE_IO, "the line went dead");
  }
  brine_buffer_free(&from.bytes);
}

static void options_apply_to_one_load(void) {
  const brine_bytes buffers[] = {{"open", 4}, {"shut", 4}};
  brine_limit limit = {BRINE_LIMIT_INTEGER_DIGITS, 3, 0};
  brine_load_options options = BRINE_OPTIONS(brine_load_options, .limits = {&limit, 1});
  brine_document* document;
  brine_bytes bytes;

  FAILS(brine_load(LITERAL("L100000000000000000000000L\n."), &options, &document, ERR), BRINE_OVER_LIMIT, "digits");
  limit.per_input_byte = 1;
  OK(brine_load(LITERAL("L100000000000000000000000L\n."), &options, &document, ERR));
  brine_document_free(document);
  limit = (brine_limit){BRINE_LIMIT_DECOMPRESSED, 10, 0};
  FAILS(brine_load_file("files/value.gzip", &options, &document, ERR), BRINE_OVER_LIMIT, "'decompressed'");

  options = BRINE_OPTIONS(brine_load_options, .strict = true);
  FAILS(brine_load(LITERAL("cos\nsystem\n."), &options, &document, ERR), BRINE_REFUSED, "os.system");

  options = BRINE_OPTIONS(brine_load_options, .python2_strings = BRINE_PYTHON2_LATIN1);
  OK(brine_load(LITERAL("U\1\xe9."), &options, &document, ERR));
  OK(brine_as_bytes(root_of(document), &bytes, ERR));
  CHECK_REPR(root_of(document), "'\xc3\xa9'");
  CHECK(bytes.size == 1 && describe(root_of(document)).is_python2);
  brine_document_free(document);

  for (int borrow = 0; borrow < 2; ++borrow) {
    options = BRINE_OPTIONS(brine_load_options, .buffers = buffers, .buffer_count = 2, .borrow_buffers = borrow);
    document = load("pickles/out-of-band.pkl", &options);
    CHECK_REPR(root_of(document), "[bytearray(b'open'), b'shut']");
    OK(brine_as_bytes(at(root_of(document), "[0]"), &bytes, ERR));
    CHECK((bytes.data == buffers[0].data) == borrow);
    brine_document_free(document);
  }
}

static brine_status note_instruction(void* user, const brine_instruction* instruction, brine_error** error) {
  if (equals(instruction->opcode, "NONE")) return brine_fail(error, BRINE_REFUSED, brine_str("enough"));
  if (instruction->argument.kind == BRINE_KIND_INTEGER)
    *(int64_t*)user = instruction->argument.as.integer * 10 + (int64_t)instruction->offset;
  return BRINE_OK;
}

static void sources_are_detected_loaded_and_disassembled(void) {
  brine_source* source;
  brine_document* document;
  brine_format format;
  brine_string description;
  brine_value global;
  size_t total;
  int64_t seen = 0;

  OK(brine_source_from_file("files/value.gzip", BRINE_FILE_READ, &source, ERR));
  OK(brine_detect_format(source, &format, &description, ERR));
  CHECK(format == BRINE_FORMAT_GZIP && description.size > 0);
  brine_source_free(source);

  OK(brine_source_from_buffer(LITERAL("cm\nC\n0K\7N."), &source, ERR));
  FAILS(brine_disassemble(source, NULL, note_instruction, &seen, ERR), BRINE_REFUSED, "enough");
  CHECK(seen == 76);
  OK(brine_load_source(source, NULL, &document, ERR));
  brine_source_free(source);
  OK(brine_document_globals(document, 0, &global, 1, &total, ERR));
  CHECK(total == 1 && global.kind == BRINE_KIND_GLOBAL);
  brine_document_free(document);
}

void test_loading(void) {
  buffers_are_copied_borrowed_or_taken();
  errors_say_where();
  streams_give_one_pickle_at_a_time();
  a_reader_may_fail_at_any_byte();
  options_apply_to_one_load();
  sources_are_detected_loaded_and_disassembled();
}
