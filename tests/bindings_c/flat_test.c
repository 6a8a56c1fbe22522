#include "support.h"

#include <stdlib.h>

static char room[1 << 14];
static const char* block;
static size_t block_size;

static brine_cell cell_at(uint64_t offset) {
  brine_cell cell;
  CHECK(offset % 8 == 0 && offset + sizeof cell <= block_size);
  memcpy(&cell, block + offset, sizeof cell);
  return cell;
}

static brine_cell part(brine_cell parent, uint64_t index) { return cell_at(parent.data + index * sizeof parent); }

static int64_t integer(brine_cell parent, uint64_t index) {
  const brine_cell cell = part(parent, index);
  CHECK(cell.kind == BRINE_KIND_INTEGER || cell.kind == BRINE_KIND_BOOLEAN);
  return (int64_t)cell.data;
}

static bool is_text(brine_cell cell, const char* text) {
  return cell.kind == BRINE_KIND_STR && equals((brine_string){block + cell.data, (size_t)cell.size}, text);
}

static bool has_bytes(brine_cell cell, const void* bytes, size_t size) {
  return cell.size == size && memcmp(block + cell.data, bytes, size) == 0;
}

static brine_cell entry(brine_cell dict, const char* key) {
  uint64_t index = 0;
  CHECK(dict.kind == BRINE_KIND_DICT);
  while (index < dict.size && !is_text(part(dict, index), key)) index += 2;
  CHECK(index < dict.size);
  return part(dict, index + 1);
}

static brine_cell root_in_room(brine_flat flat) {
  CHECK(flat.overflow.data == NULL && flat.overflow.release == NULL);
  block = room;
  block_size = flat.size;
  return cell_at(0);
}

// The input is gone before the block is read.
static brine_cell flatten(brine_buffer input, const brine_load_options* load, const brine_flatten_options* options) {
  brine_flat flat;
  OK(brine_load_flat(input.data, input.size, load, options, room, sizeof room, &flat, ERR));
  CHECK(flat.bytes_read == input.size);
  brine_buffer_free(&input);
  return root_in_room(flat);
}

static void built_in_kinds_keep_their_sharing(void) {
  const brine_cell root = flatten(read_file("c/built-in.pkl"), NULL, NULL);
  const brine_cell pair = entry(root, "tuple");
  CHECK(root.size == 30 && root.flags == 0 && entry(root, "none").kind == BRINE_KIND_NONE);
  CHECK(entry(root, "float").data == brine_floating(0.25).as.handle && (int64_t)entry(root, "int").data == -7);
  CHECK(entry(root, "big").kind == BRINE_KIND_BIG_INTEGER && has_bytes(entry(root, "big"), "\0\0\0\0\0\0\0\0\x80", 9));
  CHECK(part(entry(root, "complex"), 1).data == brine_floating(-2).as.handle);
  CHECK(entry(root, "bytearray").kind == BRINE_KIND_BYTEARRAY && has_bytes(entry(root, "bytearray"), "abc", 3));
  CHECK(entry(root, "frozenset").kind == BRINE_KIND_FROZENSET && is_text(part(entry(root, "frozenset"), 0), "a"));
  CHECK(part(pair, 0).flags == BRINE_CELL_SHARED && part(pair, 1).flags == BRINE_CELL_SHARED);
  CHECK(part(pair, 0).data == part(pair, 1).data && integer(part(pair, 1), 2) == 3);

  const brine_cell manual = flatten(LITERAL("(Vhi\nq\0h\0K\7l."), NULL, NULL);  // the table in docs/c.md
  CHECK(manual.data == 24 && part(manual, 0).data == 96 && part(manual, 1).data == 96 && integer(manual, 2) == 7);

  const brine_cell empties = flatten(LITERAL("(]q\0]h\0t."), NULL, NULL);
  CHECK(part(empties, 0).data == part(empties, 2).data && part(empties, 0).data != part(empties, 1).data);
}

static void objects_have_slots(void) {
  const brine_cell root = flatten(read_file("pickles/objects-p4.pkl"), NULL, NULL);
  const brine_cell point = entry(root, "point"), ordered = entry(root, "ordered"), loop = entry(root, "loop");
  const brine_cell tree = entry(root, "tree"), child = part(entry(part(tree, BRINE_SLOT_ATTRS), "children"), 1);
  CHECK(point.kind == BRINE_KIND_OBJECT && point.flags == (BRINE_CELL_CREATED | BRINE_CELL_SHARED) && point.size == 10);
  CHECK(is_text(part(part(point, BRINE_SLOT_TYPE), 1), "Point"));
  CHECK(entry(part(point, BRINE_SLOT_ATTRS), "x").data == brine_floating(1.5).as.handle);
  CHECK(part(point, BRINE_SLOT_STATE).kind == BRINE_KIND_NONE &&
        part(point, BRINE_SLOT_HANDLE).kind == BRINE_KIND_NONE);
  CHECK(part(part(entry(root, "path"), BRINE_SLOT_ITEMS), 0).data == point.data);
  CHECK(entry(part(entry(root, "table"), BRINE_SLOT_ENTRIES), "k").data == 1);
  CHECK(is_text(entry(part(entry(root, "keyworded"), BRINE_SLOT_KWARGS), "unit"), "m"));
  CHECK(integer(part(entry(root, "pair"), BRINE_SLOT_ARGS), 1) == 2);
  CHECK(part(entry(root, "slotted"), BRINE_SLOT_ATTRS).size == 4);
  CHECK(ordered.flags == BRINE_CELL_ORDERED && is_text(entry(part(ordered, ordered.size), "note"), "kept"));
  CHECK(entry(part(child, BRINE_SLOT_ATTRS), "parent").data == tree.data && (tree.flags & BRINE_CELL_SHARED));
  CHECK(part(part(loop, 0), 0).data == loop.data && (loop.flags & BRINE_CELL_SHARED));

  const brine_cell odd = flatten(LITERAL("cm\nC\n)RK\1Q\x85"
                                         "b."),
                                 NULL, NULL);
  const brine_cell persistent = part(part(odd, BRINE_SLOT_STATE), 0);
  CHECK(odd.flags == 0 && persistent.kind == BRINE_KIND_PERSISTENT && integer(persistent, BRINE_SLOT_TYPE) == 1);
}

static void standard_types_are_unpacked(void) {
  const brine_flatten_options no_views = BRINE_OPTIONS(brine_flatten_options, .no_views = true);
  const brine_cell root = flatten(read_file("c/standard.pkl"), NULL, NULL);
  const brine_cell moment = part(root, 2), zone = part(moment, 5);
  for (int32_t i = 0; i < 14; ++i) CHECK(part(root, (uint64_t)i).kind == BRINE_CELL_PYTHON + BRINE_PYTHON_DATE + i);
  CHECK(integer(part(root, 0), 2) == 29 && integer(part(root, 1), 0) == 3723000004 && integer(part(root, 1), 1));
  CHECK(integer(moment, 0) == 2024 && integer(moment, 3) == 47107000250 && integer(zone, 0) == -10800000000);
  CHECK(integer(part(root, 3), 0) == -1 && part(part(root, 4), 0).kind == BRINE_KIND_NONE);
  CHECK(is_text(part(part(root, 4), 1), "Europe/Paris") && is_text(part(part(root, 5), 0), "-1.50"));
  CHECK(integer(part(root, 6), 0) == -3 && has_bytes(part(part(root, 6), 1), "\0\0\0\0\0\0\0\0\x40", 9));
  CHECK(has_bytes(part(part(root, 7), 0), "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\1\2", 16));
  CHECK(is_text(part(part(root, 8), 0), "c:\\x") && integer(part(root, 9), 2) == -4);
  CHECK(integer(part(part(root, 10), 1), 0) == 2 && integer(part(root, 11), 1) == 5);
  CHECK(entry(part(part(root, 12), 0), "a").kind == BRINE_KIND_LIST &&
        part(part(root, 12), 1).kind == BRINE_KIND_GLOBAL);
  CHECK(entry(part(part(root, 13), 0), "a").data == 2);
  CHECK(integer(part(part(root, 14), 0), 1) == 300 && is_text(part(part(root, 14), 1), "h"));

  CHECK(part(flatten(read_file("c/standard.pkl"), NULL, &no_views), 0).kind == BRINE_KIND_OBJECT);
  CHECK(flatten(LITERAL("cdatetime\ndate\nK\1\x85R."), NULL, NULL).kind == BRINE_KIND_OBJECT);
}

static void arrays_are_unpacked(void) {
  const brine_cell root = flatten(read_file("c/arrays.pkl"), NULL, NULL);
  const brine_cell grid = entry(root, "fortran");
  CHECK(grid.kind == BRINE_CELL_NUMPY_ARRAY && is_text(part(grid, 0), ">i2") && integer(grid, 1) == BRINE_DTYPE_INT16);
  CHECK(integer(part(grid, 2), 1) == 3 && has_bytes(part(grid, 3), "\0\0\1\0\2\0\3\0\4\0\5\0", 12));
  CHECK(integer(entry(root, "words"), 1) == BRINE_DTYPE_UNKNOWN &&
        is_text(part(part(entry(root, "words"), 3), 1), "two"));
  CHECK(integer(part(part(entry(root, "objects"), 3), 1), 0) == 1);
  CHECK(has_bytes(part(entry(root, "days"), 3), "\2\0\0\0\0\0\0\0", 8));
  CHECK(entry(root, "records").kind == BRINE_KIND_OBJECT && entry(root, "masked").kind == BRINE_KIND_OBJECT);
  CHECK(entry(root, "half").kind == BRINE_CELL_NUMPY_SCALAR);
  CHECK(part(entry(root, "half"), 2).data == brine_floating(0.5).as.handle);
  CHECK(has_bytes(part(entry(root, "huge"), 2), "\xff\xff\xff\xff\xff\xff\xff\xff", 9));
  CHECK(has_bytes(part(entry(root, "padded"), 2), "ab", 2));
}

static brine_status hang_counter(void* user, brine_value id, brine_builder* builder, brine_result* result,
                                 brine_error** error) {
  (void)id, (void)builder, (void)error;
  result->native = (brine_native){user, count_release, 9};
  return BRINE_OK;
}

static void natives_and_tensors_can_be_found_again(void) {
  int destroyed = 0;
  const brine_load_options options =
      BRINE_OPTIONS(brine_load_options, .persistent_load = hang_counter, .user = &destroyed);
  brine_cell cell = flatten(LITERAL("NQ."), &options, NULL);
  brine_checkpoint* checkpoint;
  brine_checkpoint_info info;
  brine_flat flat;
  CHECK(part(cell, BRINE_SLOT_NATIVE).data == (uintptr_t)&destroyed && integer(cell, BRINE_SLOT_NATIVE_TYPE) == 9);
  CHECK(destroyed == 1);

  OK(brine_open("c/model.pt", BRINE_FILE_MAP, NULL, &checkpoint, ERR));
  OK(brine_checkpoint_describe(checkpoint, &info, sizeof info, ERR));
  OK(brine_flatten(info.root, NULL, room, sizeof room, &flat, ERR));
  cell = entry(root_in_room(flat), "steps");
  CHECK(cell.flags == BRINE_CELL_TENSOR && part(cell, BRINE_SLOT_HANDLE).data == at(info.root, "steps").as.handle);
  brine_checkpoint_free(checkpoint);
}

static void any_room_gives_the_same_block(void) {
  brine_document* document = load("pickles/objects-p2.pkl", NULL);
  brine_flat whole, flat;
  OK(brine_flatten(root_of(document), NULL, NULL, 0, &whole, ERR));
  CHECK(whole.overflow.size == whole.size);
  for (size_t capacity = whole.size % 97; capacity <= whole.size; capacity += 97) {
    char* exact = malloc(capacity + 1);
    OK(brine_flatten(root_of(document), NULL, exact + 1, capacity, &flat, ERR));
    CHECK(flat.size == whole.size && (flat.overflow.data == NULL) == (capacity == whole.size));
    CHECK(memcmp(flat.overflow.data ? flat.overflow.data : exact + 1, whole.overflow.data, whole.size) == 0);
    brine_buffer_free(&flat.overflow);
    free(exact);
  }
  brine_buffer_free(&whole.overflow);
  brine_document_free(document);
}

// `start`, then `step` so many times, then STOP.
static brine_status flatten_repeated(brine_buffer start, const char* step, size_t times, size_t* size) {
  const brine_limit limit = {BRINE_LIMIT_MEMORY, 1 << 20, 96};
  const brine_flatten_options options = BRINE_OPTIONS(brine_flatten_options, .limits = {&limit, 1});
  const size_t length = start.size + times * strlen(step) + 1;
  char* pickle = malloc(length);
  brine_flat flat;
  memcpy(pickle, start.data, start.size);
  for (size_t i = 0; i < length - start.size; ++i) pickle[start.size + i] = step[i % strlen(step)];
  pickle[length - 1] = '.';
  const brine_status status = brine_load_flat(pickle, length, NULL, &options, NULL, 0, &flat, ERR);
  *size = flat.size;
  brine_buffer_free(&flat.overflow);
  free(pickle);
  return status;
}

static void hostile_graphs_stay_in_proportion(void) {
  enum { length = 1 << 16 };
  static char many_decimals[length + 64];
  const char opening[] = "cdecimal\nDecimal\nq\1V", closing[] = "\n\x85q\2]";
  size_t size;

  OK(flatten_repeated(LITERAL("N"), "\x85", 200000, &size));
  CHECK(size == 200001 * sizeof(brine_cell));
  OK(flatten_repeated(LITERAL("N"), "2\x86", 60, &size));
  CHECK(size == 121 * sizeof(brine_cell));

  // Each of these objects has its own copy of one long text.
  memset(many_decimals, '7', sizeof many_decimals);
  memcpy(many_decimals, opening, sizeof opening - 1);
  memcpy(many_decimals + length, closing, sizeof closing - 1);
  FAILS(flatten_repeated(brine_borrow(many_decimals, length + sizeof closing - 1), "h\1h\2Ra", 5000, &size),
        BRINE_OVER_LIMIT, "'memory'");
}

void test_flat(void) {
  built_in_kinds_keep_their_sharing();
  objects_have_slots();
  standard_types_are_unpacked();
  arrays_are_unpacked();
  natives_and_tensors_can_be_found_again();
  any_room_gives_the_same_block();
  hostile_graphs_stay_in_proportion();
}
