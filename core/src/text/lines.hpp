#pragma once

// Where the lines break. `Lines` is told of brackets, commas and text, in order.

#include "text/output.hpp"

#include <deque>
#include <vector>

namespace brine::text {

enum class Token {
  open,
  close,
  comma,
  text,
  filling,  ///< A comma and then text, which stays on the line if there is room.
};

class Lines {
 public:
  virtual void add(Token token, std::string_view text = {}) = 0;
  /// What stands between two fragments here. Empty if that depends on them.
  [[nodiscard]] virtual std::string_view separator() const noexcept { return {}; }

 protected:
  ~Lines() = default;
};

class OneLine final : public Lines {
 public:
  OneLine(Output& output, std::string_view comma) noexcept : output_(output), comma_(comma) {}

  void add(Token token, std::string_view text) override {
    if (token == Token::comma || token == Token::filling) output_ << comma_;
    output_ << text;
  }
  [[nodiscard]] std::string_view separator() const noexcept override { return comma_; }

 private:
  Output& output_;
  std::string_view comma_;
};

/// Gives every fragment a line.
class Indented final : public Lines {
 public:
  Indented(Output& output, std::size_t indent) : output_(output), indent_(indent) {}

  void add(Token token, std::string_view text) override;
  [[nodiscard]] std::string_view separator() const noexcept override { return separator_; }

 private:
  Output& output_;
  std::size_t indent_;
  std::string separator_ = ",\n";
};

/// Keeps a pair of brackets on one line if it fits in `width`, and otherwise gives each of its parts a line.
/// It holds back at most one line's worth of tokens until it knows which.
class Fitted final : public Lines {
 public:
  Fitted(Output& output, std::size_t width, std::size_t indent) : output_(output), width_(width), indent_(indent) {}

  void add(Token token, std::string_view text) override;

 private:
  struct Held {
    Token token;
    std::string text;
    std::size_t start;  // where it would be if all were on one line
    std::size_t end;    // of its closing bracket; 0 until that is known
  };

  void release();
  void write_flat(const Held& held);
  void write_broken(Token token, std::string_view text);
  void write(std::string_view text);
  void new_line();
  void start_line();

  Output& output_;
  std::size_t width_;
  std::size_t indent_;
  std::deque<Held> held_;
  std::vector<std::size_t> open_;  // the number of each open bracket among all tokens
  std::size_t released_ = 0;
  std::size_t position_ = 0;
  std::size_t column_ = 0;
  std::size_t broken_depth_ = 0;
  std::size_t flat_depth_ = 0;
};

}  // namespace brine::text
