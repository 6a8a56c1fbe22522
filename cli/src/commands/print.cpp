// The commands that print a file's graph.

#include <brine/file.hpp>
#include <brine/pytorch/classes.hpp>
#include <brine/text.hpp>

#include "commands/input.hpp"

namespace brine::cli {
namespace {

void print_graph_of(Value root, const Limits& limits, Screen& screen) {
  to_graph_json(root, screen.writer(), limits);
  screen.write("\n");
}

}  // namespace

void show(const Request& request, Screen& screen) {
  const pytorch::Checkpoint checkpoint = open_checkpoint(request, screen);
  pretty(at_path(checkpoint.root(), request.path), screen.writer(),
         {.width = request.width,
          .full = request.full,
          .describe = pytorch::describe_tensor,
          .limits = checkpoint.limits()});
  screen.write("\n");
}

void print_json(const Request& request, Screen& screen) {
  const pytorch::Checkpoint checkpoint = open_checkpoint(request, screen);
  to_json(at_path(checkpoint.root(), request.path), screen.writer(),
          {.indent = request.indent, .replace = pytorch::describe_tensor_as_dict, .limits = checkpoint.limits()});
  screen.write("\n");
}

void print_graph(const Request& request, Screen& screen) {
  const auto print_checkpoint = [&](const pytorch::Checkpoint& checkpoint) {
    if (checkpoint.format() == Format::safetensors) {
      throw Error(ErrorCode::unsupported, "this is a safetensors file, which holds no pickle; try 'brine ls'");
    }
    print_graph_of(checkpoint.root(), checkpoint.limits(), screen);
  };
  if (names_folder(request)) return print_checkpoint(open_checkpoint(request, screen));
  const Source source = open_source(request, screen);
  if (detect_format(source).format != Format::pickle) {
    return print_checkpoint(pytorch::open(source, load_options(request)));
  }
  // A plain pickle is only data here: what it says about tensors need not make sense.
  const Document document = load_file(source, load_options(request));
  print_graph_of(document.root(), request.limits.for_input(source.size()), screen);
}

void print_opcodes(const Request& request, Screen& screen) {
  constexpr std::size_t deepest_indent = 16;
  constexpr std::uint64_t work_per_line = 256;
  const Source source = open_source(request, screen);
  const Limits limits = request.limits.for_input(source.size());
  screen.limit_output(limits);
  Tally work("work", limits.work);
  const auto print_instruction = [&](const Instruction& instruction) {
    work.spend(work_per_line);
    screen.print("{}  {:{}}{}", screen.styled(Style::faint, fmt::format("{:>7}", instruction.offset)), "",
                 2 * std::min(instruction.open_marks, deepest_indent), screen.styled(Style::cyan, instruction.opcode));
    if (instruction.argument) screen.print(" {}", printable(repr(*instruction.argument, limits)));
    screen.write("\n");
  };
  disassemble(pytorch::read_pickle(source, request.limits).bytes(), print_instruction, limits);
}

}  // namespace brine::cli
