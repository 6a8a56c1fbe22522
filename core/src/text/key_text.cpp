// Keys as text: in names, in paths and in messages.

#include "graph/describe.hpp"
#include "text/literals.hpp"
#include "text/python_notation.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/value_text.hpp>

#include <algorithm>

namespace brine::detail {
namespace {

bool is_plain_name(std::string_view name) {
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; };
  return !name.empty() && name.size() <= 100 && is_letter(name.front()) &&
         std::ranges::all_of(name, [&](char c) { return is_letter(c) || (c >= '0' && c <= '9'); });
}

}  // namespace

KeyText key_text(Value key, Budget& budget, std::uint64_t most_bytes) {
  budget.work().spend(price::printed_object);
  text::Meter meter(budget);
  text::PythonNotation notation(meter, text::Objects::as_saved);
  text::Output output(budget.work(), nullptr);  // a key's text is no output of the operation
  text::OneLine line(output, ", ");
  text::Printer(notation, meter).print(key, line, [&] { return output.size() > most_bytes; });
  std::string whole = output.finish();
  if (whole.size() <= most_bytes) return {std::move(whole)};
  while (most_bytes > 0 && (static_cast<unsigned char>(whole[most_bytes]) & 0xC0U) == 0x80) --most_bytes;
  whole.resize(most_bytes);
  return {std::move(whole), true};
}

std::string brief_repr(Value value) {
  try {
    return repr(value, {.work = 16U << 10U, .output = 200});
  } catch (const Error&) {
    return fmt::format("<{}>", describe(value));
  }
}

void append_step(std::string& path, std::string_view name) {
  if (!is_plain_name(name)) {
    path += '[' + text::str_literal(name) + ']';
  } else {
    path.append(path.empty() ? "" : ".").append(name);
  }
}

void append_step(std::string& path, Value key, Budget& budget) {
  if (const auto index = key.get_if<std::int64_t>()) {
    path += fmt::format("[{}]", *index);
  } else if (const auto name = key.get_if<Str>(); name && is_plain_name(name->view())) {
    append_step(path, name->view());
  } else {
    const KeyText spelled = key_text(key, budget, budget.limits().name_length.floor);
    path += fmt::format("[{}{}]", spelled.text, spelled.is_cut ? "..." : "");
  }
}

void append_brief_step(std::string& path, Value key) {
  if (const auto name = key.get_if<Str>(); name && is_plain_name(name->view())) return append_step(path, name->view());
  path += '[' + brief_repr(key) + ']';
}

}  // namespace brine::detail
