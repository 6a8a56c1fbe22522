#include "text/printer.hpp"

#include <brine/internal/saved_form.hpp>

#include <algorithm>

namespace brine::text {
namespace {

namespace price = detail::price;

/// Enough for any float.
constexpr std::size_t longest_filling = 24;

}  // namespace

Fragments parts_of(Items items) {
  return {items.size(), [items](std::size_t index) { return Fragment{items[index]}; }};
}

Fragments pairs_of(Entries entries) {
  return {2 * entries.size(), [entries](std::size_t index) {
            const Entry entry = entries.begin()[static_cast<std::ptrdiff_t>(index / 2)];
            return Fragment{index % 2 == 0 ? entry.key : entry.value};
          }};
}

Fragments listed(std::vector<Fragment> parts) {
  const std::size_t size = parts.size();
  return {size, [parts = std::move(parts)](std::size_t index) mutable { return std::move(parts[index]); }};
}

Fragments joined(std::vector<Fragments> runs) {
  std::erase_if(runs, [](const Fragments& run) { return run.size == 0; });
  if (runs.size() == 1) return std::move(runs.front());
  std::size_t size = 0;
  for (const Fragments& run : runs) size += run.size;
  return {size, [runs = std::move(runs)](std::size_t index) {
            auto run = runs.begin();
            for (; index >= run->size; ++run) index -= run->size;
            return run->at(index);
          }};
}

std::uint64_t cost_of_escaping(std::string_view text) noexcept {
  std::uint64_t unusual = 0;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    unusual += byte < ' ' || byte >= 0x7F || byte == '"' || byte == '\'' || byte == '\\' ? 1 : 0;
  }
  return text.size() + 2 * unusual * price::escaped_byte;  // each is decoded, and then spelled
}

void Meter::spend_on_text(std::string_view text) {
  constexpr std::uint64_t longest_escape = 6;
  work().spend(cost_of_escaping(text));
  budget_.memory().spend(text.size(), longest_escape);
  budget_.memory().refund(text.size() * longest_escape);
}

Node Meter::spelled(std::string open, std::string_view data, bool is_utf8, Spell append, std::string close) {
  constexpr std::size_t piece_size = 3 << 10;
  const auto spell = [this, is_utf8](std::string& text, std::string_view piece, const Spell& how) {
    const std::size_t size_before = text.size();
    how(text, piece);
    work().spend(is_utf8 ? cost_of_escaping(piece) : 2 * (text.size() - size_before));
  };
  if (data.size() <= piece_size) {
    spell(open, data, append);
    return open += close;
  }
  const auto start_of = [data, is_utf8](std::size_t index) {
    std::size_t start = std::min(index * piece_size, data.size());
    while (is_utf8 && start < data.size() && (static_cast<unsigned char>(data[start]) & 0xC0U) == 0x80) ++start;
    return start;
  };
  const auto piece = [=, append = std::move(append)](std::size_t index) {
    std::string text;
    spell(text, data.substr(start_of(index), start_of(index + 1) - start_of(index)), append);
    return Fragment{std::move(text)};
  };
  return Group{
      std::move(open), {(data.size() + piece_size - 1) / piece_size, piece}, std::move(close), Group::Shape::joined};
}

void Printer::print(Value root, Lines& lines, const std::function<bool()>& is_enough) {
  Node node = root;
  const void* identity = expand(node);
  start(std::move(node), identity, lines);
  while (!frames_.empty() && !(is_enough && is_enough())) {
    Frame& frame = frames_.back();
    if (frame.next == frame.parts.size) {
      close(lines);
    } else if (!take_shortcut(frame, lines)) {
      print_next(frame, lines);
    }
  }
}

/// Leaves text or a group in `node`, and returns the identity of a value that could be met again inside it.
const void* Printer::expand(Node& node) {
  const void* identity = nullptr;
  meter_.work().spend(price::printed_part);
  while (const Value* held = std::get_if<Value>(&node)) {  // a notation may answer with another value
    const Value value = held->resolved();
    if (value.kind() == Kind::floating || value.kind() == Kind::complex) meter_.work().spend(price::float_text);
    if (detail::is_compound(value)) {
      identity = value.identity();
      meter_.work().spend(price::printed_part);
      if (open_.contains(identity)) {
        const auto outer = std::find_if(frames_.rbegin(), frames_.rend(), [&](auto& f) { return f.node == identity; });
        const auto levels = static_cast<std::size_t>(outer - frames_.rbegin()) + 1;
        meter_.work().spend(levels * 4);
        frames_.back().outermost_cycle = std::min(frames_.back().outermost_cycle, frames_.size() - levels);
        node = notation_.cycle(value, levels);
        break;
      }
      if (rehearsal_ != nullptr && rehearsal_->repeat(identity)) {
        node = std::string();
        break;
      }
    }
    node = notation_.expand(value, frames_.size());
  }
  return identity;
}

void Printer::start(Node node, const void* identity, Lines& lines) {
  Group* group = std::get_if<Group>(&node);
  if (group == nullptr) return lines.add(Token::text, std::get<std::string>(node));
  if (group->parts.size == 0) return lines.add(Token::text, group->open += group->close);

  if (frames_.size() == deepest_) {
    meter_.work().spend(price::printed_level);
    ++deepest_;
  }
  if (identity != nullptr) open_.insert(identity);
  const Rehearsal::Cost spent = rehearsal_ != nullptr ? rehearsal_->spent() : Rehearsal::Cost{};
  frames_.push_back({std::move(group->parts), std::move(group->close), identity, group->shape, spent});
  lines.add(group->shape == Group::Shape::joined ? Token::text : Token::open, group->open);
}

bool Printer::take_shortcut(Frame& frame, Lines& lines) {
  constexpr std::size_t longest_separator = 256;  // a batch is held whole, with a separator for each of its values
  const std::string_view separator = frame.parts.shortcut ? lines.separator() : "";
  if (separator.empty() || separator.size() > longest_separator) return false;
  batch_.clear();
  const std::size_t count = frame.parts.shortcut(frame.next, separator, batch_);
  if (count == 0) return false;
  if (frame.next > 0) lines.add(Token::comma);
  lines.add(Token::text, batch_);
  frame.next += count;
  return true;
}

void Printer::print_next(Frame& frame, Lines& lines) {
  const std::size_t index = frame.next++;
  Fragment part = frame.parts.at(index);
  const void* identity = expand(part.node);
  const std::string* text = std::get_if<std::string>(&part.node);
  const bool is_short = text != nullptr && text->size() <= longest_filling;
  const bool fills = is_short && frame.last_was_short && frame.shape == Group::Shape::sequence;
  frame.last_was_short = is_short;
  if (fills) return lines.add(Token::filling, *text);
  if (frame.shape == Group::Shape::pairs && index % 2 == 1) {
    lines.add(Token::text, ": ");
  } else if (index > 0 && frame.shape != Group::Shape::joined) {
    lines.add(Token::comma);
  }
  if (!part.label.empty()) lines.add(Token::text, part.label);
  start(std::move(part.node), identity, lines);
}

void Printer::close(Lines& lines) {
  const Frame& frame = frames_.back();
  const std::size_t outermost_cycle = frame.outermost_cycle;
  lines.add(frame.shape == Group::Shape::joined ? Token::text : Token::close, frame.close);
  if (frame.node != nullptr) {
    open_.erase(frame.node);
    if (rehearsal_ != nullptr && outermost_cycle >= frames_.size())
      rehearsal_->remember(frame.node, frame.spent_before);
  }
  frames_.pop_back();
  if (!frames_.empty()) frames_.back().outermost_cycle = std::min(frames_.back().outermost_cycle, outermost_cycle);
}

}  // namespace brine::text
