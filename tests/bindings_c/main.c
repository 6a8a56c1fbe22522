#include "support.h"

#include <stdio.h>

// The argument is a folder that the tests may write to.
int main(int argc, char** argv) {
  CHECK(argc == 2);
  test_values();
  test_loading();
  test_hooks();
  test_views();
  test_flat();
  test_checkpoints();
  test_writing(argv[1]);
  test_readings();
  test_folders();
  test_arguments();
  printf("%lu checks passed\n", checks_made());
  return 0;
}
