// Exceptions, as records of their class, arguments, message and attributes.

#include "types/types.hpp"

#include <brine/internal/value_text.hpp>
#include <brine/internal/words.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace brine::types {
namespace {

constexpr std::string_view os_errors =
    "OSError BlockingIOError BrokenPipeError ChildProcessError ConnectionAbortedError ConnectionError "
    "ConnectionRefusedError ConnectionResetError FileExistsError FileNotFoundError InterruptedError IsADirectoryError "
    "NotADirectoryError PermissionError ProcessLookupError TimeoutError IOError EnvironmentError";
constexpr std::string_view unicode_errors = "UnicodeDecodeError UnicodeEncodeError UnicodeTranslateError";
/// These have their message first, and details after it.
constexpr std::string_view detailed_errors = "SyntaxError IndentationError TabError BaseExceptionGroup ExceptionGroup";
constexpr std::string_view other_errors =
    "ArithmeticError AssertionError AttributeError BaseException BufferError EOFError Exception FloatingPointError "
    "GeneratorExit ImportError IndexError KeyError KeyboardInterrupt LookupError MemoryError ModuleNotFoundError "
    "NameError NotImplementedError OverflowError PythonFinalizationError RecursionError ReferenceError RuntimeError "
    "StopAsyncIteration StopIteration SystemError SystemExit TypeError UnboundLocalError UnicodeError ValueError "
    "ZeroDivisionError Warning BytesWarning DeprecationWarning EncodingWarning FutureWarning ImportWarning "
    "PendingDeprecationWarning ResourceWarning RuntimeWarning SyntaxWarning UnicodeWarning UserWarning";

/// A pickle does not say what a class derives from, but exceptions are made by a call and are named as such.
bool is_named_as_exception(Object object) {
  if (object.recipe().via != Via::call || !object.items().empty() || !object.entries().empty()) return false;
  // One number alone is as likely to be a member of an enum of error codes.
  if (object.args().size() == 1 && object.args()[0].kind() == Kind::integer && !object.state()) return false;
  const std::string_view name = object.type()->name();
  return std::ranges::any_of(std::array{"Error", "Exception", "Warning", "DoesNotExist"},
                             [&](std::string_view ending) { return name.ends_with(ending); });
}

/// `str(error)`, unless the class has a `__str__` of its own.
Value message_of(Object error, Builder& builder) {
  constexpr std::size_t longest = 4096;
  Conversion conversion(builder);
  const auto repr = [&](Value value) {
    const detail::KeyText spelled = detail::key_text(value, conversion.budget(), longest);
    return spelled.is_cut ? spelled.text + "..." : spelled.text;
  };
  const Tuple args = error.args();
  const auto is_text = [&](std::size_t index) { return index < args.size() && args[index].kind() == Kind::str; };
  const std::string_view name = error.type()->module() == "builtins" ? error.type()->name() : "";
  if (args.empty()) return builder.str("");
  if (detail::is_one_of(name, os_errors) && is_text(1)) {
    std::string text = fmt::format("[Errno {}] {}", repr(args[0]), args[1].as<std::string_view>());
    if (args.size() > 2) text += ": " + repr(args[2]);
    if (args.size() > 4) text += " -> " + repr(args[4]);
    return builder.str(text);
  }
  if (detail::is_one_of(name, unicode_errors) && is_text(args.size() - 1)) return args[args.size() - 1];
  if (is_text(0) && name != "KeyError" && (args.size() == 1 || detail::is_one_of(name, detailed_errors)))
    return args[0];
  return builder.str(repr(args.size() == 1 ? args[0] : args));
}

Reading build_exception(Object error, Builder& builder) {
  const Global type = error.type().value();
  const Dict fields = builder.dict();
  builder.set_item(fields, "class", builder.str(fmt::format("{}.{}", type.module(), type.name())));
  builder.set_item(fields, "args", error.args());
  builder.set_item(fields, "message", message_of(error, builder));
  builder.spend(detail::cost_of_attributes(error));
  bool is_partial = !detail::is_attribute_state(error.state().value_or(Value())) || !error.kwargs().empty();
  for (const auto [name, value] : Value(error).attrs()) {
    // AttributeError repeats its arguments in its state.
    const bool is_taken = name == "class" || name == "args";
    if (!is_taken) builder.set_item(fields, name, value);
    is_partial = is_partial || name == "class";
  }
  return {.role = Role::record, .content = fields, .is_guess = true, .is_partial = is_partial};
}

}  // namespace

void add_exceptions(Registry& types) {
  std::vector<Spelling> built_in;
  for (const std::string_view names : {os_errors, unicode_errors, detailed_errors, other_errors}) {
    built_in.push_back({"builtins", std::string(names)});
  }
  types.add_type({.spellings = std::move(built_in),
                  .recognizes = is_named_as_exception,
                  .role = Role::record,
                  .build = build_exception,
                  .text_field = "message"});
}

}  // namespace brine::types
