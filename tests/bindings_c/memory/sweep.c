// Fails each allocation of each scenario in turn. The scenario must report it, and leave nothing behind.

#include "allocator.h"
#include "support.h"

#include <stdio.h>

/// A step of a scenario, which is skipped after a failure. Scenarios free everything in any case.
#define STEP(call) (status = status != BRINE_OK ? status : (call))

static int handed_over, released;

static brine_buffer owned_buffer(brine_buffer bytes) {
  ++handed_over;
  return (brine_buffer){bytes.data, bytes.size, &released, count_release};
}

static brine_status hang_native(void* user, brine_value value, brine_builder* builder, brine_result* result,
                                brine_error** error) {
  (void)user;
  ++handed_over;
  result->native = (brine_native){&released, count_release, 0};
  return brine_make_items(builder, BRINE_KIND_LIST, &value, 1, &value, error);
}

static brine_status load_with_hooks(const char* path) {
  brine_status status = BRINE_OK;
  brine_buffer file = read_file(path);
  brine_registry* registry = NULL;
  brine_document* document = NULL;
  STEP(brine_registry_new(&registry, ERR));
  STEP(brine_registry_add(registry, brine_str("geo"), brine_str("Node"),
                          &BRINE_OPTIONS(brine_reconstructor, .make = hang_native), ERR));
  STEP(brine_load(owned_buffer(file),
                  &BRINE_OPTIONS(brine_load_options, .classes = registry, .persistent_load = hang_native), &document,
                  ERR));
  brine_document_free(document);
  brine_registry_free(registry);
  brine_buffer_free(&file);
  return status;
}

static brine_status load_from_stream(const char* path) {
  reader from = {read_file(path), 0, SIZE_MAX};
  brine_document* document;
  const brine_status status = brine_load_stream(read_bytes, &from, NULL, &document, ERR);
  brine_document_free(document);
  brine_buffer_free(&from.bytes);
  return status;
}

static brine_status print_and_write(const char* path) {
  brine_status status = BRINE_OK;
  brine_document* document = NULL;
  brine_builder* builder = NULL;
  brine_buffer outputs[5] = {{0}};
  brine_value root = brine_none();
  STEP(brine_load_file(path, NULL, &document, ERR));
  STEP(brine_document_root(document, &root, ERR));
  STEP(brine_builder_new(&builder, ERR));
  STEP(brine_import(builder, document, root, &root, ERR));
  STEP(brine_repr(root, NULL, brine_to_buffer(&outputs[0]), ERR));
  STEP(brine_pretty(root, NULL, brine_to_buffer(&outputs[1]), ERR));
  STEP(brine_json(root, NULL, brine_to_buffer(&outputs[2]), ERR));
  STEP(brine_graph_json(root, NULL, brine_to_buffer(&outputs[3]), ERR));
  STEP(brine_dump(root, NULL, brine_to_buffer(&outputs[4]), ERR));
  for (size_t i = 0; i < COUNT(outputs); ++i) brine_buffer_free(&outputs[i]);
  brine_builder_free(builder);
  brine_document_free(document);
  return status;
}

static brine_status flatten(const char* path) {
  brine_buffer file = read_file(path);
  brine_flat flat;
  const brine_status status = brine_load_flat(file.data, file.size, NULL, NULL, NULL, 0, &flat, ERR);
  brine_buffer_free(&flat.overflow);
  brine_buffer_free(&file);
  return status;
}

static brine_status view_each_item(const char* path) {
  brine_status status = BRINE_OK;
  brine_document* document = NULL;
  brine_value root = brine_none(), items[16];
  size_t total = 0;
  STEP(brine_load_file(path, NULL, &document, ERR));
  STEP(brine_document_root(document, &root, ERR));
  STEP(brine_items(root, 0, items, COUNT(items), &total, ERR));
  for (size_t i = 0; i < total; ++i) {
    brine_python* view = NULL;
    STEP(brine_as_python(items[i], NULL, &view, ERR));
    brine_python_free(view);
  }
  brine_document_free(document);
  return status;
}

static brine_status read_and_save(const char* path) {
  brine_status status = BRINE_OK;
  brine_checkpoint* checkpoint = NULL;
  brine_state_dict *all = NULL, *some = NULL;
  brine_tensor_info info = {0};
  brine_buffer outputs[3] = {{0}};
  STEP(brine_open(path, BRINE_FILE_READ, NULL, &checkpoint, ERR));
  STEP(brine_checkpoint_verify(checkpoint, NULL, ERR));
  STEP(brine_checkpoint_state_dict(checkpoint, BRINE_LISTING_STATE_DICT, &all, ERR));
  STEP(brine_state_dict_exclude(all, brine_str("meta"), &some, ERR));
  STEP(brine_state_dict_list(some, 1, &info, sizeof info, 1, NULL, ERR));
  STEP(brine_tensor_bytes(info.tensor, 0, &outputs[0], ERR));
  STEP(brine_save(some, BRINE_FORMAT_PYTORCH_ZIP, NULL, brine_to_buffer(&outputs[1]), ERR));
  STEP(brine_save(some, BRINE_FORMAT_SAFETENSORS, NULL, brine_to_buffer(&outputs[2]), ERR));
  for (size_t i = 0; i < COUNT(outputs); ++i) brine_buffer_free(&outputs[i]);
  brine_state_dict_free(some);
  brine_state_dict_free(all);
  brine_checkpoint_free(checkpoint);
  return status;
}

static brine_status open_only(const char* path) {
  brine_checkpoint* checkpoint;
  const brine_status status = brine_open(path, BRINE_FILE_MAP, NULL, &checkpoint, ERR);
  brine_checkpoint_free(checkpoint);
  return status;
}

// Making the error needs memory too.
static brine_status fail_to_open(const char* path) {
  const brine_status status = open_only(path);
  if (status != BRINE_IO) return status;
  FAILS(status, BRINE_IO, path);
  return BRINE_OK;
}

static void sweep(brine_status (*scenario)(const char* path), const char* path) {
  OK(scenario(path));  // tables that are made at their first use stay
  const long before = live_allocations();
  long count = 0;
  printf("%s: ", path);
  fflush(stdout);
  for (bool has_failed = true; has_failed; ++count) {
    for (int for_good = 0; for_good < 2; ++for_good) {
      fail_allocation_after(count, for_good);
      const brine_status status = scenario(path);
      has_failed = has_allocation_failed();
      fail_allocation_after(-1, false);
      FAILS(status, has_failed ? BRINE_OUT_OF_MEMORY : BRINE_OK, has_failed ? "out of memory" : "");
      CHECK(live_allocations() == before && released == handed_over);
    }
  }
  printf("%ld allocations\n", count - 1);
  CHECK(count > 1);
}

int main(void) {
  sweep(load_with_hooks, "pickles/objects-p2.pkl");
  sweep(load_with_hooks, "examples/orders.pkl");
  sweep(load_from_stream, "c/built-in.pkl");
  sweep(print_and_write, "c/built-in.pkl");
  sweep(print_and_write, "c/standard.pkl");
  sweep(flatten, "pickles/objects-p4.pkl");
  sweep(flatten, "c/standard.pkl");
  sweep(flatten, "c/arrays.pkl");
  sweep(view_each_item, "c/standard.pkl");
  sweep(read_and_save, "c/model.pt");
  sweep(open_only, "files/gzip.joblib");
  sweep(open_only, "containers/legacy2.pt");
  sweep(open_only, "containers/safetensors-shards");
  sweep(fail_to_open, "no such file");
  return 0;
}
