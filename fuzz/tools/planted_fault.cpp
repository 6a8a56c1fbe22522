// Shows that the check on cost finds code that does not charge. It runs the library on a costly pickle, and then wipes
// one kind of charge from the record. The check must abort for each, and must pass with "nothing".
// Usage: fuzz_planted_fault work|memory|nothing

#include <brine/detail/budget.hpp>
#include <brine/text.hpp>

#include <utility>

#include "targets/checks.hpp"
#include "targets/cost.hpp"

using namespace brine;

namespace {

std::string_view forgotten;

std::string repeated(std::string_view piece, std::size_t count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

/// It takes many steps and little memory.
void print_slowly(ByteSpan input) {
  const Document document = load(Buffer::borrow(input));
  repr(document.root(), [](ByteSpan /*piece*/) {});
#ifdef BRINE_COST_LEDGER
  if (forgotten == "work") detail::cost_ledger = {};
#endif
}

/// The graph is some 40 MB.
void load_copies(ByteSpan input) {
  static_cast<void>(load(Buffer::borrow(input)));
#ifdef BRINE_COST_LEDGER
  if (forgotten == "memory") detail::cost_ledger.work += std::exchange(detail::cost_ledger.bytes, 0);
#endif
}

}  // namespace

int main(int count, char** arguments) {
  forgotten = count > 1 ? arguments[1] : "";
  const std::string doubling = ")" + repeated("2\x86", 18) + ".";
  const std::string copies =
      "c_codecs\nencode\np0\n(V" + repeated("\xE9", 10'000) + "\nVlatin1\ntp1\n(" + repeated("g0\ng1\nR", 4'000) + "l.";
  fuzz::run_within_cost(print_slowly, bytes_of(doubling));
  fuzz::run_within_cost(load_copies, bytes_of(copies));
}
