#include <brine.h>

#include <stdio.h>
#include <stdlib.h>

typedef struct point {
  double x, y;
} point;
enum { point_type = 1 };

static brine_status read_number(brine_value object, const char* name, double* number, brine_error** error) {
  brine_value found;
  const brine_status status = brine_attr(object, brine_str(name), &found, error);
  return status ? status : brine_as_double(found, number, error);
}

static brine_status make_point(void* user, brine_value object, brine_builder* builder, brine_result* result,
                               brine_error** error) {
  (void)user, (void)builder;
  point* made = malloc(sizeof *made);
  if (!made) return BRINE_OUT_OF_MEMORY;
  result->native = (brine_native){made, free, point_type};  // brine frees it, even if this function fails
  const brine_status status = read_number(object, "x", &made->x, error);
  return status ? status : read_number(object, "y", &made->y, error);
}

int main(void) {
  const brine_reconstructor hook = BRINE_OPTIONS(brine_reconstructor, .make = make_point);
  brine_load_options options = {.struct_size = sizeof options};
  brine_error* error = NULL;
  brine_registry* classes = NULL;
  brine_document* document = NULL;
  brine_value root, path, items[8];
  size_t count = 0;

  if (brine_registry_new(&classes, &error)) goto done;
  if (brine_registry_add(classes, brine_str("geo"), brine_str("Point"), &hook, &error)) goto done;
  options.classes = classes;
  if (brine_load_file("pickles/objects-p4.pkl", &options, &document, &error)) goto done;
  if (brine_document_root(document, &root, &error)) goto done;
  if (brine_get_str(root, brine_str("path"), &path, &error)) goto done;
  if (brine_items(path, 0, items, 8, &count, &error)) goto done;
  for (size_t i = 0; i < count && i < 8; ++i) {
    void* found;
    if (brine_as_native(items[i], point_type, &found, &error)) goto done;
    printf("(%g, %g)\n", ((point*)found)->x, ((point*)found)->y);
  }

done:
  if (error) fprintf(stderr, "%s\n", error->what);
  const int exit_code = error ? EXIT_FAILURE : EXIT_SUCCESS;
  brine_document_free(document);
  brine_registry_free(classes);
  brine_error_free(error);
  return exit_code;
}
