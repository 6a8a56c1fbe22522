#include "support.h"

static brine_reading reading_of(brine_value value) {
  brine_reading reading;
  OK(brine_reading_of(value, &reading, sizeof reading, ERR));
  return reading;
}

static void guesses_serve_named_types(void) {
  brine_document* document;
  brine_reading reading;
  OK(brine_load(LITERAL("cm\nRow\n)\x81I1\na(Vtag\nNdb."), NULL, &document, ERR));
  const brine_value row = root_of(document);
  CHECK(reading_of(row).is_guess && reading_of(row).is_partial);
  OK(brine_reading_as(row, BRINE_ROLE_RECORD, &reading, sizeof reading, ERR));
  CHECK_REPR(reading.content, "{'tag': None}");
  OK(brine_reading_as(row, BRINE_ROLE_TEXT, &reading, sizeof reading, ERR));
  CHECK(reading.role == BRINE_ROLE_OPAQUE);
  FAILS(brine_reading_as(row, 99, &reading, sizeof reading, ERR), BRINE_INVALID_ARGUMENT, "role");
  brine_document_free(document);
}

static brine_status inside(void* user, brine_value object, brine_builder* builder, brine_value* content,
                           brine_error** error) {
  (void)user, (void)builder;
  return brine_attr(object, brine_str("x"), content, error);
}

static void a_known_type_lives_as_long_as_its_documents(void) {
  int released = 0;
  brine_registry* classes;
  brine_document* document;
  OK(brine_registry_new(&classes, ERR));
  OK(brine_registry_add_type(classes, brine_str("m"), brine_str("Box"), inside, &released, count_release, ERR));
  const brine_load_options options = BRINE_OPTIONS(brine_load_options, .strict = true, .classes = classes);
  OK(brine_load(LITERAL("cm\nBox\n)\x81(Vx\nVjar\ndb."), &options, &document, ERR));
  brine_registry_free(classes);
  CHECK(released == 0 && reading_of(root_of(document)).role == BRINE_ROLE_TEXT);
  brine_document_free(document);
  CHECK(released == 1);
}

static void the_flat_form_holds_only_what_its_reader_knows(void) {
  static const char pickle[] = "ccollections\nUserList\n)\x81(Vdata\n]db.";
  brine_cell cells[64];
  brine_flat flat;
  brine_flatten_options options = BRINE_OPTIONS(brine_flatten_options, .views = BRINE_VIEWS_READINGS);
  OK(brine_load_flat(pickle, sizeof pickle, NULL, &options, cells, sizeof cells, &flat, ERR));
  CHECK(cells[0].flags == (BRINE_CELL_CREATED | BRINE_CELL_WHOLE));
  CHECK(cells[1 + BRINE_SLOT_SEQUENCE].kind == BRINE_KIND_LIST);

  options.struct_size = offsetof(brine_flatten_options, views);  // as the first release has it
  OK(brine_load_flat(pickle, sizeof pickle, NULL, &options, cells, sizeof cells, &flat, ERR));
  CHECK(cells[0].flags == BRINE_CELL_CREATED && cells[0].size == BRINE_SLOT_HANDLE + 1);

  options = BRINE_OPTIONS(brine_flatten_options, .views = BRINE_VIEWS_READINGS + 1);
  FAILS(brine_load_flat(pickle, sizeof pickle, NULL, &options, cells, sizeof cells, &flat, ERR), BRINE_UNSUPPORTED,
        "views");
}

static void single_limits_go_on_top_of_a_preset(void) {
  const brine_limit limits[] = {{BRINE_LIMIT_INTEGER_DIGITS, 3, 0}, {BRINE_LIMIT_PRESET, BRINE_PRESET_NONE, 0}};
  const brine_load_options options = BRINE_OPTIONS(brine_load_options, .limits = {limits, COUNT(limits)});
  brine_document* document;
  FAILS(brine_load(LITERAL("L123456789012345678901234567890\n."), &options, &document, ERR), BRINE_OVER_LIMIT, "");

  brine_limit strict, usual;
  OK(brine_preset_limit(BRINE_PRESET_STRICT, BRINE_LIMIT_WORK, &strict, ERR));
  OK(brine_default_limit(BRINE_LIMIT_WORK, &usual, ERR));
  CHECK(strict.floor < usual.floor);
  FAILS(brine_preset_limit(3, BRINE_LIMIT_WORK, &strict, ERR), BRINE_INVALID_ARGUMENT, "preset");
}

void test_readings(void) {
  guesses_serve_named_types();
  a_known_type_lives_as_long_as_its_documents();
  the_flat_form_holds_only_what_its_reader_knows();
  single_limits_go_on_top_of_a_preset();
}
