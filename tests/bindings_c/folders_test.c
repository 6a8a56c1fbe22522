#include "support.h"

#include <dlpack/dlpack.h>

static brine_status open_file(void* user, brine_string name, brine_source** source, brine_error** error) {
  (void)user;
  CHECK(equals(name, "adapter_model.bin"));
  return brine_source_from_file("c/model.pt", BRINE_FILE_READ, source, error);
}

static brine_status list_files(void* user, brine_names* names, brine_error** error) {
  (void)user;
  return brine_names_add(names, brine_str("adapter_model.bin"), error);
}

static void a_tensor_goes_to_dlpack(const brine_checkpoint* checkpoint) {
  brine_state_dict* tensors;
  brine_tensor* tensor;
  DLManagedTensor* exported;
  OK(brine_checkpoint_state_dict_under(checkpoint, brine_str("state_dict"), BRINE_LISTING_STATE_DICT, &tensors, ERR));
  OK(brine_state_dict_at(tensors, brine_str("module.half"), &tensor, ERR));
  OK(brine_tensor_to_dlpack(tensor, BRINE_DTYPE_FLOAT32, false, 1, &exported, ERR));
  brine_tensor_free(tensor);
  brine_state_dict_free(tensors);

  const DLTensor* view = &exported->dl_tensor;
  CHECK(view->ndim == 1 && view->shape[0] == 2 && view->strides[0] == 1 && view->dtype.code == kDLFloat);
  CHECK(((const float*)view->data)[0] == 0.5F && ((const float*)view->data)[1] == 2.0F);
  exported->deleter(exported);
}

void test_folders(void) {
  brine_checkpoint* checkpoint;
  FAILS(brine_open_folder(NULL, list_files, NULL, brine_str(""), NULL, &checkpoint, ERR), BRINE_INVALID_ARGUMENT,
        "open");
  FAILS(brine_open_folder(open_file, NULL, NULL, brine_str(""), NULL, &checkpoint, ERR), BRINE_UNSUPPORTED, "");
  OK(brine_open_folder(open_file, list_files, NULL, brine_str(""), NULL, &checkpoint, ERR));
  a_tensor_goes_to_dlpack(checkpoint);
  brine_checkpoint_free(checkpoint);
}
