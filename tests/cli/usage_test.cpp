#include <brine/error.hpp>
#include <brine/version.hpp>

#include <fmt/core.h>

#include "shell.hpp"
#include "support/pickles.hpp"

namespace brine::test {
namespace {

TEST_CASE_METHOD(Shell, "help and version go to standard output") {
  CHECK(output({"--version"}) == "brine " + std::string(version()) + '\n');
  CHECK(has(output({"--help"}), "convert"));
  CHECK(has(output({"ls", "--help"}), "--checksum"));
  CHECK(err.empty());
}

TEST_CASE_METHOD(Shell, "bad usage exits with 2") {
  const std::string file = input_file("views.pt");
  check_failure(2, "name a command", {});
  check_failure(2, "unknown command 'frobnicate'", {"frobnicate"});
  check_failure(2, "FILE is required", {"ls"});
  check_failure(2, "--colour", {"ls", file, "--colour"});
  check_failure(2, "not a regular expression", {"ls", file, "--include", "a", "--include", "("});
  check_failure(2, "REGEX=TEXT", {"ls", file, "--rename", "a"});
  check_failure(2, "the limits are memory", {"ls", file, "--limit", "speed=1"});
  check_failure(2, "--python2-strings", {"show", file, "--python2-strings", "ebcdic"});
  check_failure(2, "--strict", {"check", file, "--allow", "a.b"});
  check_failure(2, "not a dtype", {"convert", file, "out.pt", "--dtype", "float33"});
  check_failure(2, "--protocol", {"convert", file, "out.pkl", "--protocol", "6"});
  check_failure(2, ".safetensors", {"convert", file, "out.gguf"});
  for (const std::string amount : {"", "-1", "1.5G", "2X", "2GB", "99999999999T"}) {
    check_failure(2, "not an amount", {"ls", file, "--limit", "work=" + amount});
  }
}

TEST_CASE_METHOD(Shell, "a bad file exits with 1, through every command") {
  for (const std::string command : {"ls", "show", "json", "graph", "dis", "check"}) {
    check_failure(1, "absent", {command, "absent"});
    check_failure(1, "empty", {command, "-"});
  }
}

TEST_CASE_METHOD(Shell, "limits take suffixes and none, and the last one wins") {
  const std::string file = input_file("views.pt");
  check_failure(1, "--limit names=N", {"ls", "--limit", "names=3", file});
  CHECK(brine({"ls", "--limit", "names=3", "--limit", "names=none", file}) == 0);
  in = std::string("T\0\x10\0\0", 5) + std::string(4096, 'x') + '.';
  check_failure(1, "more than 2048 bytes", {"json", "-", "--limit", "output=2KiB"});
  CHECK(brine({"json", "-", "--limit", "output=1m"}) == 0);
}

TEST_CASE_METHOD(Shell, "a limit applies on top of a preset in either order, and holds for paths") {
  const std::string file = input_file("views.pt");
  check_failure(1, "--limit names=N", {"ls", "--limit", "names=3", "--limits", "none", file});
  check_failure(2, "default, strict, none", {"ls", "--limits", "loose", file});
  in = "Vx\n" + repeated("2\x86", 24) + '.';
  check_failure(1, "limit", {"json", "--limits", "strict", "-"});
  in = "N" + repeated("\x85", 3000) + '.';
  const std::string path = repeated("[0]", 3000);
  CHECK(output({"json", "-", path}) == "null\n");
  check_failure(1, "work", {"json", "-", path, "--limit", "work=8K"});
}

TEST_CASE_METHOD(Shell, "the manual page and the completions have every option that the help has") {
  std::string page = output({"manual"});
  std::erase(page, '\\');
  const std::vector<std::string> texts{page, output({"completions", "bash"}), output({"completions", "zsh"})};
  const std::string fish = output({"completions", "fish"});
  for (const std::string command : {"ls", "stats", "diff", "check", "convert", "show", "json", "graph", "dis"}) {
    const std::string help = output({command, "--help"});
    for (std::size_t at = help.find("\n  --"); at != std::string::npos; at = help.find("\n  --", at + 1)) {
      const std::string option = help.substr(at + 5, help.find_first_of(" \n", at + 5) - at - 5);
      INFO(command << " --" << option);
      for (const std::string& text : texts) CHECK(has(text, "--" + option));
      CHECK(has(fish, fmt::format("{}' -l {} ", command, option)));
    }
  }
  check_failure(2, "bash, zsh, fish", {"completions", "csh"});
}

TEST_CASE_METHOD(Shell, "messages name flags, and no C++") {
  in = "\x82\x07.";
  check_failure(1, "extension code 7 is unknown", {"show", "-"});
  CHECK_FALSE(has(err, "::"));
  CHECK(has(output({"ls", utf8(fixture("chores/values.pkl"))}), "a mask hides 1 of the array's 2 values\n"));
}

TEST_CASE_METHOD(Shell, "a failed write is reported") {
  console.out = [](ByteSpan) { throw Error(ErrorCode::io, "the disk is full"); };
  check_failure(1, "the disk is full", {"ls", input_file("views.pt")});
  check_failure(1, "the disk is full", {"--help"});
}

}  // namespace
}  // namespace brine::test
