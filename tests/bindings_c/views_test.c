#include "support.h"

enum { standard_count = 15 };

static void check_standard_fields(brine_python* const* views) {
  const brine_datetime moment = views[2]->as.datetime;
  CHECK(views[0]->type == BRINE_PYTHON_DATE && views[0]->as.datetime.day == 29 && views[0]->as.datetime.hour == 0);
  CHECK(equals(views[1]->text, "01:02:03.000004") && views[1]->as.datetime.fold && !views[1]->as.datetime.has_zone);
  CHECK(equals(views[2]->text, "2024-02-29T13:05:07.000250-03:00"));
  CHECK(moment.year == 2024 && moment.month == 2 && moment.hour == 13 && moment.minute == 5 && moment.second == 7);
  CHECK(moment.has_zone && moment.zone.offset == -10800000000 && equals(moment.zone.name, "X"));
  CHECK(views[3]->as.timedelta.days == -1 && views[3]->as.timedelta.microseconds == 3);
  CHECK(equals(views[4]->as.timezone.key, "Europe/Paris") && !views[4]->as.timezone.has_offset);
  CHECK(equals(views[5]->text, "-1.50") && equals(views[5]->as.decimal.digits, "150"));
  CHECK(views[5]->as.decimal.exponent == -2 && views[5]->as.decimal.is_negative);
  CHECK_REPR(views[6]->as.fraction.denominator, "1180591620717411303424");
  CHECK(views[7]->as.uuid[14] == 1 && views[7]->as.uuid[15] == 2);
  CHECK(equals(views[8]->as.path.text, "c:\\x") && views[8]->as.path.is_windows);
  CHECK(views[9]->as.range.stop == -3 && views[9]->as.range.step == -4);
  CHECK_REPR(views[10]->as.slice.stop, "[2]");
  CHECK(views[11]->as.collection.max_length.as.integer == 5);
  CHECK(views[12]->as.collection.factory.kind == BRINE_KIND_GLOBAL);
  CHECK(at(views[13]->as.collection.content, "a").as.integer == 2);
  CHECK(equals(views[14]->as.collection.typecode, "h"));
  CHECK_REPR(views[14]->as.collection.content, "[-1, 300]");
}

static void standard_types_are_viewed_and_made(void) {
  brine_document* document = load("c/standard.pkl", NULL);
  brine_buffer pythons_repr = read_file("c/standard.txt");
  brine_python* views[standard_count];
  brine_python wrong = {.type = BRINE_PYTHON_TIME, .as.datetime.minute = 60};
  brine_value values[standard_count], list;
  brine_builder* builder;

  OK(brine_builder_new(&builder, ERR));
  OK(brine_import(builder, document, root_of(document), &list, ERR));
  brine_document_free(document);
  OK(brine_items(list, 0, values, standard_count, NULL, ERR));
  for (size_t i = 0; i < standard_count; ++i) {
    OK(brine_as_python(values[i], NULL, &views[i], ERR));
    CHECK(views[i]->type == describe(values[i]).python_type);
    OK(brine_make_python(builder, views[i], &values[i], ERR));
  }
  check_standard_fields(views);
  for (size_t i = 0; i < standard_count; ++i) brine_python_free(views[i]);
  OK(brine_make_items(builder, BRINE_KIND_LIST, values, standard_count, &list, ERR));
  CHECK_REPR(list, pythons_repr.data);

  FAILS(brine_as_python(list, NULL, views, ERR), BRINE_WRONG_TYPE, "no standard type");
  FAILS(brine_make_python(builder, &wrong, &list, ERR), BRINE_OUT_OF_RANGE, "60 is no minute");
  brine_builder_free(builder);
  brine_buffer_free(&pythons_repr);
}

static void enum_members_are_viewed(void) {
  brine_document* document = load("examples/runs.pkl", NULL);
  brine_value type, member;
  bool is_by_name;
  OK(brine_as_enum_member(at(root_of(document), "good.config.optimizer"), &type, &member, &is_by_name, ERR));
  CHECK(type.kind == BRINE_KIND_GLOBAL && !is_by_name);
  CHECK_REPR(member, "'adam'");
  brine_document_free(document);
}

static brine_array* array_at(brine_value root, const char* path, brine_array_info* info) {
  brine_array* array;
  CHECK(describe(at(root, path)).is_array);
  OK(brine_as_array(at(root, path), NULL, &array, ERR));
  OK(brine_array_describe(array, info, sizeof *info, ERR));
  return array;
}

static void check_element_text(brine_value root, const char* path, uint64_t index, const char* expected) {
  brine_array_info info;
  brine_array* array = array_at(root, path, &info);
  brine_buffer text;
  OK(brine_array_text(array, index, brine_to_buffer(&text), ERR));
  CHECK(strcmp(text.data, expected) == 0);
  brine_buffer_free(&text);
  FAILS(brine_array_text(array, info.element_count, brine_to_buffer(&text), ERR), BRINE_NOT_FOUND, "");
  brine_array_free(array);
}

static void numbers_are_read_from_arrays(brine_value root) {
  brine_array_info info;
  brine_array* array = array_at(root, "fortran", &info);
  double numbers[3];
  CHECK(info.dtype == BRINE_DTYPE_INT16 && equals(info.dtype_name, ">i2") && info.is_big_endian && !info.is_scalar);
  CHECK(info.rank == 2 && info.shape[1] == 3 && info.strides[1] == 4 && info.stored_bytes.size == 12);
  OK(brine_array_read_range(array, 2, BRINE_DTYPE_FLOAT64, numbers, sizeof numbers, 0, ERR));
  CHECK(numbers[0] == 2 && numbers[2] == 4);
  FAILS(brine_array_read_range(array, 4, BRINE_DTYPE_FLOAT64, numbers, sizeof numbers, 0, ERR), BRINE_INVALID_ARGUMENT,
        "");
  FAILS(brine_array_objects(array, 0, NULL, 0, NULL, ERR), BRINE_WRONG_TYPE, "no Python values");
  brine_array_free(array);

  array = array_at(root, "half", &info);
  OK(brine_array_read_range(array, 0, BRINE_DTYPE_FLOAT64, numbers, sizeof *numbers, 0, ERR));
  CHECK(info.is_scalar && info.rank == 0 && info.element_count == 1 && numbers[0] == 0.5);
  brine_array_free(array);
}

static void arrays_have_parts(brine_value root) {
  brine_array_info info;
  brine_array *array = array_at(root, "records", &info), *part, *mask;
  brine_string name;
  brine_value objects[2];
  float numbers[2];
  bool hidden[2];

  OK(brine_array_field(array, 1, &name, &part, ERR));
  CHECK(info.kind == BRINE_NUMPY_RECORD && info.field_count == 2 && equals(name, "score"));
  FAILS(brine_array_field(array, 2, NULL, &mask, ERR), BRINE_NOT_FOUND, "no field 2");
  brine_array_free(array);
  OK(brine_array_read_range(part, 0, BRINE_DTYPE_FLOAT32, numbers, sizeof numbers, 0, ERR));
  CHECK(numbers[0] == 0.5F && numbers[1] == 1.5F);
  brine_array_free(part);

  array = array_at(root, "masked", &info);
  FAILS(brine_array_read_range(array, 0, BRINE_DTYPE_FLOAT32, numbers, sizeof numbers, 0, ERR), BRINE_NO_DATA, "");
  OK(brine_array_unmask(array, &part, &mask, ERR));
  OK(brine_array_read_range(part, 0, BRINE_DTYPE_FLOAT32, numbers, sizeof numbers, 0, ERR));
  OK(brine_array_read_range(mask, 0, BRINE_DTYPE_BOOL, hidden, sizeof hidden, 0, ERR));
  CHECK(info.has_mask && numbers[1] == 2 && !hidden[0] && hidden[1]);
  brine_array_free(array);
  brine_array_free(part);
  brine_array_free(mask);

  array = array_at(root, "objects", &info);
  OK(brine_array_objects(array, 0, objects, 2, NULL, ERR));
  CHECK(info.has_objects && info.strides == NULL && objects[0].kind == BRINE_KIND_NONE);
  CHECK_REPR(objects[1], "[1]");
  brine_array_free(array);
}

static void arrays_are_made(void) {
  const int16_t columns[] = {0, 2, 1, 3};
  const int64_t shape[] = {2, 2};
  const brine_value objects[] = {brine_none(), brine_integer(1)};
  brine_builder* builder;
  brine_value made;

  OK(brine_builder_new(&builder, ERR));
  OK(brine_make_array(builder, brine_str("<i2"), shape, 2, true, brine_copy(columns, sizeof columns), &made, ERR));
  check_element_text(made, "", 1, "1");
  OK(brine_make_scalar(builder, brine_str("<i2"), (brine_bytes){columns + 3, 2}, &made, ERR));
  check_element_text(made, "", 0, "3");
  OK(brine_make_object_array(builder, shape, 1, objects, 2, &made, ERR));
  CHECK(describe(made).is_array);
  CHECK(brine_make_array(builder, brine_str("<i2"), shape, 2, false, brine_copy(columns, 2), &made, NULL) != BRINE_OK);
  brine_builder_free(builder);
}

void test_views(void) {
  brine_document* document = load("c/arrays.pkl", NULL);
  const brine_value root = root_of(document);
  standard_types_are_viewed_and_made();
  enum_members_are_viewed();
  numbers_are_read_from_arrays(root);
  arrays_have_parts(root);
  check_element_text(root, "words", 0, "\xc3\xa9");
  check_element_text(root, "days", 0, "1970-01-03");
  check_element_text(root, "padded", 0, "ab");
  arrays_are_made();
  brine_document_free(document);
}
