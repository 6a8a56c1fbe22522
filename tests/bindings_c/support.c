#include "support.h"

#include <stdio.h>
#include <stdlib.h>

brine_error* last_error = NULL;
static unsigned long checks = 0;

static void stop(const char* file, int line, const char* what, const char* detail) {
  fprintf(stderr, "%s:%d: %s: %s\n", file, line, what, detail);
  exit(EXIT_FAILURE);
}

unsigned long checks_made(void) { return checks; }

void check(bool holds, const char* text, const char* file, int line) {
  ++checks;
  if (!holds) stop(file, line, "failed", text);
}

void check_status(brine_status actual, brine_status expected, const char* words, const char* file, int line) {
  const char* said = last_error ? last_error->what : "no error";
  ++checks;
  if (actual != expected || !strstr(said, words) || (last_error ? last_error->status : BRINE_OK) != actual) {
    stop(file, line, brine_status_name(actual), said);
  }
  brine_error_free(last_error);
  last_error = NULL;
}

void check_repr(brine_value value, const char* expected, const char* file, int line) {
  brine_buffer text;
  check_status(brine_repr(value, NULL, brine_to_buffer(&text), ERR), BRINE_OK, "", file, line);
  if (strcmp(text.data, expected) != 0) stop(file, line, "another repr", text.data);
  brine_buffer_free(&text);
}

bool equals(brine_string text, const char* expected) {
  return text.size == strlen(expected) && memcmp(text.data, expected, text.size) == 0;
}

brine_buffer read_file(const char* path) {
  enum { most = 1 << 16 };
  FILE* file = fopen(path, "rb");
  char* data = calloc(most, 1);
  brine_buffer bytes = {data, 0, data, free};
  if (!file || !data) stop(__FILE__, __LINE__, "cannot read", path);
  bytes.size = fread(data, 1, most, file);
  CHECK(bytes.size < most);
  fclose(file);
  return bytes;
}

brine_document* load(const char* path, const brine_load_options* options) {
  brine_document* document;
  OK(brine_load_file(path, options, &document, ERR));
  return document;
}

brine_value root_of(const brine_document* document) {
  brine_value root;
  OK(brine_document_root(document, &root, ERR));
  return root;
}

brine_value at(brine_value value, const char* path) {
  OK(brine_at_path(value, brine_str(path), &value, ERR));
  return value;
}

brine_value_info describe(brine_value value) {
  brine_value_info info;
  OK(brine_describe(value, &info, sizeof info, ERR));
  return info;
}

void count_release(void* counter) { ++*(int*)counter; }

brine_status read_bytes_at(void* user, uint64_t offset, void* data, size_t size, brine_error** error) {
  const reader* from = user;
  if (offset + size > from->failing_at) return brine_fail(error, BRINE_IO, brine_str("the line went dead"));
  memcpy(data, (const char*)from->bytes.data + offset, size);
  return BRINE_OK;
}

brine_status read_bytes(void* user, void* data, size_t capacity, size_t* size, brine_error** error) {
  reader* from = user;
  *size = capacity > 0 && from->position < from->bytes.size ? 1 : 0;
  from->position += *size;
  return read_bytes_at(user, from->position - *size, data, *size, error);
}
