#pragma once

// The one loop behind repr, pretty and to_json. A notation says what a single value looks like, one level deep; the
// printer supplies the stack, the check for cycles and the budget; `Lines` breaks the lines.

#include "text/lines.hpp"
#include "text/rehearsal.hpp"

#include <brine/convert.hpp>
#include <brine/internal/node_set.hpp>
#include <brine/numpy.hpp>

#include <deque>
#include <functional>
#include <variant>

namespace brine::text {

struct Fragment;

/// What stands between a pair of brackets. Each fragment is made only when its turn comes.
struct Fragments {
  std::size_t size = 0;
  std::function<Fragment(std::size_t)> at{};
  /// A quicker way, if there is one: appends some fragments from `first` on to `text`, and returns how many.
  std::function<std::size_t(std::size_t first, std::string_view separator, std::string& text)> shortcut{};
};

struct Group {
  enum class Shape {
    sequence,  ///< Short fragments may share a line.
    fields,
    pairs,   ///< The fragments are a key, its value, the next key...
    joined,  ///< The pieces of one long string, with nothing between them.
  };

  std::string open;
  Fragments parts;
  std::string close;
  Shape shape = Shape::sequence;
};

/// A value that is still to be expanded, finished text, or brackets around more.
using Node = std::variant<Value, std::string, Group>;

struct Fragment {
  Node node;
  std::string label{};
};

[[nodiscard]] Fragments parts_of(Items items);
[[nodiscard]] Fragments pairs_of(Entries entries);
[[nodiscard]] Fragments listed(std::vector<Fragment> parts);
[[nodiscard]] Fragments joined(std::vector<Fragments> runs);

/// The work of writing this text with escapes.
[[nodiscard]] std::uint64_t cost_of_escaping(std::string_view text) noexcept;

/// A printer's hold on the budget of its operation.
class Meter {
 public:
  explicit Meter(detail::Budget& budget) noexcept : budget_(budget), views_(budget) {}

  [[nodiscard]] detail::Budget& budget() noexcept { return budget_; }
  [[nodiscard]] const Limits& limits() const noexcept { return budget_.limits(); }
  [[nodiscard]] detail::Account& work() noexcept { return budget_.work(); }
  [[nodiscard]] detail::Account& output() noexcept { return budget_.output(); }
  [[nodiscard]] Conversion& views() noexcept { return views_; }

  template <class View>
  [[nodiscard]] View view(Value value) {
    return views_.read<View>(value);
  }

  /// Pays for escaping text in one piece, and checks that there is memory for the result.
  void spend_on_text(std::string_view text);

  /// Data between `open` and `close`, as `append(std::string&, std::string_view)` spells it. Long data is spelled a
  /// piece at a time, cut between characters if it is UTF-8 and otherwise at a multiple of three bytes.
  using Spell = std::function<void(std::string&, std::string_view)>;
  [[nodiscard]] Node spelled(std::string open, std::string_view data, bool is_utf8, Spell append, std::string close);

  /// What `make` returns, or nothing if it finds a payload that it cannot read.
  template <class Make>
  [[nodiscard]] std::optional<Node> attempt(Make make) {
    try {
      return make();
    } catch (const Error& error) {
      if (error.code() == ErrorCode::over_limit) throw;
      work().spend(detail::price::unprintable_object);
      return std::nullopt;
    }
  }

 private:
  detail::Budget& budget_;
  Conversion views_;
};

class Notation {
 public:
  [[nodiscard]] virtual Node expand(Value value, std::size_t depth) = 0;
  /// For a value that was already opened, this many levels further out.
  [[nodiscard]] virtual std::string cycle(Value value, std::size_t levels) = 0;

 protected:
  ~Notation() = default;
};

class Printer {
 public:
  Printer(Notation& notation, Meter& meter, Rehearsal* rehearsal = nullptr)
      : notation_(notation), meter_(meter), rehearsal_(rehearsal) {}

  /// It stops early once `is_enough` says so.
  void print(Value root, Lines& lines, const std::function<bool()>& is_enough = {});

 private:
  struct Frame {
    Fragments parts;
    std::string close;
    const void* node;
    Group::Shape shape;
    Rehearsal::Cost spent_before;
    std::size_t next = 0;
    std::size_t outermost_cycle = SIZE_MAX;  ///< The outermost frame that a cycle inside this one leads back to.
    bool last_was_short = false;
  };

  const void* expand(Node& node);
  void start(Node node, const void* identity, Lines& lines);
  bool take_shortcut(Frame& frame, Lines& lines);
  void print_next(Frame& frame, Lines& lines);
  void close(Lines& lines);

  Notation& notation_;
  Meter& meter_;
  Rehearsal* rehearsal_;
  std::deque<Frame> frames_;
  std::size_t deepest_ = 0;
  detail::NodeSet open_;
  std::string batch_;
};

}  // namespace brine::text
