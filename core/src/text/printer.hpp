#pragma once

// The one walk behind repr, pretty and to_json. A notation says what a single value looks like, one level deep; the
// walk supplies the stack, the check for cycles and the budget; a layout breaks the lines.

#include "text/layout.hpp"

#include <brine/convert.hpp>
#include <brine/internal/node_set.hpp>
#include <brine/numpy.hpp>

#include <deque>
#include <functional>
#include <variant>

namespace brine::text {

struct Part;

/// Parts that are made only when their turn comes.
struct Parts {
  std::size_t size = 0;
  std::function<Part(std::size_t)> at{};
};

struct Group {
  enum class Shape {
    sequence,  ///< Short parts may share a line.
    fields,
    pairs,  ///< The parts are a key, its value, the next key...
  };

  std::string open;
  Parts parts;
  std::string close;
  Shape shape = Shape::sequence;
};

/// A value that is still to be expanded, finished text, or brackets around more.
using Node = std::variant<Value, std::string, Group>;

struct Part {
  Node node;
  std::string label{};
};

[[nodiscard]] Parts parts_of(Items items);
[[nodiscard]] Parts pairs_of(Entries entries);
[[nodiscard]] Parts listed(std::vector<Part> parts);
[[nodiscard]] Parts joined(std::vector<Parts> runs);

/// What one call of a printer may spend.
class Meter {
 public:
  /// What an object costs, in nodes, and an error that is caught.
  static constexpr std::uint64_t object_cost = 8;
  static constexpr std::uint64_t failure_cost = 512;

  Meter(Value root, const Limits& limits);

  [[nodiscard]] const Limits& limits() const noexcept { return views_.limits(); }
  [[nodiscard]] detail::Account& work() noexcept { return views_.work(); }
  [[nodiscard]] detail::Account& output() noexcept { return output_; }

  template <class View>
  [[nodiscard]] View view(Value value) {
    return views_.read<View>(value);
  }

  /// What `make` returns, or nothing if it finds a payload that it cannot read.
  template <class Make>
  [[nodiscard]] std::optional<Node> attempt(Make make) {
    try {
      return make();
    } catch (const Error& error) {
      if (error.code() == ErrorCode::over_limit) throw;
      work().spend_nodes(failure_cost);
      return std::nullopt;
    }
  }

 private:
  Conversion views_;
  detail::Account output_;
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
  Printer(Notation& notation, Meter& meter) : notation_(notation), meter_(meter) {}

  void print(Value root, Layout& layout);

 private:
  struct Frame {
    Parts parts;
    std::string close;
    const void* node;
    std::size_t next;
    Group::Shape shape;
    bool last_was_short;
  };

  const void* expand(Node& node);
  void start(Node node, const void* identity, Layout& layout);
  void print_next(Frame& frame, Layout& layout);

  Notation& notation_;
  Meter& meter_;
  std::deque<Frame> frames_;
  std::size_t deepest_ = 0;
  detail::NodeSet open_;
};

}  // namespace brine::text
