#include <brine/error.hpp>
#include <cli/run.hpp>

#include <new>

#include "commands/commands.hpp"

namespace brine::cli {
namespace {

enum ExitStatus { success = 0, failure = 1, bad_usage = 2, interrupted = 130 };

void dispatch(const Request& request, Screen& screen) {
  switch (request.command) {
    case Command::help: return screen.write(request.help);
    case Command::ls: return list_tensors(request, screen);
    case Command::show: return show(request, screen);
    case Command::json: return print_json(request, screen);
    case Command::graph: return print_graph(request, screen);
    case Command::dis: return print_opcodes(request, screen);
    case Command::check: return check(request, screen);
    case Command::convert: return convert(request, screen);
  }
}

/// Prints what was gathered before a fault, as `dis` needs, and then the one message.
ExitStatus report(Screen& screen, ExitStatus status, const std::string& message) {
  try {
    screen.flush();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the first fault is the one to tell
  }
  screen.note(status == bad_usage ? message + " (see 'brine --help')" : message);
  return status;
}

}  // namespace

int run(std::span<const std::string> arguments, const Console& console) {
  Screen screen(console);
  try {
    dispatch(parse(arguments), screen);
    screen.flush();
    return success;
  } catch (const UsageError& error) {
    return report(screen, bad_usage, error.what());
  } catch (const Error& error) {
    return report(screen, error.code() == ErrorCode::invalid_argument ? bad_usage : failure, error.what());
  } catch (const Interrupted&) {
    return report(screen, interrupted, "interrupted; nothing was written");
  } catch (const std::bad_alloc&) {
    return report(screen, failure, "out of memory");
  } catch (const std::exception& error) {
    return report(screen, failure, error.what());
  }
}

}  // namespace brine::cli
