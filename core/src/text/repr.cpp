#include "text/python_notation.hpp"

#include <brine/internal/describe.hpp>

#include <algorithm>

namespace brine {
namespace {

std::string write_repr(Value value, const Writer* writer, const Limits& limits) {
  text::Meter meter(value, limits);
  return text::Reprs(meter)(value, writer);
}

std::string write_pretty(Value value, const Writer* writer, const PrettyOptions& options) {
  constexpr std::size_t indent = 2;
  text::Meter meter(value, options.limits);
  text::PythonNotation notation(meter, &options);
  text::Output output(meter.output(), writer);
  text::Fitted layout(output, options.width, indent);
  text::Printer(notation, meter).print(value, layout);
  return output.finish();
}

}  // namespace

std::string repr(Value value, const Limits& limits) { return write_repr(value, nullptr, limits); }
void repr(Value value, const Writer& output, const Limits& limits) { write_repr(value, &output, limits); }

std::string pretty(Value value, const PrettyOptions& options) { return write_pretty(value, nullptr, options); }
void pretty(Value value, const Writer& output, const PrettyOptions& options) { write_pretty(value, &output, options); }

std::string text::brief_repr(Value value) {
  try {
    return repr(value, {.work = 16U << 10U, .output = 200});
  } catch (const Error&) {
    return fmt::format("<{}>", detail::describe(value));
  }
}

fmt::format_context::iterator detail::ReprFormatter::format(Value value, fmt::format_context& context) const {
  const std::string text = fmt::format(fmt::runtime(fmt::format("{{:{}}}", spec_)), repr(value));
  return std::copy(text.begin(), text.end(), context.out());
}

}  // namespace brine
