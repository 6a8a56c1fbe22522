#include "decode/unpickler.hpp"

#include "decode/python2_names.hpp"

#include <brine/detail/compiler.hpp>
#include <brine/internal/describe.hpp>
#include <brine/internal/utf8.hpp>

namespace brine::detail {

Cell Unpickler::run() {
  stack_.clear();
  fetched_.truncate(0);
  start_ = input_.offset();
  has_python2_names_ = true;
  const Cell result = located([this] { return location(); }, [this] { return run_opcodes(); });
  discard(stack_.all(), true);
  input_.close_frame();
  return result;
}

Location Unpickler::location() const {
  const auto [op, offset] = input_.step();
  return {.offset = offset, .opcode = std::string(info_of(op).name)};
}

#if defined(BRINE_HAS_LABEL_ADDRESSES)
namespace {

/// `labels` are in the order of BRINE_OPCODES, and the last is for every other byte.
std::array<void*, 256> by_opcode(std::span<void* const> labels) {
  std::array<void*, 256> table{};
  table.fill(labels.back());
  auto label = labels.begin();
#define BRINE_PLACE(op, name, code, operand) table[code] = *label++;
  BRINE_OPCODES(BRINE_PLACE)
#undef BRINE_PLACE
  return table;
}

}  // namespace

// Each opcode jumps to the next by itself. The processor then learns what follows each, which makes records load half
// again as fast as with the one jump of a switch.
#define BRINE_HANDLER(op, name, code, operand) BRINE_LABEL_ADDRESS(on_##op),
#define BRINE_NEXT                                       \
  next = handlers[static_cast<uint8_t>(input.opcode())]; \
  BRINE_JUMP_TO(next)
#else
#define BRINE_HANDLER(op, name, code, operand) \
  case Op::op: goto on_##op;
#define BRINE_NEXT goto next
#endif

BRINE_BEGIN_LABEL_ADDRESSES
Cell Unpickler::run_opcodes() {
  using std::int32_t, std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t;
#if defined(BRINE_HAS_LABEL_ADDRESSES)
  static void* const labels[] = {BRINE_OPCODES(BRINE_HANDLER) BRINE_LABEL_ADDRESS(on_unknown)};
  static const std::array<void*, 256> handlers = by_opcode(labels);
  void* next = nullptr;
#endif
  Cursor input(input_);
  Graph& graph = graph_;
  BRINE_NEXT;

#if !defined(BRINE_HAS_LABEL_ADDRESSES)
next:
  switch (input.opcode()) {
    BRINE_OPCODES(BRINE_HANDLER)
    default: goto on_unknown;
  }
#endif

  // clang-format off
  on_none:             push(Cell::none()); BRINE_NEXT;
  on_newtrue:          push(Cell::boolean(true)); BRINE_NEXT;
  on_newfalse:         push(Cell::boolean(false)); BRINE_NEXT;
  on_int_text:         push(literals_.int_line(input)); BRINE_NEXT;
  on_binint:           push(Cell::small_int(input.number<int32_t>())); BRINE_NEXT;
  on_binint1:          push(Cell::small_int(input.number<uint8_t>())); BRINE_NEXT;
  on_binint2:          push(Cell::small_int(input.number<uint16_t>())); BRINE_NEXT;
  on_long_text:        push(literals_.long_line(input.line())); BRINE_NEXT;
  on_long1:            push(graph.integer(input.counted<uint8_t>())); BRINE_NEXT;
  on_long4:            push(literals_.long4(input)); BRINE_NEXT;
  on_float_text:       push(literals_.float_line(input.line())); BRINE_NEXT;
  on_binfloat:         push(literals_.float8(input)); BRINE_NEXT;

  on_string:           push(literals_.string_line(input.line())); BRINE_NEXT;
  on_short_binstring:  push(literals_.python2_string(input.counted<uint8_t>())); BRINE_NEXT;
  on_binstring:        push(literals_.python2_string(input.counted<uint32_t>())); BRINE_NEXT;
  on_unicode:          push(literals_.unicode_line(input)); BRINE_NEXT;
  on_short_binunicode: push_new(literals_.unicode<uint8_t>(input), input); BRINE_NEXT;
  on_binunicode:       push_new(literals_.unicode<uint32_t>(input), input); BRINE_NEXT;
  on_binunicode8:      push(literals_.unicode<uint64_t>(input)); BRINE_NEXT;
  on_short_binbytes:   push(literals_.bytes(input.counted<uint8_t>())); BRINE_NEXT;
  on_binbytes:         push(literals_.bytes(input.counted<uint32_t>())); BRINE_NEXT;
  on_binbytes8:        push(literals_.bytes(input.counted<uint64_t>())); BRINE_NEXT;
  on_bytearray8:       push(graph.bytearray(input.counted<uint64_t>())); BRINE_NEXT;
  on_next_buffer:      push(hooks_.next_buffer()); BRINE_NEXT;
  on_readonly_buffer:  push(readonly(stack_.pop())); BRINE_NEXT;

  on_empty_tuple:      push(graph.tuple({})); BRINE_NEXT;
  on_tuple1:           push_new(graph.tuple(stack_.pop(1)), input); BRINE_NEXT;
  on_tuple2:           push_new(graph.tuple(stack_.pop(2)), input); BRINE_NEXT;
  on_tuple3:           push_new(graph.tuple(stack_.pop(3)), input); BRINE_NEXT;
  on_tuple:            push_new(graph.tuple(stack_.pop_to_mark()), input); BRINE_NEXT;
  on_empty_list:       push_new(graph.list(), input); BRINE_NEXT;
  on_list:             push(graph.list(stack_.pop_to_mark())); BRINE_NEXT;
  on_empty_dict:       push_new(graph.dict(), input); BRINE_NEXT;
  on_dict:             push(dict_from(stack_.pop_pairs_to_mark())); BRINE_NEXT;
  on_empty_set:        push(graph.set(Tag::set, {})); BRINE_NEXT;
  on_frozenset:        push(graph.set(Tag::frozenset, stack_.pop_to_mark())); BRINE_NEXT;

  on_append:           fill<&Graph::append>(stack_.pop(1)); BRINE_NEXT;
  on_appends:          fill<&Graph::append>(stack_.pop_to_mark()); BRINE_NEXT;
  on_setitem:          fill<&Graph::set_items>(stack_.pop(2)); BRINE_NEXT;
  on_setitems:         fill<&Graph::set_items>(stack_.pop_pairs_to_mark()); BRINE_NEXT;
  on_additems:         fill<&Graph::add>(stack_.pop_to_mark()); BRINE_NEXT;

  on_mark:             stack_.mark(); BRINE_NEXT;
  on_pop:              discard_top(); BRINE_NEXT;
  on_pop_mark:         discard_to_mark(); BRINE_NEXT;
  on_dup:              push(stack_.top()); BRINE_NEXT;

  on_get:              get(literals_.index_line(input)); BRINE_NEXT;
  on_binget:           get(input.number<uint8_t>()); BRINE_NEXT;
  on_long_binget:      long_get(input); BRINE_NEXT;
  on_put:              put(literals_.index_line(input)); BRINE_NEXT;
  on_binput:           put(input.number<uint8_t>()); BRINE_NEXT;
  on_long_binput:      put(input.number<uint32_t>()); BRINE_NEXT;
  on_memoize:          memo_.put_next(stack_.top()); BRINE_NEXT;

  on_global:           push(global_from_lines(input)); BRINE_NEXT;
  on_stack_global:     push(global_from_stack()); BRINE_NEXT;
  on_ext1:             push(hooks_.extension(input.number<uint8_t>())); BRINE_NEXT;
  on_ext2:             push(hooks_.extension(input.number<uint16_t>())); BRINE_NEXT;
  on_ext4:             push(hooks_.extension(input.number<int32_t>())); BRINE_NEXT;
  on_persid:           push(hooks_.persistent_load(literals_.ascii_line(input.line()))); BRINE_NEXT;
  on_binpersid:        push(hooks_.persistent_load(stack_.pop())); BRINE_NEXT;

  on_reduce:           push_object(reduce(stack_.pop(2))); BRINE_NEXT;
  on_newobj:           push_object(newobj(stack_.pop(2))); BRINE_NEXT;
  on_newobj_ex:        push_object(newobj(stack_.pop(3))); BRINE_NEXT;
  on_inst:             push_object(inst(stack_.pop_to_mark(), input)); BRINE_NEXT;
  on_obj:              push_object(obj(stack_.pop_to_mark())); BRINE_NEXT;
  on_build:            build(input); BRINE_NEXT;

  on_proto:            declare_protocol(input.number<uint8_t>()); BRINE_NEXT;
  on_frame:            input.open_frame(input.number<uint64_t>()); BRINE_NEXT;
  on_stop:             input.park(); return stack_.pop();
  on_unknown:          fail_unknown(input_.step().op);
  // clang-format on
}
BRINE_END_LABEL_ADDRESSES

#undef BRINE_NEXT
#undef BRINE_HANDLER

BRINE_NEVER_INLINE void Unpickler::charge_idle_opcode() { graph_.work().spend_nodes(); }

void Unpickler::note_fetched(Cell dict) {
  while (!fetched_.empty() && fetched_.top().depth >= stack_.size()) fetched_.pop();
  fetched_.push({dict, stack_.size(), dict.node<TableNode>().size});
}

/// POP, which takes a mark if that is on top.
void Unpickler::discard_top() {
  if (stack_.has_mark_on_top()) return discard_to_mark();
  Discards::Discard top{.value = stack_.pop()};
  top.below = stack_.peek();
  top.is_before_root = stack_.is_empty();
  while (!fetched_.empty() && fetched_.top().depth >= stack_.size()) {
    const FetchedDict fetched = fetched_.pop();
    if (fetched.dict != top.value) continue;
    top.late_begin = fetched.size;
    top.late_end = fetched.dict.node<TableNode>().size;
  }
  discards_.note(top);
}

void Unpickler::discard_to_mark() {
  charge_idle_opcode();
  const Cells values = stack_.pop_to_mark();
  discard(values, stack_.is_empty());
}

void Unpickler::discard(Cells values, bool is_before_root) {
  for (const Cell value : values) discards_.note({.value = value, .is_before_root = is_before_root});
}

void Unpickler::declare_protocol(int protocol) {
  charge_idle_opcode();
  if (protocol > highest_protocol) {
    fail(ErrorCode::unsupported, "pickle protocol {} is unknown; the highest is {}", protocol, highest_protocol);
  }
  protocol_ = std::max(protocol_, protocol);
  if (input_.step().offset == start_) has_python2_names_ = protocol < 3;
}

Cell Unpickler::find_class(Cell module, Cell name) {
  if (!has_python2_names_) return hooks_.find_class(module, name);
  const GlobalName written{text_of(module), text_of(name)};
  const GlobalName meant = python3_name(written);
  if (meant == written) return hooks_.find_class(module, name);

  const Cell global = hooks_.find_class(graph_.string(Tag::str, meant.module), graph_.string(Tag::str, meant.name));
  if (is_merged(written)) global.node<GlobalNode>().python2_spelling = graph_.tuple(std::array{module, name});
  return global;
}

Cell Unpickler::global_from_text(Cell module, Cell name) {
  if (input_.step().op == Op::inst && !(is_ascii(text_of(module)) && is_ascii(text_of(name)))) {
    fail(ErrorCode::malformed, "the name of a Python 2 class must be ASCII");
  }
  return find_class(module, name);
}

Cell Unpickler::global_from_stack() {
  const Cells parts = stack_.pop(2);
  for (const Cell part : parts) {
    if (!part.is(Tag::str)) graph_.refuse("a module or name must be a str, not {}", describe(value_of(part)));
  }
  return find_class(parts[0], parts[1]);
}

Cell Unpickler::dict_from(Cells pairs) {
  const Cell dict = graph_.dict();
  if (!pairs.empty()) graph_.set_items(dict, pairs);
  return dict;
}

Cell Unpickler::readonly(Cell buffer) {
  charge_idle_opcode();
  if (buffer.is(Tag::bytes)) return buffer;
  if (!buffer.is(Tag::bytearray)) graph_.refuse("{} is not a buffer", describe(value_of(buffer)));
  const bool can_change = buffer.node<ByteArrayNode>().capacity != 0;
  return graph_.string(Tag::bytes, can_change ? graph_.arena().copy(text_of(buffer)) : text_of(buffer));
}

/// As in CPython, an old-style class is called only if there are arguments.
Cell Unpickler::instantiate(Cell type, Cells args) {
  const Cell tuple = graph_.tuple(args);
  if (!args.empty() || !type.is(Tag::global)) return graph_.call(type, tuple);
  const Cell made = graph_.create(type, tuple);
  made.node<ObjectNode>().is_old_style = true;
  return made;
}

Cell Unpickler::obj(Cells class_and_args) {
  if (class_and_args.empty()) fail(ErrorCode::malformed, "there is no class after the MARK");
  return instantiate(class_and_args.front(), class_and_args.subspan(1));
}

ByteSpan Unpickler::read(std::uint64_t size) {
  Cursor input(input_);
  const std::string_view bytes = input.take(size);
  input.park();
  return bytes_of(bytes);
}

Value Unpickler::load() {
  check_limit(&Limits::nesting, graph_.limits(), nesting_ + 1, graph_.input_size);
  const Input::Step outer = input_.step();
  const Cell result = Unpickler(input_, graph_, hooks_, discards_, options_, nesting_ + 1).run();
  input_.set_step(outer);
  return value_of(result);
}

}  // namespace brine::detail
