#include <brine.h>

#include <stdio.h>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  brine_error* error = NULL;
  brine_checkpoint* checkpoint = NULL;
  brine_state_dict* tensors = NULL;
  brine_status status = brine_open(argv[1], BRINE_FILE_MAP, NULL, &checkpoint, &error);
  if (status == BRINE_OK) status = brine_checkpoint_state_dict(checkpoint, BRINE_LISTING_STATE_DICT, &tensors, &error);

  for (size_t index = 0, total = 1; status == BRINE_OK && index < total; ++index) {
    brine_tensor_info info;
    status = brine_state_dict_list(tensors, index, &info, sizeof info, 1, &total, &error);
    if (status != BRINE_OK || total == 0) break;
    printf("%.*s %.*s\n", (int)info.name.size, info.name.data, (int)info.dtype_name.size, info.dtype_name.data);
  }

  if (status != BRINE_OK) fprintf(stderr, "%s\n", error->what);
  brine_error_free(error);
  brine_state_dict_free(tensors);
  brine_checkpoint_free(checkpoint);
  return status == BRINE_OK ? 0 : 1;
}
