#include "text/python_notation.hpp"

#include <brine/internal/entry_point.hpp>

#include <algorithm>

namespace brine {
namespace {

std::string write_repr(Value value, const Writer* writer, const Limits& limits) {
  detail::Budget budget = detail::EntryPoint::budget_for(value, limits);
  text::Meter meter(budget);
  return text::Reprs(meter, text::Objects::as_read)(value, writer);
}

/// Fitting text to a width takes several times as long as making it.
class PaidLines final : public text::Lines {
 public:
  PaidLines(text::Lines& lines, detail::Account& work) noexcept : lines_(lines), work_(work) {}

  void add(text::Token token, std::string_view part) override {
    work_.spend(detail::price::printed_part + (token == text::Token::open ? detail::price::printed_level : 0));
    lines_.add(token, part);
  }

 private:
  text::Lines& lines_;
  detail::Account& work_;
};

std::string write_pretty(Value value, const Writer* writer, const PrettyOptions& options) {
  constexpr std::size_t indent = 2;
  detail::Budget budget = detail::EntryPoint::budget_for(value, options.limits);
  text::Meter meter(budget);
  text::PythonNotation notation(meter, text::Objects::as_read, &options);
  text::Output output(meter.output(), writer, &budget.memory());
  text::Fitted fitted(output, options.width, indent);
  PaidLines lines(fitted, budget.work());
  text::Printer(notation, meter).print(value, lines);
  return output.finish();
}

}  // namespace

std::string repr(Value value, const Limits& limits) { return write_repr(value, nullptr, limits); }
void repr(Value value, const Writer& output, const Limits& limits) { write_repr(value, &output, limits); }

std::string pretty(Value value, const PrettyOptions& options) { return write_pretty(value, nullptr, options); }
void pretty(Value value, const Writer& output, const PrettyOptions& options) { write_pretty(value, &output, options); }

fmt::format_context::iterator detail::ReprFormatter::format(Value value, fmt::format_context& context) const {
  const std::string text = fmt::format(fmt::runtime(fmt::format("{{:{}}}", spec_)), repr(value));
  return std::copy(text.begin(), text.end(), context.out());
}

}  // namespace brine
