#include "decode/literals.hpp"
#include "decode/opcodes.hpp"

namespace brine::detail {
namespace {

Cell read_operand(Operand operand, Cursor& input, Literals& literals, Graph& graph) {
  using std::int32_t, std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t;
  switch (operand) {
    case Operand::none: break;
    case Operand::uint1: return Cell::small_int(input.number<uint8_t>());
    case Operand::uint2: return Cell::small_int(input.number<uint16_t>());
    case Operand::uint4: return Cell::small_int(input.number<uint32_t>());
    case Operand::uint8: return graph.cell(input.number<uint64_t>());
    case Operand::int4: return Cell::small_int(input.number<int32_t>());
    case Operand::float8: return literals.float8(input);
    case Operand::long1: return graph.integer(input.counted<uint8_t>());
    case Operand::long4: return literals.long4(input);
    case Operand::string1: return literals.python2_string(input.counted<uint8_t>());
    case Operand::string4: return literals.python2_string(input.counted<uint32_t>());
    case Operand::unicode1: return literals.unicode<uint8_t>(input);
    case Operand::unicode4: return literals.unicode<uint32_t>(input);
    case Operand::unicode8: return literals.unicode<uint64_t>(input);
    case Operand::bytes1: return literals.bytes(input.counted<uint8_t>());
    case Operand::bytes4: return literals.bytes(input.counted<uint32_t>());
    case Operand::bytes8: return literals.bytes(input.counted<uint64_t>());
    case Operand::int_line: return literals.int_line(input);
    case Operand::long_line: return literals.long_line(input.line());
    case Operand::index_line: return graph.cell(literals.index_line(input));
    case Operand::float_line: return literals.float_line(input.line());
    case Operand::string_line: return literals.string_line(input.line());
    case Operand::unicode_line: return literals.unicode_line(input);
    case Operand::ascii_line: return literals.ascii_line(input.line());
    case Operand::name_lines: {
      std::string names(text_of(literals.name_line(input.line())));
      names.append(" ").append(text_of(literals.name_line(input.line())));
      return graph.string(Tag::str, graph.arena().copy(names));
    }
  }
  return Cell::absent();
}

bool closes_mark(Op op) {
  switch (op) {
    case Op::tuple:
    case Op::list:
    case Op::dict:
    case Op::frozenset:
    case Op::appends:
    case Op::setitems:
    case Op::additems:
    case Op::inst:
    case Op::obj:
    case Op::pop_mark: return true;
    default: return false;
  }
}

}  // namespace
}  // namespace brine::detail

std::uint64_t brine::disassemble(ByteSpan input, const std::function<void(const Instruction&)>& visit,
                                 const Limits& limits) {
  using namespace detail;
  Graph graph(limits, ErrorCode::malformed);
  Input bytes(chars_of(input), graph);
  Cursor cursor(bytes);
  Literals literals(graph, Python2Strings::utf8_or_bytes);
  std::size_t open_marks = 0;
  for (Op op{}; op != Op::stop;) {
    Instruction next{.offset = cursor.offset(), .opcode = {}, .argument = {}, .open_marks = 0};
    const auto where = [&] { return Location{.offset = next.offset, .opcode = std::string(next.opcode)}; };
    located(where, [&] {
      op = cursor.number<Op>();
      next.opcode = info_of(op).name;
      if (next.opcode.empty()) fail_unknown(op);
      next.argument = value_if_present(read_operand(info_of(op).operand, cursor, literals, graph));
    });
    if (closes_mark(op) && open_marks > 0) --open_marks;
    next.open_marks = open_marks;
    if (op == Op::mark) ++open_marks;
    visit(next);
  }
  return cursor.offset();
}
