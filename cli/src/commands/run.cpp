#include <brine/error.hpp>
#include <cli/run.hpp>

#include <new>

#include "commands/commands.hpp"

namespace brine::cli {
namespace {

ExitStatus dispatch(const Request& request, const Grammar& grammar, Screen& screen) {
  switch (request.command) {
    case Command::stats: return print_stats(request, screen);
    case Command::diff: return print_diff(request, screen);
    case Command::check: return check(request, screen);
    case Command::ls: list_tensors(request, screen); break;
    case Command::convert: convert(request, screen); break;
    case Command::show: show(request, screen); break;
    case Command::json: print_json(request, screen); break;
    case Command::graph: print_graph(request, screen); break;
    case Command::dis: print_opcodes(request, screen); break;
    case Command::manual: screen.write(manual_page(grammar)); break;
    case Command::completions: screen.write(completion_script(grammar, request.shell)); break;
  }
  return success;
}

/// Prints what was gathered before a fault, as `dis` needs, and then the one message.
ExitStatus report(Screen& screen, ExitStatus status, const std::string& message) {
  try {
    screen.flush();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the first fault is the one to tell
  }
  screen.note(message);
  return status;
}

}  // namespace

int run(std::span<const std::string> arguments, const Console& console) {
  Screen screen(console);
  Request request;
  // For diff, 1 means that the files differ.
  const auto fail = [&](const std::string& message) {
    return report(screen, request.command == Command::diff ? bad_usage : failure, message);
  };
  const auto refuse = [&](const std::string& message) {
    return report(screen, bad_usage, message + " (see 'brine --help')");
  };
  try {
    const Grammar grammar = grammar_for(request);
    const std::optional<std::string> help = parse(grammar, arguments);
    if (help) screen.write(*help);
    const ExitStatus status = help ? success : dispatch(request, grammar, screen);
    screen.finish();
    return status;
  } catch (const UsageError& error) {
    return refuse(error.what());
  } catch (const Error& error) {
    return error.code() == ErrorCode::invalid_argument ? refuse(error.what()) : fail(error.what());
  } catch (const Interrupted&) {
    return report(screen, interrupted, "interrupted; nothing was written");
  } catch (const std::bad_alloc&) {
    return fail("out of memory");
  } catch (const std::exception& error) {
    return fail(error.what());
  }
}

}  // namespace brine::cli
