#include "support.h"

enum { tally_type = 1, other_type };

typedef struct tally {
  int destroyed;  // first, for count_release
  int made;
  int filled;
  int failing_at;
} tally;

static brine_registry* registry_with(const char* module, const char* name, brine_reconstructor hooks) {
  brine_registry* registry;
  OK(brine_registry_new(&registry, ERR));
  OK(brine_registry_add(registry, brine_str(module), brine_str(name), &hooks, ERR));
  return registry;
}

static brine_status create_tally(void* user, brine_value object, brine_native* native, brine_error** error) {
  tally* counts = user;
  (void)object;
  *native = (brine_native){counts, count_release, tally_type};
  return ++counts->made == counts->failing_at ? brine_fail(error, BRINE_MISMATCH, brine_str("not this one")) : BRINE_OK;
}

static brine_status make_tally(void* user, brine_value value, brine_builder* builder, brine_result* result,
                               brine_error** error) {
  (void)builder;
  return create_tally(user, value, &result->native, error);
}

// Every node's parent has its native already, although they form a cycle.
static brine_status fill_tally(void* user, brine_value object, void* pointer, brine_error** error) {
  const brine_value parent = at(object, "parent");
  CHECK(pointer == user);
  ++((tally*)user)->filled;
  return parent.kind == BRINE_KIND_NONE ? BRINE_OK : brine_as_native(parent, tally_type, &pointer, error);
}

static void natives_are_destroyed_once(bool in_two_steps) {
  tally counts;
  const brine_reconstructor one_step = BRINE_OPTIONS(brine_reconstructor, .user = &counts, .make = make_tally);
  const brine_reconstructor two_steps =
      BRINE_OPTIONS(brine_reconstructor, .user = &counts, .create = create_tally, .fill = fill_tally);
  brine_registry* registry = registry_with("geo", "Node", in_two_steps ? two_steps : one_step);
  const brine_load_options options = BRINE_OPTIONS(brine_load_options, .classes = registry);
  brine_document* document;
  void* pointer;

  for (int failing_at = 1; failing_at <= 3; ++failing_at) {
    counts = (tally){.failing_at = failing_at};
    FAILS(brine_load_file("pickles/objects-p2.pkl", &options, &document, ERR), BRINE_MISMATCH, "not this one");
    CHECK(counts.destroyed == failing_at);
  }

  counts = (tally){0};
  document = load("pickles/objects-p2.pkl", &options);
  brine_registry_free(registry);
  CHECK(counts.made == 3 && counts.filled == (in_two_steps ? 3 : 0) && counts.destroyed == 0);
  OK(brine_as_native(at(root_of(document), "tree"), tally_type, &pointer, ERR));
  CHECK(pointer == &counts);
  FAILS(brine_as_native(at(root_of(document), "tree"), other_type, &pointer, ERR), BRINE_WRONG_TYPE, "another type");
  FAILS(brine_as_native(at(root_of(document), "point"), tally_type, &pointer, ERR), BRINE_WRONG_TYPE, "no native");
  brine_document_free(document);
  CHECK(counts.destroyed == 3);
}

// Gives a list of the attribute that `user` names.
static brine_status make_list(void* user, brine_value object, brine_builder* builder, brine_result* result,
                              brine_error** error) {
  brine_value part;
  brine_status status = brine_attr(object, brine_str(user), &part, error);
  if (status == BRINE_OK) status = brine_builder_spend(builder, 8, error);
  result->has_value = true;
  return status != BRINE_OK ? status : brine_make_items(builder, BRINE_KIND_LIST, &part, 1, &result->value, error);
}

static brine_status find_point(void* user, brine_string module, brine_string name, bool* is_known,
                               brine_reconstructor* reconstructor, brine_error** error) {
  (void)error;
  *is_known = equals(module, "geo") && equals(name, "Point");
  reconstructor->user = user;
  reconstructor->make = make_list;
  return equals(name, "Bad") ? 1234 : BRINE_OK;
}

static void find_class_answers_for_the_rest(void) {
  brine_load_options options = BRINE_OPTIONS(brine_load_options, .strict = true, .find_class = find_point, .user = "x");
  brine_registry* registry;
  brine_document* document;

  OK(brine_registry_new(&registry, ERR));
  OK(brine_registry_add_extension(registry, brine_str("geo"), brine_str("Point"), 300, ERR));
  options.classes = registry;
  document = load("pickles/extension.pkl", &options);
  CHECK_REPR(describe(root_of(document)).resolved, "[1.5]");
  brine_document_free(document);

  options.user = "z";
  FAILS(brine_load_file("pickles/extension.pkl", &options, &document, ERR), BRINE_NOT_FOUND, "no attribute 'z'");
  FAILS(brine_load(LITERAL("cgeo\nBad\n."), &options, &document, ERR), BRINE_HOOK_FAILED, "find_class failed");
  FAILS(brine_load(LITERAL("cgeo\nLine\n."), &options, &document, ERR), BRINE_REFUSED, "geo.Line");
  OK(brine_registry_add(registry, brine_str("geo"), brine_str("Line"), NULL, ERR));
  OK(brine_load(LITERAL("cgeo\nLine\n."), &options, &document, ERR));
  brine_document_free(document);
  brine_registry_free(registry);
}

static brine_status give_value(void* user, brine_value id, brine_builder* builder, brine_result* result,
                               brine_error** error) {
  (void)id, (void)builder, (void)error;
  result->has_value = true;
  result->value = *(const brine_value*)user;
  return BRINE_OK;
}

static void persistent_ids_take_values_or_natives(void) {
  tally counts = {0};
  brine_value answer = brine_integer(5);
  brine_load_options options = BRINE_OPTIONS(brine_load_options, .persistent_load = make_tally, .user = &counts);
  brine_document *orders = load("examples/orders.pkl", &options), *document;
  void* pointer;

  OK(brine_as_native(at(root_of(orders), "[1].by"), tally_type, &pointer, ERR));
  CHECK_REPR(describe(at(root_of(orders), "[1].by")).id, "('customer', 3)");
  options = BRINE_OPTIONS(brine_load_options, .persistent_load = give_value, .user = &answer);
  document = load("examples/orders.pkl", &options);
  CHECK(brine_is(at(root_of(document), "[0].by"), answer));
  brine_document_free(document);

  answer = root_of(orders);
  FAILS(brine_load_file("examples/orders.pkl", &options, &document, ERR), BRINE_INVALID_ARGUMENT, "another document");
  brine_document_free(orders);
  CHECK(counts.destroyed == 2);
}

static brine_status read_trailer(void* user, brine_value object, brine_builder* builder, brine_raw_input* input,
                                 brine_value* replacement, brine_error** error) {
  brine_bytes raw;
  brine_value parts[2];
  brine_status status = brine_raw_read(input, (uint64_t)describe(object).state.as.integer, &raw, error);
  (void)user;
  if (!status) status = brine_make_bytes(builder, BRINE_KIND_BYTES, brine_borrow(raw.data, raw.size), &parts[0], error);
  if (!status) status = brine_raw_load(input, &parts[1], error);
  return status ? status : brine_make_items(builder, BRINE_KIND_TUPLE, parts, 2, replacement, error);
}

static void a_hook_at_build_consumes_input(void) {
  brine_registry* registry = registry_with("m", "C", BRINE_OPTIONS(brine_reconstructor, .at_build = read_trailer));
  const brine_load_options options = BRINE_OPTIONS(brine_load_options, .classes = registry);
  brine_document* document;
  OK(brine_load(LITERAL("cm\nC\n)RK\3brawK\7.."), &options, &document, ERR));
  CHECK_REPR(root_of(document), "(b'raw', 7)");
  brine_document_free(document);
  FAILS(brine_load(LITERAL("cm\nC\n)RK\3br"), &options, &document, ERR), BRINE_TRUNCATED, "");
  FAILS(brine_registry_add(registry, brine_str("m"), brine_str("D"),
                           &BRINE_OPTIONS(brine_reconstructor, .fill = fill_tally), ERR),
        BRINE_INVALID_ARGUMENT, "create with fill");
  brine_registry_free(registry);
}

void test_hooks(void) {
  natives_are_destroyed_once(false);
  natives_are_destroyed_once(true);
  find_class_answers_for_the_rest();
  persistent_ids_take_values_or_natives();
  a_hook_at_build_consumes_input();
}
