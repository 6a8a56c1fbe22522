// The process around the commands: its arguments, standard streams and signals.

#include <brine/error.hpp>
#include <cli/run.hpp>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#else
#include <unistd.h>
#endif

namespace {

volatile std::sig_atomic_t caught_signal = 0;

void note_signal(int number) {
  caught_signal = number;
  std::signal(number, SIG_DFL);  // a second one ends the process at once
}

/// Signals keep their usual effect until there is a file to clean up, which is when this is first asked.
bool should_stop(bool& is_watching) {
  if (!std::exchange(is_watching, true)) {
    for (const int number : {SIGINT, SIGTERM}) {
      if (std::signal(number, note_signal) == SIG_IGN) std::signal(number, SIG_IGN);
    }
  }
  return caught_signal != 0;
}

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_terminal(int descriptor) { return isatty(descriptor) != 0 && environment("TERM") != "dumb"; }

void write_output(brine::ByteSpan bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() && std::fflush(stdout) == 0) return;
  throw brine::Error(brine::ErrorCode::io,
                     "cannot write to standard output: " + std::generic_category().message(errno));
}

/// Empty unless standard input may still be growing.
brine::Reader pipe_reader() {
  if (std::ftell(stdin) >= 0 && !is_terminal(0)) return {};
  return [](std::span<std::byte> buffer) -> std::size_t {
    const auto size = static_cast<unsigned>(std::min<std::size_t>(buffer.size(), 1U << 30U));
    while (true) {
      if (const auto count = read(0, buffer.data(), size); count >= 0) return count;
      if (errno == EINTR) continue;
      throw brine::Error(brine::ErrorCode::io, "cannot read standard input: " + std::generic_category().message(errno));
    }
  };
}

int run_process(const std::vector<std::string>& arguments, bool terminal_has_colour) {
  bool is_watching = false;
  const brine::cli::Console console{
      .out = write_output,
      .err = [](brine::ByteSpan bytes) { std::fwrite(bytes.data(), 1, bytes.size(), stderr); },
      .read_pipe = pipe_reader(),
      .is_terminal = is_terminal(1),
      .colour = terminal_has_colour && is_terminal(1) && environment("NO_COLOR").empty(),
      .progress = is_terminal(2),
      .should_stop = [&] { return should_stop(is_watching); },
  };
  const int status = brine::cli::run(arguments, console);
  if (caught_signal != 0) std::raise(caught_signal);  // so that a calling script stops too
  return status;
}

}  // namespace

#ifdef _WIN32

int wmain(int count, wchar_t** words) {
  _setmode(0, _O_BINARY);
  _setmode(1, _O_BINARY);
  std::vector<std::string> arguments;
  for (int i = 1; i < count; ++i) {
    const std::u8string word = std::filesystem::path(words[i]).u8string();
    arguments.emplace_back(word.begin(), word.end());
  }
  return run_process(arguments, !environment("WT_SESSION").empty());  // the old console shows escapes as text
}

#else

int main(int count, char** words) {
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size is then an error like a full disk
  return run_process({words + (count > 0 ? 1 : 0), words + count}, true);
}

#endif
