#include <brine/pytorch/checkpoint.hpp>

#include <fmt/core.h>

#include "shell.hpp"
#include "support/archives.hpp"
#include "support/text_checks.hpp"

namespace brine::test {
namespace {

using namespace std::string_literals;

/// Clears the screen, sets the title, ends a JSON string, and reverses what follows.
const std::string hostile =
    "\x1b[2J\x1b]0;x\a\r\x7f\xc2\x9b\",\\\0\xe2\x80\xae"s;  // NOLINT(misc-misleading-bidirectional)

std::string short_str(const std::string& text) { return "\x8c"s + static_cast<char>(text.size()) + text; }
std::string global_of(const std::string& module, const std::string& name) {
  return short_str(module) + short_str(name) + '\x93';
}

std::string checkpoint_of(const std::string& name, const std::string& type, const std::string& device,
                          const std::string& folder = "a") {
  const std::string storage = "(Vstorage\n" + global_of("torch", type) + "V0\n" + short_str(device) + "I1\ntQ";
  const std::string tensor = "ctorch._utils\n_rebuild_tensor_v2\n(" + storage + "I0\n))\x89}tR";
  return zip_of({{folder + "/data.pkl", "}" + short_str(name) + tensor + "s."},
                 {folder + "/data/0", folder == "a" ? "four" : ""},
                 {folder + "/version", "3"}});
}

TEST_CASE_METHOD(Shell, "wherever a file has text, every command prints it as text, and JSON stays valid") {
  const std::string files[] = {
      checkpoint_of(hostile, "FloatStorage", "cpu"),
      checkpoint_of("w", hostile, "cpu"),
      checkpoint_of("w", "FloatStorage", hostile),
      checkpoint_of("w", "FloatStorage", "cpu", hostile),
      global_of(hostile, hostile) + ")\x81}" + short_str(hostile) + short_str(hostile) + "sb.",
      "cpathlib\nPosixPath\n" + short_str(hostile) + "\x85R.",
      "cnumpy\ndtype\n" + short_str(hostile) + "\x85R.",
      "U\x02\x9b\xffQ.",
      short_str("\xed\xa0\x80") + ".",
      "I" + hostile + "\n.",
  };
  const ScratchFolder folder;
  const std::vector<std::string> commands[] = {
      {"ls", "-"},
      {"ls", "-", "--json"},
      {"ls", "-", "--under", "absent"},
      {"show", "-"},
      {"show", "-", "absent"},
      {"json", "-"},
      {"graph", "-"},
      {"dis", "-"},
      {"check", "-"},
      {"check", "-", "--strict"},
      {"convert", "-", utf8(folder / "out.pt")},
  };
  for (const std::string& file : files) {
    in = file;
    for (const std::vector<std::string>& command : commands) {
      const int status = brine(command);
      CAPTURE(&file - files, command, out, err);
      CHECK(status <= 1);
      CHECK(is_plain_text(out + err));
      const bool is_json = command[0] == "json" || command[0] == "graph" || command.back() == "--json";
      if (is_json && status == 0) CHECK(JsonGrammar::accepts(out));
    }
  }
}

TEST_CASE_METHOD(Shell, "a hostile name stays a name in a safetensors header") {
  const ScratchFolder folder;
  in = checkpoint_of(hostile, "FloatStorage", "cpu");
  output({"convert", "-", utf8(folder / "out.safetensors")});
  const std::string file = read_file(folder / "out.safetensors");
  CHECK(JsonGrammar::accepts(file.substr(8, file.size() - 12)));
  CHECK(chars_of(pytorch::open(Buffer(file)).state_dict().at(hostile).bytes().bytes()) == "four");
}

TEST_CASE_METHOD(Shell, "check lists a global, and strict mode refuses it, however it is spelled") {
  in = GENERATE("cm\nf\n."s, "cm\nf\n0N."s, "(im\nf\n."s, "(cm\nf\no."s, "Vf\nq\0010Vm\nh\1\x93."s, "cm\nf\nQ."s,
                "ccopyreg\n_reconstructor\n(cm\nf\ncbuiltins\nobject\nNtR."s, "}Ncm\nf\nsNNs."s);
  CAPTURE(in);
  CHECK(has(output({"check", "-"}), "\n  m.f  <- not known data\n"));
  check_failure(1, "m.f", {"check", "-", "--strict"});
  CHECK(brine({"check", "-", "--strict", "--allow", "m.f"}) == 0);
}

TEST_CASE_METHOD(Shell, "a name with invisible characters does not pass for another") {
  const std::string hidden = "\xe2\x80\x8b\xf3\xa0\x81\x81";
  const std::string escaped = R"(\u200b\U000e0041)";
  in = global_of("collections" + hidden, "OrderedDict") + ")R.";
  for (const char* command : {"check", "show", "dis"}) CHECK(has(output({command, "-"}), "collections" + escaped));
  check_failure(1, "collections" + escaped, {"check", "-", "--strict"});
  in = checkpoint_of("w" + hidden, "FloatStorage", "cpu");
  for (const char* command : {"ls", "stats"}) CHECK(has(output({command, "-"}), "w" + escaped));
}

TEST_CASE_METHOD(Shell, "listings are held to the output and work limits") {
  in = checkpoint_of("w", "FloatStorage", "cpu");
  for (const char* command : {"ls", "dis", "check"}) {
    check_failure(1, "'output' limit", {command, "-", "--limit", "output=20"});
  }
  in = std::string(1000, 'N') + ".";
  check_failure(1, "'work' limit", {"dis", "-", "--limit", "work=10K"});
}

TEST_CASE("the judges of text can say no") {
  for (const char* text : {"\x1b", "\xc2\x9b", "\xff", "\xc0\x80", "\xed\xa0\x80", "\xe2\x80"}) {
    CHECK_FALSE(is_plain_text(text));
  }
  for (const char* text : {"", "[1,]", "{1:2}", "[}", "01", "1.", "NaN", "\"\n\"", R"("\x")", "1 1", "[[]"}) {
    CHECK_FALSE(JsonGrammar::accepts(text));
  }
}

}  // namespace
}  // namespace brine::test
