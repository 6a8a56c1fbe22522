#ifndef BRINE_TESTS_SUPPORT_H
#define BRINE_TESTS_SUPPORT_H

// What the C tests share. They run among the fixtures, and the first check that fails ends the program.

#include <brine.h>

/// For the last argument of a call inside OK or FAILS.
extern brine_error* last_error;
#define ERR (&last_error)

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define OK(call) check_status((call), BRINE_OK, "", __FILE__, __LINE__)
/// The call must give this status, and an error that agrees with it and whose text contains `words`.
#define FAILS(call, status, words) check_status((call), (status), (words), __FILE__, __LINE__)
#define CHECK_REPR(value, expected) check_repr((value), (expected), __FILE__, __LINE__)

#define COUNT(array) (sizeof(array) / sizeof *(array))
/// A string literal, with any NULs in it, as a buffer.
#define LITERAL(text) brine_borrow((text), sizeof(text) - 1)

void check(bool holds, const char* text, const char* file, int line);
void check_status(brine_status actual, brine_status expected, const char* words, const char* file, int line);
void check_repr(brine_value value, const char* expected, const char* file, int line);
unsigned long checks_made(void);

bool equals(brine_string text, const char* expected);
/// A whole file, followed by a NUL.
brine_buffer read_file(const char* path);
brine_document* load(const char* path, const brine_load_options* options);
brine_value root_of(const brine_document* document);
brine_value at(brine_value value, const char* path);
brine_value_info describe(brine_value value);

/// A `release` or `destroy` function that adds one to an int.
void count_release(void* counter);

/// Bytes for `read_bytes` and `read_bytes_at`, which fail rather than go past `failing_at`.
typedef struct reader {
  brine_buffer bytes;
  size_t position;
  size_t failing_at;
} reader;

brine_status read_bytes(void* user, void* data, size_t capacity, size_t* size, brine_error** error);
brine_status read_bytes_at(void* user, uint64_t offset, void* data, size_t size, brine_error** error);

void test_values(void);
void test_loading(void);
void test_hooks(void);
void test_views(void);
void test_flat(void);
void test_checkpoints(void);
void test_writing(const char* scratch_folder);
void test_readings(void);
void test_folders(void);
void test_arguments(void);

#endif
