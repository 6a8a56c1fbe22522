#include "buffers.hpp"

#include <brine/pytorch/classes.hpp>
#include <brine/text.hpp>

using namespace brine;
using namespace brine::c;

namespace {

/// Runs `print(Value, const Writer&, const brine_text_options&)`.
template <class Print>
brine_status print_value(brine_value value, const brine_text_options* options, const brine_output& output,
                         brine_error** error, Print print) noexcept {
  return guard(error, [&] {
    Output(output).stream([&](const Writer& writer) { print(from_c(value), writer, options_from_c(options)); });
  });
}

}  // namespace

brine_status brine_repr(brine_value value, const brine_text_options* options, brine_output output,
                        brine_error** error) {
  return print_value(value, options, output, error, [](Value root, const Writer& writer, const auto& given) {
    repr(root, writer, from_c(given.limits));
  });
}

brine_status brine_pretty(brine_value value, const brine_text_options* options, brine_output output,
                          brine_error** error) {
  return print_value(value, options, output, error, [](Value root, const Writer& writer, const auto& given) {
    PrettyOptions layout{.full = given.full, .describe = pytorch::describe_tensor, .limits = from_c(given.limits)};
    if (given.width != 0) layout.width = given.width;
    pretty(root, writer, layout);
  });
}

brine_status brine_json(brine_value value, const brine_text_options* options, brine_output output,
                        brine_error** error) {
  return print_value(value, options, output, error, [](Value root, const Writer& writer, const auto& given) {
    to_json(root, writer,
            {.indent = given.indent, .replace = pytorch::describe_tensor_as_dict, .limits = from_c(given.limits)});
  });
}

brine_status brine_data_json(brine_value value, const brine_text_options* options, brine_output output,
                             brine_error** error) {
  return print_value(value, options, output, error, [](Value root, const Writer& writer, const auto& given) {
    to_json(root, writer, {.indent = given.indent, .limits = from_c(given.limits), .data = true});
  });
}

brine_status brine_graph_json(brine_value value, const brine_text_options* options, brine_output output,
                              brine_error** error) {
  return print_value(value, options, output, error, [](Value root, const Writer& writer, const auto& given) {
    to_graph_json(root, writer, from_c(given.limits));
  });
}

brine_status brine_printable(brine_string text, brine_output output, brine_error** error) {
  return guard(
      error, [&] { Output(output).stream([&](const Writer& writer) { writer(bytes_of(printable(from_c(text)))); }); });
}
