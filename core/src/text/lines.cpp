#include "text/lines.hpp"

#include <algorithm>

namespace brine::text {
namespace {

constexpr std::string_view spaced_comma = ", ";

std::size_t columns_of(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; });
}

bool has_comma(Token token) { return token == Token::comma || token == Token::filling; }

}  // namespace

void Indented::add(Token token, std::string_view text) {
  if (has_comma(token)) output_ << separator_;
  if (token == Token::close) {
    separator_.resize(separator_.size() - indent_);
    output_ << separator().substr(1);
  }
  output_ << text;
  if (token == Token::open) {
    output_ << separator().substr(1);
    for (std::size_t i = 0; i < indent_; ++i) {
      output_ << " ";
      separator_ += ' ';
    }
  }
}

void Fitted::add(Token token, std::string_view text) {
  if (token == Token::open) open_.push_back(released_ + held_.size());
  held_.push_back({token, std::string(text), position_, 0});
  position_ += columns_of(text) + (has_comma(token) ? spaced_comma.size() : 0);
  if (text.find('\n') != text.npos) position_ += std::min<std::size_t>(width_, UINT16_MAX);  // it fits on no line
  if (token == Token::close) {
    if (open_.back() >= released_) held_[open_.back() - released_].end = position_;
    open_.pop_back();
  }
  release();
}

void Fitted::release() {
  for (; !held_.empty(); held_.pop_front(), ++released_) {
    const Held& next = held_.front();
    bool is_flat = flat_depth_ > 0;
    if (!is_flat && next.token == Token::open) {
      const bool is_closed = next.end != 0;
      is_flat = column_ + (is_closed ? next.end : position_) - next.start < width_;  // leaves room for a comma
      if (is_flat && !is_closed) return;
    }
    if (is_flat) {
      write_flat(next);
    } else {
      write_broken(next.token, next.text);
    }
  }
}

void Fitted::write_flat(const Held& held) {
  if (held.token == Token::open) ++flat_depth_;
  if (held.token == Token::close) --flat_depth_;
  if (has_comma(held.token)) write(spaced_comma);
  write(held.text);
}

void Fitted::write_broken(Token token, std::string_view text) {
  if (token == Token::filling && column_ + spaced_comma.size() + columns_of(text) < width_) {
    write(spaced_comma);
  } else if (has_comma(token)) {
    write(",");
    new_line();
  } else if (token == Token::close) {
    if (text.starts_with(',')) {  // a tuple of one
      write(",");
      text.remove_prefix(1);
    }
    --broken_depth_;
    new_line();
  }
  write(text);
  if (token == Token::open) {
    ++broken_depth_;
    new_line();
  }
}

/// The lines of a tensor or a table all start in the same column.
void Fitted::write(std::string_view text) {
  for (std::size_t end = text.find('\n'); end != text.npos; end = text.find('\n')) {
    output_ << text.substr(0, end);
    start_line();
    text.remove_prefix(end + 1);
  }
  output_ << text;
  column_ += columns_of(text);
}

void Fitted::new_line() {
  column_ = indent_ * broken_depth_;
  start_line();
}

void Fitted::start_line() {
  constexpr std::string_view spaces = "                                                                ";
  output_ << "\n";
  for (std::size_t left = column_; left > 0; left -= std::min(left, spaces.size())) output_ << spaces.substr(0, left);
}

}  // namespace brine::text
