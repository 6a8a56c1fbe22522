#include <brine/load_each.hpp>
#include <brine/text.hpp>

#include <algorithm>

#include "commands/input.hpp"

namespace brine::cli {
namespace {

/// Prints pickles' opcodes, all of them within one `work` limit.
class OpcodePrinter {
 public:
  explicit OpcodePrinter(Screen& screen) noexcept : screen_(screen) {}

  /// `limits` are fixed for the input so far. It returns the size of the pickle at `offset` of that input.
  std::uint64_t print(ByteSpan pickle, std::uint64_t offset, const Limits& limits) {
    constexpr std::size_t deepest_indent = 16;
    screen_.limit_output(limits);
    work_.set_limit(limits.work);
    const auto print_instruction = [&](const Instruction& step) {
      work_.spend(price::listed_opcode);
      screen_.print("{}  {:{}}{}", screen_.styled(Style::faint, fmt::format("{:>7}", offset + step.offset)), "",
                    2 * std::min(step.open_marks, deepest_indent), screen_.styled(Style::cyan, step.opcode));
      if (step.argument) print_argument(*step.argument, limits);
      screen_.write("\n");
    };
    return disassemble(pickle, print_instruction, limits);
  }

 private:
  /// In pieces, since one string can be most of a file.
  void print_argument(Value argument, const Limits& limits) {
    std::string pending = " ";
    const auto print_piece = [&](ByteSpan piece) {
      work_.spend(price::listed_argument_byte * piece.size());
      pending += chars_of(piece);
      // The last character waits, in case it is not whole.
      std::size_t last = pending.size() - 1;
      while (last > 0 && (static_cast<unsigned char>(pending[last]) & 0xC0U) == 0x80U) --last;
      screen_.write(printable(std::string_view(pending).substr(0, last)));
      pending.erase(0, last);
    };
    repr(argument, print_piece, limits);
    screen_.write(printable(pending));
  }

  Screen& screen_;
  Tally work_{"work", 0};
};

/// What follows a checkpoint. Nothing, if it is too damaged to tell: its opcodes were wanted all the same.
Source after_checkpoint(const Source& content, const Limits& limits, bool reads_on) {
  try {
    spend_work(limits, price::appended_checkpoint);
    return pytorch::open(content, {.limits = limits}).rest();
  } catch (const Error& error) {
    if (reads_on && error.code() == ErrorCode::over_limit) throw;
    return {};
  }
}

}  // namespace

void print_opcodes(const Request& request, Screen& screen) {
  OpcodePrinter printer(screen);
  Spending total;
  Limits limits = request.limits;
  limits.total = &total;
  const std::variant<Source, Reader> input = open_stream(request.file(), request, screen);
  if (const Reader* pipe = std::get_if<Reader>(&input)) {
    const auto print = [&](const Pickle& pickle) {
      printer.print(pickle.bytes, pickle.offset, limits.for_input(pickle.offset + pickle.bytes.size()));
    };
    return load_each(*pipe, print, memo_of(request), load_options(request));
  }

  const auto& source = std::get<Source>(input);
  limits = limits.for_input(source.size());
  Source rest = unpack_noting(source, request, screen);
  if (may_be_pickle(detect_format(rest, limits).format)) {
    const Buffer pickles = pytorch::read_pickle(rest, limits);
    std::uint64_t offset = 0;
    do {
      offset += printer.print(pickles.bytes().subspan(offset), offset, limits);
    } while (request.each && offset < pickles.size());
    rest = rest.slice(offset, rest.size() - offset);
  } else {
    do {
      printer.print(pytorch::read_pickle(rest, limits).bytes(), 0, limits);
      rest = after_checkpoint(rest, limits, request.each);
    } while (request.each && rest.size() > 0);
  }
  if (rest.size() == 0) return;
  screen.note_later(fmt::format("left {} after the end unread; --each reads on", count_text(rest.size(), "byte")));
}

}  // namespace brine::cli
