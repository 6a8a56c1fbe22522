#include "support.h"

#define REFUSED(call) FAILS(call, BRINE_INVALID_ARGUMENT, "")

static void null_owners_are_refused(void) {
  const brine_string x = brine_str("x");
  brine_value value = brine_none();
  brine_document* document;
  brine_checkpoint* checkpoint;
  brine_state_dict* tensors;
  brine_tensor* tensor;
  brine_source* source;
  brine_buffer buffer;
  brine_bytes bytes;
  brine_flat flat;
  size_t size;
  int released = 0;

  REFUSED(brine_load(brine_copy(NULL, 1), NULL, &document, ERR));
  REFUSED(brine_load_file(NULL, NULL, &document, ERR));
  REFUSED(brine_load_source(NULL, NULL, &document, ERR));
  REFUSED(brine_load_stream(NULL, NULL, NULL, &document, ERR));
  REFUSED(brine_load_flat(NULL, 1, NULL, NULL, NULL, 0, &flat, ERR));
  REFUSED(brine_flatten(value, NULL, NULL, 1, &flat, ERR));
  REFUSED(brine_document_root(NULL, &value, ERR));
  REFUSED(brine_disassemble(NULL, NULL, NULL, NULL, ERR));
  REFUSED(brine_raw_read(NULL, 1, &bytes, ERR));
  REFUSED(brine_registry_add(NULL, x, x, NULL, ERR));
  REFUSED(brine_open(NULL, BRINE_FILE_MAP, NULL, &checkpoint, ERR));
  REFUSED(brine_checkpoint_verify(NULL, NULL, ERR));
  REFUSED(brine_state_dict_list(NULL, 0, NULL, 0, 0, &size, ERR));
  REFUSED(brine_state_dict_new(&x, (const brine_tensor*[]){NULL}, 1, &tensors, ERR));
  REFUSED(brine_tensor_new(LITERAL("x"), BRINE_DTYPE_UINT8, NULL, 1, &tensor, ERR));
  REFUSED(brine_tensor_bytes(NULL, 0, &buffer, ERR));
  REFUSED(brine_array_read_range(NULL, 0, BRINE_DTYPE_UINT8, NULL, 0, 0, ERR));
  REFUSED(brine_make_str(NULL, x, &value, ERR));
  REFUSED(brine_save(NULL, BRINE_FORMAT_SAFETENSORS, NULL, brine_to_buffer(&buffer), ERR));
  REFUSED(brine_convert_file("c/model.pt", NULL, NULL, NULL, 0, ERR));
  REFUSED(brine_source_from_callback(1, NULL, &released, count_release, &source, ERR));
  CHECK(!document && !checkpoint && !tensors && !tensor && !source && !buffer.data && released == 1);

  brine_error_free(NULL);
  brine_buffer_free(NULL);
  brine_python_free(NULL);
  brine_document_free(NULL);
}

static void null_results_are_refused(void) {
  const brine_value one = brine_integer(1);
  brine_document* document = load("c/built-in.pkl", NULL);
  REFUSED(brine_as_int64(one, NULL, ERR));
  REFUSED(brine_as_complex(one, NULL, NULL, ERR));
  REFUSED(brine_describe(one, NULL, sizeof(brine_value_info), ERR));
  REFUSED(brine_entries(root_of(document), 0, NULL, 1, NULL, ERR));
  REFUSED(brine_repr(one, NULL, brine_to_buffer(NULL), ERR));
  REFUSED(brine_repr(one, NULL, brine_to_file("never written"), ERR));
  REFUSED(brine_builder_new(NULL, ERR));
  REFUSED(brine_flatten(one, NULL, NULL, 0, NULL, ERR));
  CHECK(brine_get_str(root_of(document), brine_str("int"), NULL, NULL) == BRINE_INVALID_ARGUMENT);
  brine_document_free(document);
}

static void unknown_numbers_are_refused(void) {
  const brine_limit limit = {0, 1, 0};
  brine_document* document;
  brine_source* source;
  brine_tensor* tensor;
  size_t size;

  REFUSED(brine_size((brine_value){.kind = 17}, &size, ERR));
  REFUSED(brine_size((brine_value){.kind = BRINE_KIND_LIST}, &size, ERR));
  REFUSED(brine_load(LITERAL("N."), &BRINE_OPTIONS(brine_load_options, .limits = {&limit, 1}), &document, ERR));
  REFUSED(brine_load(LITERAL("N."), &BRINE_OPTIONS(brine_load_options, .python2_strings = 5), &document, ERR));
  brine_limit depth;
  REFUSED(brine_default_limit(12, &depth, ERR));
  REFUSED(brine_default_limit(BRINE_LIMIT_DEPTH, NULL, ERR));
  OK(brine_default_limit(BRINE_LIMIT_DEPTH, &depth, ERR));
  CHECK(depth.floor == 128 && depth.per_input_byte == 0);
  REFUSED(brine_source_from_file("c/model.pt", 2, &source, ERR));
  REFUSED(brine_tensor_new(LITERAL("x"), 30, NULL, 0, &tensor, ERR));
}

// Each reader of one kind meets every other kind.
static void wrong_kinds_are_refused(void) {
  brine_document* document = load("c/built-in.pkl", NULL);
  brine_entry entries[13];
  brine_string text;
  brine_bytes bytes;
  brine_tensor* tensor;
  brine_array* array;
  size_t size;

  OK(brine_entries(root_of(document), 0, entries, COUNT(entries), NULL, ERR));
  for (size_t i = 0; i < COUNT(entries); ++i) {
    const brine_value value = entries[i].value;
    CHECK(brine_as_str(value, &text, NULL) == (value.kind == BRINE_KIND_STR ? BRINE_OK : BRINE_WRONG_TYPE));
    CHECK(brine_as_big_integer(value, &bytes, NULL) ==
          (value.kind == BRINE_KIND_BIG_INTEGER ? BRINE_OK : BRINE_WRONG_TYPE));
    CHECK(brine_items(value, 0, NULL, 0, &size, NULL) ==
          (value.kind >= BRINE_KIND_TUPLE ? BRINE_OK : BRINE_WRONG_TYPE));
    FAILS(brine_as_global(value, &text, &text, ERR), BRINE_WRONG_TYPE, "");
    FAILS(brine_attrs(value, 0, NULL, 0, &size, ERR), BRINE_WRONG_TYPE, brine_kind_name(value.kind));
    FAILS(brine_object_items(value, 0, NULL, 0, &size, ERR), BRINE_WRONG_TYPE, "");
    FAILS(brine_as_tensor(value, &tensor, ERR), BRINE_WRONG_TYPE, "");
    FAILS(brine_as_array(value, NULL, &array, ERR), BRINE_WRONG_TYPE, "");
  }
  brine_document_free(document);
}

static void structs_may_come_from_a_later_header(void) {
  struct {
    brine_load_options options;
    size_t added;
  } later = {{.struct_size = sizeof later}, 0};
  struct {
    brine_document_info info;
    uint64_t added;
  } description = {{0, 0}, 5};
  brine_document* document;

  OK(brine_load(LITERAL("N."), &later.options, &document, ERR));
  OK(brine_document_describe(document, (brine_document_info*)&description, sizeof description, ERR));
  CHECK(description.info.bytes_read == 2 && description.added == 0);
  REFUSED(brine_document_describe(document, &description.info, 4, ERR));
  brine_document_free(document);

  later.added = 1;
  FAILS(brine_load(LITERAL("N."), &later.options, &document, ERR), BRINE_UNSUPPORTED, "does not have");
  later.options.struct_size = 0;
  REFUSED(brine_load(LITERAL("N."), &later.options, &document, ERR));
  later.options.struct_size = 8;
  REFUSED(brine_load(LITERAL("N."), &later.options, &document, ERR));
}

static void numbers_have_names(void) {
  CHECK(strchr(brine_version(), '.') != NULL);
  CHECK(strcmp(brine_status_name(BRINE_OVER_LIMIT), "over_limit") == 0);
  CHECK(strcmp(brine_status_name(BRINE_OUT_OF_MEMORY), "out_of_memory") == 0);
  CHECK(strcmp(brine_kind_name(BRINE_KIND_FROZENSET), "frozenset") == 0);
  CHECK(strcmp(brine_format_name(BRINE_FORMAT_DISTRIBUTED), "distributed") == 0);
  CHECK(strcmp(brine_format_name(BRINE_FORMAT_TAR), "tar") == 0);
  CHECK(brine_find_dtype(brine_str("half")) == BRINE_DTYPE_FLOAT16 &&
        brine_find_dtype(brine_str(NULL)) == BRINE_DTYPE_UNKNOWN);
  CHECK(brine_find_dtype(brine_str("bcomplex32")) == BRINE_DTYPE_BCOMPLEX32);
  CHECK(brine_item_size(BRINE_DTYPE_COMPLEX128) == 16 && brine_item_size(BRINE_DTYPE_UNKNOWN) == 0);

  const char* (*const namers[])(int32_t) = {brine_status_name, brine_kind_name, brine_format_name, brine_dtype_name,
                                            brine_layout_name};
  for (size_t i = 0; i < COUNT(namers); ++i) {
    CHECK(strcmp(namers[i](-2), "unknown") == 0 && strcmp(namers[i](1000), "unknown") == 0);
  }
}

void test_arguments(void) {
  null_owners_are_refused();
  null_results_are_refused();
  unknown_numbers_are_refused();
  wrong_kinds_are_refused();
  structs_may_come_from_a_later_header();
  numbers_have_names();
}
