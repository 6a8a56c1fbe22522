#include "decode/unpickler.hpp"

#include "decode/python2_names.hpp"

#include <brine/detail/inspect.hpp>
#include <brine/detail/utf8.hpp>

namespace brine::detail {

Cell Unpickler::run() {
  stack_.clear();
  start_ = input_.offset();
  has_python2_names_ = true;
  const Cell result = located([this] { return location(); }, [this] { return run_opcodes(); });
  input_.close_frame();
  return result;
}

Location Unpickler::location() const {
  const bool has_opcode = input_.offset() > op_offset_;
  return {.offset = op_offset_, .opcode = std::string(has_opcode ? info_of(op_).name : "")};
}

Cell Unpickler::run_opcodes() {
  using std::int32_t, std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t;
  Cursor& input = input_;
  Graph& graph = graph_;

  while (true) {
    op_offset_ = input.offset();
    op_ = input.number<Op>();
    switch (op_) {
      case Op::none: push(Cell::none()); break;
      case Op::newtrue: push(Cell::boolean(true)); break;
      case Op::newfalse: push(Cell::boolean(false)); break;
      case Op::int_text: push(literals_.int_line()); break;
      case Op::binint: push(Cell::small_int(input.number<int32_t>())); break;
      case Op::binint1: push(Cell::small_int(input.number<uint8_t>())); break;
      case Op::binint2: push(Cell::small_int(input.number<uint16_t>())); break;
      case Op::long_text: push(literals_.long_line()); break;
      case Op::long1: push(graph.integer(input.counted<uint8_t>())); break;
      case Op::long4: push(literals_.long4()); break;
      case Op::float_text: push(literals_.float_line()); break;
      case Op::binfloat: push(literals_.float8()); break;

      case Op::string: push(literals_.string_line()); break;
      case Op::short_binstring: push(literals_.string<uint8_t>()); break;
      case Op::binstring: push(literals_.string<uint32_t>()); break;
      case Op::unicode: push(literals_.unicode_line()); break;
      case Op::short_binunicode: push(literals_.unicode<uint8_t>()); break;
      case Op::binunicode: push(literals_.unicode<uint32_t>()); break;
      case Op::binunicode8: push(literals_.unicode<uint64_t>()); break;
      case Op::short_binbytes: push(literals_.bytes<uint8_t>()); break;
      case Op::binbytes: push(literals_.bytes<uint32_t>()); break;
      case Op::binbytes8: push(literals_.bytes<uint64_t>()); break;
      case Op::bytearray8: push(graph.bytearray(input.counted<uint64_t>())); break;
      case Op::next_buffer: push(hooks_.next_buffer()); break;
      case Op::readonly_buffer: push(readonly(stack_.pop())); break;

      case Op::empty_tuple: push(graph.tuple({})); break;
      case Op::tuple1: push(graph.tuple(stack_.pop(1))); break;
      case Op::tuple2: push(graph.tuple(stack_.pop(2))); break;
      case Op::tuple3: push(graph.tuple(stack_.pop(3))); break;
      case Op::tuple: push(graph.tuple(stack_.pop_to_mark())); break;
      case Op::empty_list: push(graph.list()); break;
      case Op::list: push(graph.list(stack_.pop_to_mark())); break;
      case Op::empty_dict: push(graph.dict()); break;
      case Op::dict: push(dict_from(stack_.pop_pairs_to_mark())); break;
      case Op::empty_set: push(graph.set(Tag::set, {})); break;
      case Op::frozenset: push(graph.set(Tag::frozenset, stack_.pop_to_mark())); break;

      case Op::append: fill<&Graph::append>(stack_.pop(1)); break;
      case Op::appends: fill<&Graph::append>(stack_.pop_to_mark()); break;
      case Op::setitem: fill<&Graph::set_items>(stack_.pop(2)); break;
      case Op::setitems: fill<&Graph::set_items>(stack_.pop_pairs_to_mark()); break;
      case Op::additems: fill<&Graph::add>(stack_.pop_to_mark()); break;

      case Op::mark: stack_.mark(); break;
      case Op::pop: stack_.discard(); break;
      case Op::pop_mark: stack_.pop_to_mark(); break;
      case Op::dup: push(stack_.top()); break;

      case Op::get: push(memo_.get(literals_.index_line())); break;
      case Op::binget: push(memo_.get(input.number<uint8_t>())); break;
      case Op::long_binget: push(memo_.get(input.number<uint32_t>())); break;
      case Op::put: put(literals_.index_line()); break;
      case Op::binput: put(input.number<uint8_t>()); break;
      case Op::long_binput: put(input.number<uint32_t>()); break;
      case Op::memoize: memo_.put_next(stack_.top()); break;

      case Op::global: push(global_from_lines()); break;
      case Op::stack_global: push(global_from_stack()); break;
      case Op::ext1: push(hooks_.extension(input.number<uint8_t>())); break;
      case Op::ext2: push(hooks_.extension(input.number<uint16_t>())); break;
      case Op::ext4: push(hooks_.extension(input.number<int32_t>())); break;
      case Op::persid: push(hooks_.persistent_load(literals_.ascii_line())); break;
      case Op::binpersid: push(hooks_.persistent_load(stack_.pop())); break;

      case Op::reduce: push_object(reduce(stack_.pop(2))); break;
      case Op::newobj: push_object(newobj(stack_.pop(2))); break;
      case Op::newobj_ex: push_object(newobj(stack_.pop(3))); break;
      case Op::inst: push_object(inst(stack_.pop_to_mark())); break;
      case Op::obj: push_object(obj(stack_.pop_to_mark())); break;
      case Op::build: build(); break;

      case Op::proto: declare_protocol(input.number<uint8_t>()); break;
      case Op::frame: input.open_frame(input.number<uint64_t>()); break;
      case Op::stop: return stack_.pop();
      default: fail_unknown(op_);
    }
  }
}

void Unpickler::declare_protocol(int protocol) {
  if (protocol > highest_protocol) {
    fail(ErrorCode::unsupported, "pickle protocol {} is unknown; the highest is {}", protocol, highest_protocol);
  }
  protocol_ = std::max(protocol_, protocol);
  if (op_offset_ == start_) has_python2_names_ = protocol < 3;
}

Cell Unpickler::find_class(Cell module, Cell name) {
  if (has_python2_names_) {
    const GlobalName written{text_of(module), text_of(name)};
    const GlobalName meant = python3_name(written);
    if (meant.module.data() != written.module.data()) module = graph_.string(Tag::str, meant.module);
    if (meant.name.data() != written.name.data()) name = graph_.string(Tag::str, meant.name);
  }
  return hooks_.find_class(module, name);
}

Cell Unpickler::global_from_lines() {
  const Cell module = literals_.name_line();
  const Cell name = literals_.name_line();
  if (op_ == Op::inst && !(is_ascii(text_of(module)) && is_ascii(text_of(name)))) {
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
  if (buffer.is(Tag::bytes)) return buffer;
  if (!buffer.is(Tag::bytearray)) graph_.refuse("{} is not a buffer", describe(value_of(buffer)));
  const bool can_change = buffer.node<ByteArrayNode>().capacity != 0;
  return graph_.string(Tag::bytes, can_change ? graph_.arena().copy(text_of(buffer)) : text_of(buffer));
}

/// As in CPython, an old-style class is called only if there are arguments.
Cell Unpickler::instantiate(Cell type, Cells args) {
  const Cell tuple = graph_.tuple(args);
  return args.empty() && type.is(Tag::global) ? graph_.create(type, tuple) : graph_.call(type, tuple);
}

Cell Unpickler::obj(Cells class_and_args) {
  if (class_and_args.empty()) fail(ErrorCode::malformed, "there is no class after the MARK");
  return instantiate(class_and_args.front(), class_and_args.subspan(1));
}

void Unpickler::build() {
  const Cell state = stack_.pop();
  Cell& target = stack_.top();
  graph_.set_state(target, state);
  if (hooks_.reads_after_build(target)) target = hooks_.after_build(target, *this);
}

ByteSpan Unpickler::read(std::uint64_t size) { return bytes_of(input_.take(size)); }

Value Unpickler::load() {
  check_limit(&Limits::nesting, graph_.limits(), nesting_ + 1, graph_.input_size);
  return value_of(Unpickler(input_, graph_, hooks_, options_, nesting_ + 1).run());
}

}  // namespace brine::detail
