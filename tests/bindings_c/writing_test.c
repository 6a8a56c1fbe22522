#include "support.h"

#include <stdio.h>

static brine_value str(brine_builder* builder, const char* text) {
  brine_value made;
  OK(brine_make_str(builder, brine_str(text), &made, ERR));
  return made;
}

static brine_value make_every_kind(brine_builder* builder) {
  const brine_value one = brine_integer(1);
  const brine_entry entries[] = {{str(builder, "a"), one}, {str(builder, "b"), brine_none()}};
  brine_value parts[9], type, list;

  OK(brine_make_integer(builder, (brine_bytes){"\0\0\0\0\0\0\0\0\1", 9}, &parts[0], ERR));
  OK(brine_make_complex(builder, 1, -2, &parts[1], ERR));
  OK(brine_make_bytes(builder, BRINE_KIND_BYTEARRAY, brine_copy("x", 1), &parts[2], ERR));
  OK(brine_make_items(builder, BRINE_KIND_SET, NULL, 0, &parts[3], ERR));
  OK(brine_add(builder, parts[3], &one, 1, ERR));
  OK(brine_make_items(builder, BRINE_KIND_FROZENSET, &one, 1, &parts[4], ERR));
  OK(brine_make_dict(builder, false, entries, 1, &parts[5], ERR));
  OK(brine_make_dict(builder, true, NULL, 0, &parts[6], ERR));
  OK(brine_set_items(builder, parts[6], entries, 2, ERR));
  OK(brine_erase(builder, parts[6], entries[0].key, ERR));
  FAILS(brine_erase(builder, parts[6], entries[0].key, ERR), BRINE_NOT_FOUND, "no such key");
  OK(brine_make_global(builder, brine_str("geo"), brine_str("Point"), &type, ERR));
  OK(brine_make_object(builder, type, NULL, 0, brine_none(), &parts[7], ERR));
  OK(brine_set_state(builder, parts[7], parts[5], ERR));
  OK(brine_make_call(builder, type, &one, 1, &parts[8], ERR));
  OK(brine_make_items(builder, BRINE_KIND_LIST, parts, COUNT(parts), &list, ERR));
  OK(brine_append(builder, list, &list, 1, ERR));
  return list;
}

static void built_graphs_come_back(const char* path) {
  const char* expected =
      "[18446744073709551616, (1-2j), bytearray(b'x'), {1}, frozenset({1}), {'a': 1}, OrderedDict({'b': None}), "
      "geo.Point(a=1), geo.Point(1), [...]]";
  int destroyed = 0;
  const brine_native native = {&destroyed, count_release, 0};
  brine_builder* builder;
  brine_document *built, *loaded;
  brine_buffer pickle;

  OK(brine_builder_new(&builder, ERR));
  brine_value root = make_every_kind(builder);
  OK(brine_attach(builder, at(root, "[7]"), native, ERR));
  FAILS(brine_attach(builder, root, native, ERR), BRINE_INVALID_ARGUMENT, "needs an object");
  OK(brine_builder_finish(builder, root, &built, ERR));
  FAILS(brine_append(builder, root, &root, 1, ERR), BRINE_INVALID_ARGUMENT, "finished");
  brine_builder_free(builder);
  CHECK(destroyed == 1);

  for (int32_t protocol = 0; protocol <= 5; ++protocol) {
    const brine_dump_options options = BRINE_OPTIONS(brine_dump_options, .has_protocol = true, .protocol = protocol);
    brine_document_info info;
    OK(brine_dump(root, &options, brine_to_buffer(&pickle), ERR));
    OK(brine_load(pickle, NULL, &loaded, ERR));
    OK(brine_document_describe(loaded, &info, sizeof info, ERR));
    CHECK(info.protocol == (protocol < 2 ? 0 : protocol));
    CHECK_REPR(root_of(loaded), expected);
    brine_document_free(loaded);
  }
  OK(brine_dump(root, NULL, brine_to_file(path), ERR));
  brine_document_free(built);
  CHECK(destroyed == 2);
  loaded = load(path, NULL);
  CHECK_REPR(root_of(loaded), expected);
  brine_document_free(loaded);
}

static brine_status by_id(void* user, brine_value value, brine_builder* builder, bool* is_replaced,
                          brine_value* replacement, brine_error** error) {
  (void)user;
  *is_replaced = value.kind == BRINE_KIND_OBJECT;
  return brine_make_persistent(builder, brine_integer(4), replacement, error);
}

static brine_status out_of_band(void* user, brine_value value, bool* is_in_band, brine_error** error) {
  *is_in_band = false;
  return brine_as_bytes(value, user, error);
}

static brine_status refuse_bytes(void* user, const void* data, size_t size, brine_error** error) {
  (void)user, (void)data, (void)size, (void)error;
  return BRINE_IO;
}

static void dumps_call_back(void) {
  brine_bytes carried = {NULL, 0};
  const brine_dump_options options = BRINE_OPTIONS(brine_dump_options, .has_protocol = true, .protocol = 5,
                                                   .replace = by_id, .in_band = out_of_band, .user = &carried);
  const brine_load_options with_buffer = BRINE_OPTIONS(brine_load_options, .buffers = &carried, .buffer_count = 1);
  brine_document *original, *loaded;
  brine_buffer pickle;

  OK(brine_load(LITERAL("cm\nC\n)RC\2hi\x86."), NULL, &original, ERR));
  OK(brine_dump(root_of(original), &options, brine_to_buffer(&pickle), ERR));
  OK(brine_load(pickle, &with_buffer, &loaded, ERR));
  CHECK(carried.size == 2 && describe(at(root_of(loaded), "[0]")).id.as.integer == 4);
  CHECK_REPR(at(root_of(loaded), "[1]"), "b'hi'");
  FAILS(brine_dump(root_of(loaded), NULL, brine_to_writer(refuse_bytes, NULL), ERR), BRINE_IO, "the writer failed");
  brine_document_free(loaded);
  brine_document_free(original);
}

// Frees the checkpoint.
static void check_tensor(brine_checkpoint* checkpoint, const char* name, brine_dtype dtype, float second) {
  brine_state_dict* tensors;
  brine_tensor* tensor;
  brine_tensor_info info;
  float found;
  OK(brine_checkpoint_state_dict(checkpoint, BRINE_LISTING_STATE_DICT, &tensors, ERR));
  OK(brine_state_dict_at(tensors, brine_str(name), &tensor, ERR));
  OK(brine_tensor_describe(tensor, &info, sizeof info, ERR));
  OK(brine_tensor_read_range(tensor, 1, BRINE_DTYPE_FLOAT32, &found, sizeof found, 0, ERR));
  CHECK(info.dtype == dtype && found == second);
  brine_tensor_free(tensor);
  brine_state_dict_free(tensors);
  brine_checkpoint_free(checkpoint);
}

static brine_checkpoint* open_as(const char* path, brine_format format) {
  brine_checkpoint* checkpoint;
  brine_checkpoint_info info;
  OK(brine_open(path, BRINE_FILE_READ, NULL, &checkpoint, ERR));
  OK(brine_checkpoint_describe(checkpoint, &info, sizeof info, ERR));
  CHECK(info.format == format);
  return checkpoint;
}

static brine_status cancel(void* user, uint64_t done, uint64_t total, brine_error** error) {
  (void)user;
  CHECK(done <= total);
  return brine_fail(error, BRINE_HOOK_FAILED, brine_str("cancelled"));
}

static void tensors_are_saved(const char* path) {
  const float elements[] = {1, 2, 3, 4};
  const int64_t shape[] = {2, 2}, strides[] = {1, 2};
  const brine_string names[] = {brine_str("plain"), brine_str("turned")};
  const brine_save_options halve = BRINE_OPTIONS(brine_save_options, .has_dtype = true, .dtype = BRINE_DTYPE_FLOAT16);
  const brine_save_options cancelling = BRINE_OPTIONS(brine_save_options, .progress = cancel);
  brine_tensor *plain, *turned, *copy;
  brine_state_dict* tensors;
  brine_builder* builder;
  brine_value parts[2], root;

  OK(brine_tensor_new(brine_borrow(elements, sizeof elements), BRINE_DTYPE_FLOAT32, shape, 2, &plain, ERR));
  CHECK(brine_tensor_new_view(plain, BRINE_DTYPE_FLOAT32, shape, strides, 2, 1, &turned, NULL) != BRINE_OK);
  OK(brine_tensor_new_view(plain, BRINE_DTYPE_FLOAT32, shape, strides, 2, 0, &turned, ERR));
  OK(brine_state_dict_new(names, (const brine_tensor*[]){plain, turned}, 2, &tensors, ERR));
  OK(brine_tensor_share(plain, &copy, ERR));
  brine_tensor_free(plain);
  brine_tensor_free(turned);

  OK(brine_save(tensors, BRINE_FORMAT_PYTORCH_ZIP, NULL, brine_to_file(path), ERR));
  FAILS(brine_save(tensors, BRINE_FORMAT_SAFETENSORS, &cancelling, brine_to_file(path), ERR), BRINE_HOOK_FAILED,
        "cancelled");
  check_tensor(open_as(path, BRINE_FORMAT_PYTORCH_ZIP), "turned", BRINE_DTYPE_FLOAT32, 3);
  OK(brine_save(tensors, BRINE_FORMAT_SAFETENSORS, &halve, brine_to_file(path), ERR));
  check_tensor(open_as(path, BRINE_FORMAT_SAFETENSORS), "plain", BRINE_DTYPE_FLOAT16, 2);
  FAILS(brine_save(tensors, BRINE_FORMAT_NPY, NULL, brine_to_file(path), ERR), BRINE_INVALID_ARGUMENT, "format");

  OK(brine_builder_new(&builder, ERR));
  OK(brine_make_tensor(builder, copy, &parts[0], ERR));
  OK(brine_make_state_dict(builder, tensors, &parts[1], ERR));
  brine_tensor_free(copy);
  brine_state_dict_free(tensors);
  OK(brine_make_items(builder, BRINE_KIND_LIST, parts, 2, &root, ERR));
  OK(brine_save_value(root, NULL, brine_to_file(path), ERR));
  check_tensor(open_as(path, BRINE_FORMAT_PYTORCH_ZIP), "1.turned", BRINE_DTYPE_FLOAT32, 3);
  brine_builder_free(builder);
}

static brine_status select_weights(void* user, const brine_state_dict* all, brine_state_dict** selected,
                                   brine_error** error) {
  return brine_state_dict_under(all, brine_str(user), selected, error);
}

static brine_status count_note(void* user, brine_string note, brine_error** error) {
  (void)error;
  *(size_t*)user += note.size > 0;
  return BRINE_OK;
}

static void files_are_converted(const char* path) {
  brine_convert_options options = BRINE_OPTIONS(brine_convert_options, .format = BRINE_FORMAT_SAFETENSORS,
                                                .select = select_weights, .access = BRINE_FILE_READ);
  brine_convert_report report;
  size_t notes = 0;

  options.user = "state_dict.module";
  OK(brine_convert_file("c/model.pt", path, &options, &report, sizeof report, ERR));
  CHECK(report.tensors == 3);
  options.user = "nothing";
  FAILS(brine_convert_file("c/model.pt", path, &options, NULL, 0, ERR), BRINE_NOT_FOUND, "nothing");
  check_tensor(open_as(path, BRINE_FORMAT_SAFETENSORS), "half", BRINE_DTYPE_BFLOAT16, 2);

  options =
      BRINE_OPTIONS(brine_convert_options, .format = BRINE_FORMAT_PYTORCH_ZIP, .note = count_note, .user = &notes);
  OK(brine_convert_file("writing/training.pth", path, &options, &report, sizeof report, ERR));
  CHECK(report.hidden == 1 && notes > 0);
  options.load = &BRINE_OPTIONS(brine_load_options, .strict = true);
  FAILS(brine_convert_file("writing/training.pth", path, &options, NULL, 0, ERR), BRINE_REFUSED, "");
}

typedef struct short_pickle {
  char data[256];
  size_t size;
} short_pickle;

static brine_status extend_pickle(void* user, const void* data, size_t size, brine_error** error) {
  short_pickle* pickle = user;
  if (size > sizeof pickle->data - pickle->size) return brine_fail(error, BRINE_IO, brine_str("no room"));
  memcpy(pickle->data + pickle->size, data, size);
  pickle->size += size;
  return BRINE_OK;
}

static void steps_are_written(void) {
  const brine_value steps[] = {{BRINE_STEP_DICT, {0}},  {BRINE_STEP_STR, {2}},   {BRINE_STEP_LIST, {0}},
                               brine_integer(7),        {BRINE_STEP_TUPLE, {0}}, {BRINE_STEP_BYTES, {1}},
                               brine_floating(0.5),     {BRINE_STEP_CLOSE, {0}}, {BRINE_STEP_CLOSE, {0}},
                               {BRINE_STEP_CLOSE, {0}}, {BRINE_STEP_FINISH, {0}}};
  short_pickle pickle = {{0}, 0};
  brine_pickle_writer* writer;
  brine_document* document;

  OK(brine_pickle_writer_new(extend_pickle, &pickle, &writer, ERR));
  OK(brine_pickle_writer_take(writer, steps, 4, (brine_bytes){"id", 2}, ERR));
  OK(brine_pickle_writer_take(writer, steps + 4, COUNT(steps) - 4, (brine_bytes){"x", 1}, ERR));
  brine_pickle_writer_free(writer);
  OK(brine_load(brine_borrow(pickle.data, pickle.size), NULL, &document, ERR));
  CHECK_REPR(root_of(document), "{'id': [7, (b'x', 0.5)]}");
  brine_document_free(document);

  for (size_t size = 1; size <= 3; size += 2) {
    OK(brine_pickle_writer_new(extend_pickle, &pickle, &writer, ERR));
    FAILS(brine_pickle_writer_take(writer, steps, 2, (brine_bytes){"ids", size}, ERR), BRINE_INVALID_ARGUMENT, "text");
    FAILS(brine_pickle_writer_take(writer, steps + 3, 1, (brine_bytes){NULL, 0}, ERR), BRINE_INVALID_ARGUMENT,
          "failed");
    brine_pickle_writer_free(writer);
  }
  FAILS(brine_pickle_writer_new(NULL, NULL, &writer, ERR), BRINE_INVALID_ARGUMENT, "write");
  CHECK(writer == NULL);
}

static void times_have_text(void) {
  brine_datetime time = {.year = 2020, .month = 10, .day = 25, .hour = 2, .minute = 30, .fold = true, .has_zone = true};
  brine_buffer text;
  FAILS(brine_time_text(BRINE_PYTHON_TIME, &time, 0, brine_to_buffer(&text), ERR), BRINE_WRONG_TYPE, "time zone");
  FAILS(brine_time_text(BRINE_PYTHON_UUID, &time, 0, brine_to_buffer(&text), ERR), BRINE_INVALID_ARGUMENT, "type");
  time.zone.key = brine_str("Europe/Paris");
  FAILS(brine_time_text(BRINE_PYTHON_TIME, &time, 1000, brine_to_buffer(&text), ERR), BRINE_OUT_OF_RANGE, "1000");
  OK(brine_time_text(BRINE_PYTHON_DATETIME, &time, 5, brine_to_buffer(&text), ERR));
  CHECK(strcmp(text.data, "2020-10-25T02:30:00.000000005[Europe/Paris][fold=1]") == 0);
  brine_buffer_free(&text);
}

void test_writing(const char* scratch_folder) {
  char path[4096];
  snprintf(path, sizeof path, "%s/written", scratch_folder);
  built_graphs_come_back(path);
  dumps_call_back();
  steps_are_written();
  times_have_text();
  tensors_are_saved(path);
  files_are_converted(path);
  CHECK(remove(path) == 0);
}
