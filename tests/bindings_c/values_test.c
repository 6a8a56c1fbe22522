#include "support.h"

static void scalars_convert_exactly(brine_value root) {
  bool truth;
  int64_t number;
  uint64_t wide;
  double real, imag;
  brine_string text;
  brine_bytes bytes;

  CHECK(brine_is(at(root, "none"), brine_none()));
  CHECK(brine_is(at(root, "yes"), brine_boolean(true)) && !brine_is(at(root, "yes"), brine_integer(1)));
  CHECK(at(root, "float").kind == BRINE_KIND_FLOATING && at(root, "float").as.floating == 0.25);
  OK(brine_as_bool(at(root, "yes"), &truth, ERR));
  OK(brine_as_int64(at(root, "int"), &number, ERR));
  OK(brine_as_uint64(at(root, "unsigned"), &wide, ERR));
  CHECK(truth && number == -7 && wide == UINT64_MAX);
  OK(brine_as_double(at(root, "int"), &real, ERR));
  CHECK(real == -7.0);
  OK(brine_as_complex(at(root, "complex"), &real, &imag, ERR));
  CHECK(real == 1.5 && imag == -2.0);
  OK(brine_as_str(at(root, "str"), &text, ERR));
  CHECK(text.size == 3 && memcmp(text.data, "\xc3\xa9", 3) == 0);
  OK(brine_as_bytes(at(root, "bytearray"), &bytes, ERR));
  CHECK(bytes.size == 3 && memcmp(bytes.data, "abc", 3) == 0);
  OK(brine_as_big_integer(at(root, "big"), &bytes, ERR));
  CHECK(bytes.size == 9 && memcmp(bytes.data, "\0\0\0\0\0\0\0\0\x80", 9) == 0);
  CHECK_REPR(at(root, "big"), "-2361183241434822606848");

  FAILS(brine_as_int64(at(root, "unsigned"), &number, ERR), BRINE_OUT_OF_RANGE, "expected an int");
  FAILS(brine_as_uint64(at(root, "int"), &wide, ERR), BRINE_OUT_OF_RANGE, "-7");
  FAILS(brine_as_str(at(root, "bytes"), &text, ERR), BRINE_WRONG_TYPE, "found bytes");
}

static void bulk_calls_give_pages(brine_value root) {
  brine_value items[3] = {{0}};
  brine_entry entries[4];
  size_t total;

  OK(brine_items(at(root, "tuple"), 0, items, 3, &total, ERR));
  CHECK(total == 2 && items[0].kind == BRINE_KIND_LIST && brine_is(items[0], items[1]) &&
        items[2].kind == BRINE_KIND_NONE);
  OK(brine_items(items[0], 1, items + 1, 1, &total, ERR));
  CHECK(total == 3 && items[1].as.integer == 2 && items[2].kind == BRINE_KIND_NONE);
  OK(brine_items(items[0], SIZE_MAX, items + 2, 1, NULL, ERR));
  CHECK(items[2].kind == BRINE_KIND_NONE);
  OK(brine_entries(root, 0, NULL, 0, &total, ERR));
  CHECK(total == 15);
  OK(brine_entries(root, 13, entries, COUNT(entries), NULL, ERR));
  CHECK_REPR(entries[0].key, "(1, 'key')");
  CHECK_REPR(entries[1].value, "'by int'");
  OK(brine_size(at(root, "set"), &total, ERR));
  CHECK(total == 1);
  FAILS(brine_entries(items[0], 0, NULL, 0, &total, ERR), BRINE_WRONG_TYPE, "expected dict");
}

static void lookups_use_pythons_equality(brine_value root) {
  brine_value found;
  brine_document* key;
  bool is_there;

  OK(brine_get(root, brine_floating(2.0), &found, ERR));
  CHECK_REPR(found, "'by int'");
  OK(brine_load(LITERAL("(I1\nVkey\nt."), NULL, &key, ERR));
  OK(brine_get(root, root_of(key), &found, NULL));
  CHECK_REPR(found, "'by tuple'");
  brine_document_free(key);
  OK(brine_get(at(root, "tuple[0]"), brine_integer(-1), &found, ERR));
  CHECK(found.as.integer == 3);
  OK(brine_contains(at(root, "set"), brine_integer(4), &is_there, ERR));
  CHECK(is_there);
  OK(brine_contains_str(at(root, "frozenset"), brine_str("a"), &is_there, ERR));
  CHECK(is_there);
  OK(brine_contains_str(root, brine_str("nope"), &is_there, ERR));
  CHECK(!is_there);

  FAILS(brine_get_str(root, brine_str("nope"), &found, ERR), BRINE_NOT_FOUND, "'nope'");
  CHECK(brine_get_str(root, brine_str("nope"), &found, NULL) == BRINE_NOT_FOUND);
  CHECK(brine_at_path(root, brine_str("tuple[5]"), &found, NULL) == BRINE_NOT_FOUND);
  FAILS(brine_attr(brine_integer(1), brine_str("x"), &found, ERR), BRINE_WRONG_TYPE, "found int");
  CHECK(brine_attr(brine_integer(1), brine_str("x"), &found, NULL) == BRINE_WRONG_TYPE);
}

static void objects_show_their_record(void) {
  brine_document* document = load("pickles/objects-p4.pkl", NULL);
  const brine_value root = root_of(document);
  const brine_value_info point = describe(at(root, "point"));
  brine_value values[2];
  brine_entry entries[2];
  brine_string module, name;
  size_t total;

  CHECK(equals(point.module, "geo") && equals(point.name, "Point") && point.is_created && point.has_state);
  CHECK(brine_is(point.callee, point.type) && brine_is(point.resolved, at(root, "point")) && !point.has_base);
  CHECK_REPR(point.state, "{'x': 1.5, 'y': -2.0}");
  CHECK_REPR(describe(at(root, "pair")).args, "(1, 2)");
  CHECK(describe(at(root, "ordered")).is_ordered && !describe(root).is_ordered);
  OK(brine_attr(at(root, "ordered"), brine_str("note"), values, NULL));
  CHECK_REPR(values[0], "'kept'");
  CHECK(brine_attr(at(root, "point"), brine_str("z"), values, NULL) == BRINE_NOT_FOUND);
  OK(brine_attrs(at(root, "slotted"), 0, entries, 2, &total, ERR));
  CHECK(total == 2 && entries[0].value.as.integer == 2 && entries[1].value.as.integer == 1);
  OK(brine_object_kwargs(at(root, "keyworded"), 0, entries, 2, &total, ERR));
  CHECK_REPR(entries[0].key, "'unit'");
  OK(brine_object_entries(at(root, "table"), 0, entries, 2, &total, ERR));
  CHECK_REPR(entries[0].key, "'k'");
  OK(brine_object_items(at(root, "path"), 0, values, 2, &total, ERR));
  CHECK(total == 2 && brine_is(values[0], at(root, "point")));
  OK(brine_as_global(at(root, "type"), &module, &name, ERR));
  CHECK(equals(module, "builtins") && equals(name, "range"));
  CHECK(brine_is(at(root, "loop[0][0]"), at(root, "loop")));
  brine_document_free(document);

  OK(brine_load(LITERAL("cm\nC\n)RK\1bK\2b."), NULL, &document, ERR));
  OK(brine_earlier_states(root_of(document), 0, values, 2, &total, ERR));
  CHECK(total == 1 && values[0].as.integer == 1 && describe(root_of(document)).state.as.integer == 2);
  brine_document_free(document);
}

static void check_text(brine_buffer* text, const char* expected) {
  CHECK(text->size == strlen(expected) && strcmp(text->data, expected) == 0);
  brine_buffer_free(text);
  CHECK(text->data == NULL && text->size == 0);
}

static void values_print(brine_value list) {
  const brine_limit tiny = {BRINE_LIMIT_OUTPUT, 4, 0};
  brine_text_options options = BRINE_OPTIONS(brine_text_options, .width = 4, .indent = 1);
  brine_buffer text;

  OK(brine_json(list, &options, brine_to_buffer(&text), ERR));
  check_text(&text, "[\n 1,\n 2,\n 3\n]");
  OK(brine_pretty(list, NULL, brine_to_buffer(&text), ERR));
  check_text(&text, "[1, 2, 3]");
  OK(brine_pretty(list, &options, brine_to_buffer(&text), ERR));
  CHECK(strchr(text.data, '\n') != NULL);
  brine_buffer_free(&text);
  OK(brine_graph_json(list, NULL, brine_to_buffer(&text), ERR));
  CHECK(strstr(text.data, "\"nodes\"") != NULL);
  brine_buffer_free(&text);
  OK(brine_printable(brine_str("a\033b"), brine_to_buffer(&text), ERR));
  check_text(&text, "a\\x1bb");
  options.limits = (brine_limits){&tiny, 1};
  FAILS(brine_repr(list, &options, brine_to_buffer(&text), ERR), BRINE_OVER_LIMIT, "'output'");
  CHECK(text.data == NULL);
}

void test_values(void) {
  brine_document* document = load("c/built-in.pkl", NULL);
  scalars_convert_exactly(root_of(document));
  bulk_calls_give_pages(root_of(document));
  lookups_use_pythons_equality(root_of(document));
  values_print(at(root_of(document), "tuple[0]"));
  brine_document_free(document);
  objects_show_their_record();
}
