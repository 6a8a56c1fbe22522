#pragma once

#include <cli/run.hpp>

#include <string>
#include <vector>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace brine::test {

inline std::string utf8(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

inline std::string input_file(const std::string& name) { return utf8(fixture("writing/" + name)); }

inline bool has(std::string_view text, std::string_view words) { return text.find(words) != std::string_view::npos; }

/// Runs commands, and keeps what the last one printed.
struct Shell {
  int brine(const std::vector<std::string>& arguments) {
    out.clear();
    err.clear();
    return cli::run(arguments, console);
  }

  /// The output of a command that must succeed.
  std::string output(const std::vector<std::string>& arguments) {
    const int status = brine(arguments);
    INFO(err);
    CHECK(status == 0);
    return out;
  }

  /// Checks that a command fails with this status and one message that has these words.
  void check_failure(int status, std::string_view words, const std::vector<std::string>& arguments) {
    const int actual = brine(arguments);
    INFO("expected '" << words << "' in: " << err);
    CHECK(actual == status);
    CHECK(has(err, words));
    CHECK(err.starts_with("brine: "));
    CHECK(err.find('\n') == err.size() - 1);
  }

  std::string in;
  std::string out;
  std::string err;
  cli::Console console{.out = [this](ByteSpan bytes) { out += chars_of(bytes); },
                       .err = [this](ByteSpan bytes) { err += chars_of(bytes); },
                       .read_input = [this] { return Source(Buffer(in)); }};
};

}  // namespace brine::test
