// Finds the opcodes that make each value of a pickle, and changes whole values.

#include <brine/load.hpp>

#include <algorithm>
#include <vector>

#include "mutator/mutator.hpp"

namespace brine::fuzz {
namespace {

bool is_among(std::string_view op, std::string_view opcodes) { return opcodes.find(op.front()) != opcodes.npos; }
bool is_put(std::string_view op) { return is_among(op, "pqr\x94"); }

/// The opcodes from `first` up to `end`, which push one value.
struct Span {
  std::size_t first;
  std::size_t end;
};

/// A file as the opcodes of the pickles that it starts with, less their frames, and the bytes after those.
class Program {
 public:
  explicit Program(std::string_view file) : rest_(file) {
    while (!rest_.empty() && take_pickle()) {
    }
    find_values();
  }

  [[nodiscard]] const std::vector<Span>& values() const { return values_; }
  [[nodiscard]] std::string_view op(std::size_t index) const { return ops_[index]; }

  /// A value's opcodes, less those that would renumber the memo.
  [[nodiscard]] std::string copy(Span value) const {
    std::string text;
    for (std::size_t i = value.first; i < value.end; ++i) text += is_put(ops_[i]) ? "" : ops_[i];
    return text;
  }

  /// The file with `text` in place of a value. One that the memo may need is popped instead of removed.
  [[nodiscard]] std::string replace(Span value, std::string_view text) const {
    const bool is_memoized = std::ranges::any_of(std::span(ops_).first(value.end).subspan(value.first), is_put);
    return is_memoized ? insert(value.end, std::string("0").append(text)) : splice(value, text);
  }
  [[nodiscard]] std::string insert(std::size_t at, std::string_view text) const { return splice({at, at}, text); }

  [[nodiscard]] std::string splice(Span span, std::string_view text) const {
    std::string file;
    for (std::size_t i = 0; i < span.first; ++i) file += ops_[i];
    file += text;
    for (std::size_t i = span.end; i < ops_.size(); ++i) file += ops_[i];
    return file.append(rest_);
  }

 private:
  bool take_pickle() {
    std::vector<std::size_t> offsets;
    bool is_whole = true;
    try {
      offsets.push_back(disassemble(bytes_of(rest_), [&](const Instruction& next) { offsets.push_back(next.offset); }));
    } catch (const Error&) {
      is_whole = false;
    }
    if (offsets.empty()) return false;
    for (std::size_t i = 1; i < offsets.size(); ++i) {
      const std::string_view op = rest_.substr(offsets[i - 1], offsets[i] - offsets[i - 1]);
      if (op.front() != '\x95') ops_.push_back(op);
    }
    rest_.remove_prefix(offsets.back());
    return is_whole;
  }

  /// Runs the stack machine on where each value starts.
  void find_values() {
    std::vector<std::size_t> starts;
    std::vector<std::size_t> marks;
    for (std::size_t i = 0; i < ops_.size(); ++i) {
      const std::string_view op = ops_[i];
      if (is_among(op, "\x80.") || is_put(op)) continue;
      std::size_t taken = is_among(op, "0Q\x85\x98")        ? 1
                          : is_among(op, "aRb\x81\x86\x93") ? 2
                          : is_among(op, "s\x87\x92")       ? 3
                                                            : 0;
      if (is_among(op,
                   "tldio1\x91"
                   "eu\x90") &&
          !marks.empty()) {
        taken = starts.size() - std::min(marks.back(), starts.size()) + (is_among(op, "eu\x90") ? 1 : 0);
        marks.pop_back();
      }
      if (op == "(") marks.push_back(starts.size());
      const std::size_t kept = starts.size() - std::min(taken, starts.size());
      const std::size_t first = kept < starts.size() ? starts[kept] : i;
      starts.resize(kept);
      if (is_among(op, "01")) continue;
      starts.push_back(first);
      if (op != "(") values_.push_back({first, i + 1});
    }
  }

  std::vector<std::string_view> ops_;
  std::vector<Span> values_;
  std::string_view rest_;
};

// NOLINTBEGIN(misc-no-recursion): Mutator::mutate counts its depth

/// Another opcode of the same sort.
std::string vary(std::string_view op, Mutator& mutator) {
  if (is_among(op, "IJKML\x8a")) return generate_integer(mutator.number());
  if (is_among(op, "c")) return generate_global(mutator);
  if (is_among(op, "ghj")) return 'h' + little_endian(mutator.below(24), 1);
  if (is_among(op, "X\x8c")) return counted('X', mutator.scrambled(std::string(op.substr(op[0] == 'X' ? 5 : 2))));
  if (is_among(op, "TU")) return counted('T', mutator.scrambled(std::string(op.substr(op[0] == 'T' ? 5 : 2))));
  if (is_among(op, "BC")) return counted('B', mutator.mutate(std::string(op.substr(op[0] == 'B' ? 5 : 2))));
  return op.size() > 1 ? mutator.scrambled(std::string(op)) : generate_value(mutator);
}

}  // namespace

std::string mutate_pickles(std::string_view file, Mutator& mutator) {
  const Program program(file);
  if (program.values().empty()) return mutator.scrambled(std::string(file));
  const Span value = mutator.pick(program.values());
  const auto another = [&] {
    return mutator.one_in(2) ? program.copy(mutator.pick(program.values())) : generate_value(mutator);
  };
  switch (mutator.below(12)) {
    case 0: return program.replace(value, "");
    case 1: return program.insert(value.end, mutator.one_in(2) ? program.copy(value) : another());
    case 2: return program.insert(value.end, 'q' + little_endian(mutator.below(4), 1));
    case 3: return program.insert(value.end, another() + "ab"[mutator.below(2)]);
    case 4: return program.insert(value.end, generate_value(mutator).append(another()) + 's');
    case 5:
    case 6: return program.replace(value, another());
    default: return program.splice({value.first, value.first + 1}, vary(program.op(value.first), mutator));
  }
}

// NOLINTEND(misc-no-recursion)

std::string Mutator::graft(std::string_view pickle, std::string_view donor) {
  const Program host(pickle);
  const Program guest(donor);
  if (host.values().empty() || guest.values().empty()) return mutate(std::string(pickle));
  const Span place = pick(host.values());
  return host.replace(place, guest.copy(one_in(2) ? guest.values().back() : pick(guest.values())));
}

}  // namespace brine::fuzz
