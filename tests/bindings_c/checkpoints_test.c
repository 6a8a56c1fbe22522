#include "support.h"

#include <stdio.h>

// The state dict outlives its checkpoint.
static brine_state_dict* tensors_in(const char* path, brine_listing listing) {
  brine_checkpoint* checkpoint;
  brine_state_dict* tensors;
  OK(brine_open(path, BRINE_FILE_MAP, NULL, &checkpoint, ERR));
  OK(brine_checkpoint_state_dict(checkpoint, listing, &tensors, ERR));
  brine_checkpoint_free(checkpoint);
  return tensors;
}

static brine_tensor* tensor_in(const char* path, const char* name) {
  brine_state_dict* tensors = tensors_in(path, BRINE_LISTING_STATE_DICT);
  brine_tensor* tensor;
  OK(brine_state_dict_at(tensors, brine_str(name), &tensor, ERR));
  brine_state_dict_free(tensors);
  return tensor;
}

static brine_tensor_info describe_tensor(const brine_tensor* tensor) {
  brine_tensor_info info;
  OK(brine_tensor_describe(tensor, &info, sizeof info, ERR));
  return info;
}

// The listing has a line for each tensor, written by PyTorch.
static void check_against_pytorch(const char* path, const char* listing_path) {
  brine_state_dict* tensors = tensors_in(path, BRINE_LISTING_STATE_DICT);
  brine_buffer listing = read_file(listing_path);
  brine_tensor_info infos[32];
  char lines[4096] = "";
  size_t total, length = 0;

  OK(brine_state_dict_list(tensors, 0, infos, sizeof *infos, COUNT(infos), &total, ERR));
  for (const brine_tensor_info* info = infos; info < infos + total; ++info) {
    char checksum[9] = "-";
    uint32_t crc32;
    if (info->is_readable) {
      OK(brine_tensor_crc32(info->tensor, BRINE_ALL_CORES, &crc32, ERR));
      snprintf(checksum, sizeof checksum, "%08lx", (unsigned long)crc32);
    }
    length +=
        (size_t)snprintf(lines + length, sizeof lines - length, "%.*s %s %s %s\n", (int)info->name.size,
                         info->name.data, brine_dtype_name(info->dtype), brine_layout_name(info->layout), checksum);
  }
  CHECK(strcmp(lines, listing.data) == 0);
  brine_buffer_free(&listing);
  brine_state_dict_free(tensors);
}

static void checkpoints_are_described(void) {
  brine_checkpoint* checkpoint;
  brine_checkpoint_info info;
  brine_tensor* tensor;
  size_t count;

  OK(brine_open("c/model.pt", BRINE_FILE_READ, NULL, &checkpoint, ERR));
  OK(brine_checkpoint_describe(checkpoint, &info, sizeof info, ERR));
  CHECK(info.format == BRINE_FORMAT_PYTORCH_ZIP && brine_is(info.root, root_of(info.document)));
  CHECK(at(info.root, "epoch").as.integer == 3 && describe(at(info.root, "steps")).is_tensor);
  OK(brine_checkpoint_verify(checkpoint, &count, ERR));
  CHECK(count >= 4);
  OK(brine_checkpoint_globals(checkpoint, 0, NULL, 0, &count, ERR));
  CHECK(count == 5);  // a rebuild function, OrderedDict and three storage classes
  FAILS(brine_as_tensor(info.root, &tensor, ERR), BRINE_WRONG_TYPE, "");
  OK(brine_as_tensor(at(info.root, "steps"), &tensor, ERR));
  brine_checkpoint_free(checkpoint);
  CHECK(describe_tensor(tensor).dtype == BRINE_DTYPE_INT64 && describe_tensor(tensor).rank == 0);
  brine_tensor_free(tensor);

  OK(brine_open("containers/zip.pt.gz", BRINE_FILE_MAP, NULL, &checkpoint, ERR));
  OK(brine_checkpoint_describe(checkpoint, &info, sizeof info, ERR));
  CHECK(info.wrapper_count == 1 && info.wrappers[0] == BRINE_FORMAT_GZIP);
  brine_checkpoint_free(checkpoint);
}

static void contiguous_tensors_are_not_copied(void) {
  brine_tensor* weight = tensor_in("c/model.pt", "state_dict.module.weight");
  brine_buffer whole = read_file("c/model.pt"), bytes, file, member;
  brine_bytes view;
  uint64_t offset;

  FAILS(brine_tensor_view(weight, BRINE_DTYPE_INT32, &view, ERR), BRINE_WRONG_TYPE, "float32");
  OK(brine_tensor_view(weight, BRINE_DTYPE_FLOAT32, &view, ERR));
  OK(brine_tensor_bytes(weight, 0, &bytes, ERR));
  OK(brine_tensor_position(weight, &offset, &file, &member, ERR));
  brine_tensor_free(weight);
  CHECK(bytes.data == view.data && view.size == 24 && ((const float*)bytes.data)[5] == 5);
  CHECK(strstr(file.data, "model.pt") && strcmp(member.data, "model/data/0") == 0);
  CHECK(memcmp((const char*)whole.data + offset, bytes.data, bytes.size) == 0);
  brine_buffer_free(&whole);
  brine_buffer_free(&bytes);
  brine_buffer_free(&file);
  brine_buffer_free(&member);
}

static void any_tensor_is_read_with_conversion(void) {
  const double expected[] = {0, 3, 1, 4, 2, 5};
  brine_tensor *tensor = tensor_in("c/model.pt", "state_dict.module.turned"), *storage;
  const brine_tensor_info info = describe_tensor(tensor);
  double numbers[6];
  brine_buffer streamed;
  brine_bytes view;
  size_t size;

  CHECK(info.shape[0] == 3 && info.strides[1] == 3 && !info.is_contiguous && equals(info.device, "cpu"));
  CHECK(brine_tensor_view(tensor, BRINE_DTYPE_FLOAT32, &view, NULL) != BRINE_OK);
  OK(brine_tensor_size_bytes(tensor, BRINE_DTYPE_FLOAT64, &size, ERR));
  CHECK(size == sizeof numbers);
  OK(brine_tensor_read(tensor, BRINE_DTYPE_FLOAT64, numbers, size, 2, ERR));
  for (size_t i = 0; i < 6; ++i) CHECK(numbers[i] == expected[i]);
  CHECK(brine_tensor_read(tensor, BRINE_DTYPE_FLOAT64, numbers, size - 8, 0, NULL) != BRINE_OK);
  OK(brine_tensor_read_range(tensor, 3, BRINE_DTYPE_FLOAT64, numbers, 16, 0, ERR));
  CHECK(numbers[0] == 4 && numbers[1] == 2);
  OK(brine_tensor_stream(tensor, BRINE_DTYPE_UINT8, 0, brine_to_buffer(&streamed), ERR));
  CHECK(streamed.size == 6 && memcmp(streamed.data, "\0\3\1\4\2\5", 6) == 0);
  OK(brine_tensor_part(tensor, BRINE_PART_STORAGE, &storage, ERR));
  CHECK(describe_tensor(storage).storage_identity == info.storage_identity && describe_tensor(storage).shape[0] == 6);
  brine_tensor_free(storage);
  FAILS(brine_tensor_part(tensor, BRINE_PART_SCALES, &storage, ERR), BRINE_NOT_FOUND, "no such part");
  brine_buffer_free(&streamed);
  brine_tensor_free(tensor);

  tensor = tensor_in("c/vast.pt", "vast");
  FAILS(brine_tensor_size_bytes(tensor, BRINE_DTYPE_FLOAT32, &size, ERR), BRINE_OVER_LIMIT, "'dense_size'");
  brine_tensor_free(tensor);
  tensor = tensor_in("writing/special.pt", "meta");
  FAILS(brine_tensor_size_bytes(tensor, BRINE_DTYPE_FLOAT32, &size, ERR), BRINE_NO_DATA, "meta");
  brine_tensor_free(tensor);
}

static void check_part(const char* name, int32_t which, brine_dtype dtype, size_t rank) {
  brine_tensor *tensor = tensor_in("writing/special.pt", name), *part;
  OK(brine_tensor_part(tensor, which, &part, ERR));
  CHECK(describe_tensor(part).dtype == dtype && describe_tensor(part).rank == rank);
  CHECK(describe_tensor(tensor).quantization_axis == (describe_tensor(tensor).is_quantized ? 1 : -1));
  brine_tensor_free(part);
  brine_tensor_free(tensor);
}

static void nested_tensors_have_components(void) {
  brine_state_dict *tensors = tensors_in("tensors/nested.pt", BRINE_LISTING_STATE_DICT), *components;
  brine_checkpoint* checkpoint;
  brine_checkpoint_info opened;
  brine_tensor_info listed, first;
  brine_entry entry;
  brine_tensor* nested;

  OK(brine_open("tensors/nested.pt", BRINE_FILE_MAP, NULL, &checkpoint, ERR));
  OK(brine_checkpoint_describe(checkpoint, &opened, sizeof opened, ERR));
  OK(brine_entries(opened.root, 0, &entry, 1, NULL, ERR));
  OK(brine_as_tensor(entry.value, &nested, ERR));
  OK(brine_tensor_components(nested, &components, ERR));
  OK(brine_state_dict_list(components, 0, &first, sizeof first, 1, NULL, ERR));
  OK(brine_state_dict_list(tensors, 0, &listed, sizeof listed, 1, NULL, ERR));
  CHECK(equals(first.name, "0") && first.element_count == listed.element_count);
  brine_state_dict_free(components);
  FAILS(brine_tensor_components(listed.tensor, &components, ERR), BRINE_WRONG_TYPE, "");
  brine_tensor_free(nested);
  brine_checkpoint_free(checkpoint);
  brine_state_dict_free(tensors);
}

static void state_dicts_are_selected_and_renamed(void) {
  brine_state_dict* steps[7];
  brine_tensor_info info;
  brine_summary summary;
  size_t total;

  steps[0] = tensors_in("c/model.pt", BRINE_LISTING_STATE_DICT);
  OK(brine_state_dict_summarize(steps[0], &summary, sizeof summary, ERR));
  CHECK(summary.tensors == 3 && summary.tied == 1 && summary.parameters == 9 && summary.bytes == 36);
  OK(brine_state_dict_under(steps[0], brine_str("state_dict"), &steps[1], ERR));
  OK(brine_state_dict_strip_prefix(steps[1], brine_str("module."), &steps[2], ERR));
  OK(brine_state_dict_include(steps[2], brine_str("e"), &steps[3], ERR));
  OK(brine_state_dict_exclude(steps[3], brine_str("^t"), &steps[4], ERR));
  OK(brine_state_dict_rename(steps[4], brine_str("(w)eight"), brine_str("fc.$1"), &steps[5], ERR));
  OK(brine_state_dict_list(steps[5], 0, &info, sizeof info, 1, &total, ERR));
  CHECK(total == 1 && equals(info.name, "fc.w"));
  FAILS(brine_state_dict_rename(steps[2], brine_str(".+"), brine_str("x"), &steps[6], ERR), BRINE_MISMATCH, "");
  for (size_t i = 0; i < COUNT(steps); ++i) brine_state_dict_free(steps[i]);

  for (brine_listing listing = 0; listing <= BRINE_LISTING_ALL; ++listing) {
    steps[0] = tensors_in("writing/training.pth", listing);
    OK(brine_state_dict_summarize(steps[0], &summary, sizeof summary, ERR));
    CHECK(summary.hidden == (listing == BRINE_LISTING_ALL ? 0 : 1) && summary.tensors + summary.hidden == 9);
    brine_state_dict_free(steps[0]);
  }
}

static brine_status count_outcome(void* user, int32_t outcome, brine_string name, brine_string reason,
                                  brine_error** error) {
  (void)error;
  CHECK(name.size > 0 && (reason.size > 0) == (outcome >= BRINE_REPORT_WRONG_SHAPE));
  ++((int*)user)[outcome];
  return BRINE_OK;
}

static void tensors_load_into_the_callers_memory(void) {
  brine_state_dict* tensors = tensors_in("c/model.pt", BRINE_LISTING_STATE_DICT);
  const int64_t shape[] = {2};
  float half[2] = {0}, other[2];
  const brine_destination places[] = {
      {brine_str("state_dict.module.half"), half, sizeof half, BRINE_DTYPE_FLOAT32, 1, shape},
      {brine_str("absent"), other, sizeof other, BRINE_DTYPE_FLOAT32, 1, shape}};
  int outcomes[6] = {0};
  brine_load_into_options options =
      BRINE_OPTIONS(brine_load_into_options, .compare_only = true, .report = count_outcome, .user = outcomes);

  FAILS(brine_load_into(tensors, places, 2, NULL, ERR), BRINE_MISMATCH, "absent");
  OK(brine_load_into(tensors, places, 2, &options, ERR));
  CHECK(outcomes[BRINE_REPORT_WRONG_DTYPE] == 1 && outcomes[BRINE_REPORT_MISSING] == 1);
  CHECK(outcomes[BRINE_REPORT_UNEXPECTED] == 3 && half[1] == 0);
  options = BRINE_OPTIONS(brine_load_into_options, .partial = true, .convert = true, .report = count_outcome,
                          .user = outcomes);
  OK(brine_load_into(tensors, places, 2, &options, ERR));
  CHECK(outcomes[BRINE_REPORT_LOADED] == 1 && half[0] == 0.5F && half[1] == 2);
  brine_state_dict_free(tensors);
}

static void close_reader(void* user) { brine_buffer_free(&((reader*)user)->bytes); }

static void a_callback_serves_the_bytes(void) {
  reader from = {read_file("c/model.pt"), 0, 100};
  brine_source* source;
  brine_checkpoint* checkpoint;
  brine_checkpoint_info info;
  brine_tensor* steps;
  int64_t number;

  OK(brine_source_from_callback(from.bytes.size, read_bytes_at, &from, close_reader, &source, ERR));
  FAILS(brine_open_source(source, NULL, NULL, NULL, &checkpoint, ERR), BRINE_IO, "the line went dead");
  from.failing_at = SIZE_MAX;
  OK(brine_open_source(source, NULL, NULL, NULL, &checkpoint, ERR));
  OK(brine_checkpoint_describe(checkpoint, &info, sizeof info, ERR));
  OK(brine_as_tensor(at(info.root, "steps"), &steps, ERR));
  brine_source_free(source);
  brine_checkpoint_free(checkpoint);

  from.failing_at = 0;
  FAILS(brine_tensor_read(steps, BRINE_DTYPE_INT64, &number, sizeof number, 0, ERR), BRINE_IO, "the line went dead");
  from.failing_at = SIZE_MAX;
  OK(brine_tensor_read(steps, BRINE_DTYPE_INT64, &number, sizeof number, 0, ERR));
  CHECK(number == 7 && from.bytes.data != NULL);
  brine_tensor_free(steps);
  CHECK(from.bytes.data == NULL);
}

static brine_status open_shard(void* user, brine_string name, brine_source** source, brine_error** error) {
  char path[256];
  snprintf(path, sizeof path, "%s/%.*s", (const char*)user, (int)name.size, name.data);
  return brine_source_from_file(path, BRINE_FILE_MAP, source, error);
}

static void a_callback_opens_shards(void) {
  brine_source* index;
  brine_checkpoint* checkpoint;
  brine_checkpoint_info info;
  OK(brine_source_from_buffer(read_file("containers/shards/pytorch_model.bin.index.json"), &index, ERR));
  FAILS(brine_open_source(index, NULL, open_shard, "nowhere", &checkpoint, ERR), BRINE_IO, "nowhere");
  OK(brine_open_source(index, NULL, open_shard, "containers/shards", &checkpoint, ERR));
  OK(brine_checkpoint_describe(checkpoint, &info, sizeof info, ERR));
  CHECK(info.format == BRINE_FORMAT_SHARDS);
  brine_checkpoint_free(checkpoint);
  brine_source_free(index);
}

static void a_registry_can_know_pytorch(void) {
  const char pickle[] = "ctorch\nfloat32\n.";
  brine_registry* registry;
  brine_document* document;
  OK(brine_registry_new(&registry, ERR));
  const brine_load_options options = BRINE_OPTIONS(brine_load_options, .strict = true, .classes = registry);
  FAILS(brine_load(LITERAL(pickle), &options, &document, ERR), BRINE_REFUSED, "torch.float32");
  OK(brine_registry_add_pytorch(registry, ERR));
  OK(brine_load(LITERAL(pickle), &options, &document, ERR));
  brine_document_free(document);
  brine_registry_free(registry);
}

void test_checkpoints(void) {
  check_against_pytorch("writing/dtypes.pt", "writing/dtypes.txt");
  check_against_pytorch("writing/special.pt", "writing/special.txt");
  check_against_pytorch("writing/training.pth", "writing/training.txt");
  checkpoints_are_described();
  contiguous_tensors_are_not_copied();
  any_tensor_is_read_with_conversion();
  check_part("coo", BRINE_PART_INDICES, BRINE_DTYPE_INT64, 2);
  check_part("csr", BRINE_PART_COMPRESSED_INDICES, BRINE_DTYPE_INT64, 1);
  check_part("bsc", BRINE_PART_VALUES, BRINE_DTYPE_FLOAT32, 3);
  check_part("per_channel", BRINE_PART_INTEGERS, BRINE_DTYPE_INT8, 2);
  check_part("per_channel", BRINE_PART_SCALES, BRINE_DTYPE_FLOAT64, 1);
  check_part("per_channel", BRINE_PART_ZERO_POINTS, BRINE_DTYPE_INT64, 1);
  nested_tensors_have_components();
  state_dicts_are_selected_and_renamed();
  tensors_load_into_the_callers_memory();
  a_callback_serves_the_bytes();
  a_callback_opens_shards();
  a_registry_can_know_pytorch();
}
