#include <brine.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  brine_error* error = NULL;
  brine_checkpoint* checkpoint = NULL;
  brine_state_dict* tensors = NULL;
  brine_tensor* tensor = NULL;
  float* elements = NULL;
  size_t count = 0, size = 0;

  if (brine_open("c/model.pt", BRINE_FILE_MAP, NULL, &checkpoint, &error)) goto done;
  if (brine_checkpoint_state_dict(checkpoint, BRINE_LISTING_STATE_DICT, &tensors, &error)) goto done;
  if (brine_state_dict_list(tensors, 0, NULL, 0, 0, &count, &error)) goto done;
  for (size_t i = 0; i < count; ++i) {
    brine_tensor_info info;
    if (brine_state_dict_list(tensors, i, &info, sizeof info, 1, NULL, &error)) goto done;
    printf("%.*s %s [", (int)info.name.size, info.name.data, brine_dtype_name(info.dtype));
    for (size_t axis = 0; axis < info.rank; ++axis) printf("%s%" PRId64, axis ? ", " : "", info.shape[axis]);
    printf("]\n");
  }

  if (brine_state_dict_at(tensors, brine_str("state_dict.module.half"), &tensor, &error)) goto done;
  if (brine_tensor_size_bytes(tensor, BRINE_DTYPE_FLOAT32, &size, &error)) goto done;
  elements = malloc(size);
  if (brine_tensor_read(tensor, BRINE_DTYPE_FLOAT32, elements, size, 1, &error)) goto done;
  for (size_t i = 0; i < size / sizeof *elements; ++i) printf("%g\n", elements[i]);

done:
  if (error) fprintf(stderr, "%s\n", error->what);
  const int exit_code = error ? EXIT_FAILURE : EXIT_SUCCESS;
  free(elements);
  brine_tensor_free(tensor);
  brine_state_dict_free(tensors);
  brine_checkpoint_free(checkpoint);
  brine_error_free(error);
  return exit_code;
}
