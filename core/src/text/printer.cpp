#include "text/printer.hpp"

#include <brine/internal/entry_point.hpp>

#include <algorithm>

namespace brine::text {
namespace {

/// Enough for any float.
constexpr std::size_t longest_filling = 24;

/// In nodes: any part, finding a float's digits, and the memory for a level of nesting that is new.
constexpr std::uint64_t part_cost = 2;
constexpr std::uint64_t float_cost = 6;
constexpr std::uint64_t depth_cost = 6;

/// A printer drops each view at once, so views take no lasting memory.
Limits without_memory_limit(Limits limits) {
  limits.memory = Limits::none;
  return limits;
}

bool can_hold_itself(Value value) { return value.kind() >= Kind::tuple && value.kind() != Kind::global; }

}  // namespace

Parts parts_of(Items items) {
  return {items.size(), [items](std::size_t index) { return Part{items[index]}; }};
}

Parts pairs_of(Entries entries) {
  return {2 * entries.size(), [entries](std::size_t index) {
            const Entry entry = entries.begin()[static_cast<std::ptrdiff_t>(index / 2)];
            return Part{index % 2 == 0 ? entry.key : entry.value};
          }};
}

Parts listed(std::vector<Part> parts) {
  const std::size_t size = parts.size();
  return {size, [parts = std::move(parts)](std::size_t index) mutable { return std::move(parts[index]); }};
}

Parts joined(std::vector<Parts> runs) {
  std::erase_if(runs, [](const Parts& run) { return run.size == 0; });
  if (runs.size() == 1) return std::move(runs.front());
  std::size_t size = 0;
  for (const Parts& run : runs) size += run.size;
  return {size, [runs = std::move(runs)](std::size_t index) {
            auto run = runs.begin();
            for (; index >= run->size; ++run) index -= run->size;
            return run->at(index);
          }};
}

Meter::Meter(Value root, const Limits& limits)
    : views_(root, without_memory_limit(limits)), output_(detail::budget_for(root, &Limits::output, limits)) {}

void Printer::print(Value root, Layout& layout) {
  Node node = root;
  const void* identity = expand(node);
  start(std::move(node), identity, layout);
  while (!frames_.empty()) {
    Frame& frame = frames_.back();
    if (frame.next < frame.parts.size) {
      print_next(frame, layout);
    } else {
      layout.add(Token::close, frame.close);
      if (frame.node != nullptr) open_.erase(frame.node);
      frames_.pop_back();
    }
  }
}

/// Leaves text or a group in `node`, and returns the identity of a value that could be met again inside it.
const void* Printer::expand(Node& node) {
  const void* identity = nullptr;
  meter_.work().spend_nodes(part_cost);
  while (const Value* held = std::get_if<Value>(&node)) {  // a notation may answer with another value
    const Value value = held->resolved();
    if (value.kind() == Kind::floating || value.kind() == Kind::complex) meter_.work().spend_nodes(float_cost);
    if (can_hold_itself(value)) {
      identity = value.identity();
      meter_.work().spend_nodes(part_cost);
      if (open_.contains(identity)) {
        const auto outer = std::find_if(frames_.rbegin(), frames_.rend(), [&](auto& f) { return f.node == identity; });
        const auto levels = static_cast<std::size_t>(outer - frames_.rbegin()) + 1;
        meter_.work().spend(levels * 4);
        node = notation_.cycle(value, levels);
        break;
      }
    }
    node = notation_.expand(value, frames_.size());
  }
  return identity;
}

void Printer::start(Node node, const void* identity, Layout& layout) {
  Group* group = std::get_if<Group>(&node);
  if (group == nullptr) {
    layout.add(Token::text, std::get<std::string>(node));
  } else if (group->parts.size == 0) {
    layout.add(Token::text, group->open += group->close);
  } else {
    layout.add(Token::open, group->open);
    if (frames_.size() == deepest_) {
      meter_.work().spend_nodes(depth_cost);
      ++deepest_;
    }
    if (identity != nullptr) open_.insert(identity);
    frames_.push_back({std::move(group->parts), std::move(group->close), identity, 0, group->shape, false});
  }
}

void Printer::print_next(Frame& frame, Layout& layout) {
  const std::size_t index = frame.next++;
  Part part = frame.parts.at(index);
  const void* identity = expand(part.node);
  const std::string* text = std::get_if<std::string>(&part.node);
  const bool is_short = text != nullptr && text->size() <= longest_filling;
  const bool fills = is_short && frame.last_was_short && frame.shape == Group::Shape::sequence;
  frame.last_was_short = is_short;
  if (fills) {
    layout.add(Token::filling, *text);
    return;
  }
  if (frame.shape == Group::Shape::pairs && index % 2 == 1) {
    layout.add(Token::text, ": ");
  } else if (index > 0) {
    layout.add(Token::comma);
  }
  if (!part.label.empty()) layout.add(Token::text, part.label);
  start(std::move(part.node), identity, layout);
}

}  // namespace brine::text
