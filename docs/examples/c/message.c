#include <brine.h>

#include <stdio.h>
#include <stdlib.h>

int main(void) {
  const brine_limit memory = {BRINE_LIMIT_MEMORY, 1 << 20, 0};
  const brine_load_options untrusted = BRINE_OPTIONS(brine_load_options, .strict = true, .limits = {&memory, 1});
  brine_error* error = NULL;
  brine_builder* builder = NULL;
  brine_document* document = NULL;
  brine_buffer pickle, text = {0};
  brine_entry entry = {.value = brine_floating(0.25)};
  brine_value root;

  if (brine_builder_new(&builder, &error)) goto done;
  if (brine_make_str(builder, brine_str("loss"), &entry.key, &error)) goto done;
  if (brine_make_dict(builder, false, &entry, 1, &root, &error)) goto done;
  if (brine_dump(root, NULL, brine_to_buffer(&pickle), &error)) goto done;

  if (brine_load(pickle, &untrusted, &document, &error)) goto done;  // takes the buffer over
  if (brine_document_root(document, &root, &error)) goto done;
  if (brine_repr(root, NULL, brine_to_buffer(&text), &error)) goto done;
  puts(text.data);

done:
  if (error) fprintf(stderr, "%s\n", error->what);
  const int exit_code = error ? EXIT_FAILURE : EXIT_SUCCESS;
  brine_buffer_free(&text);
  brine_document_free(document);
  brine_builder_free(builder);
  brine_error_free(error);
  return exit_code;
}
