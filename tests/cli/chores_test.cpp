#include "shell.hpp"

namespace brine::test {
namespace {

std::string chore_file(const std::string& name) { return utf8(fixture("chores/" + name)); }

TEST_CASE_METHOD(Shell, "ls --depth rolls names up") {
  CHECK(output({"ls", chore_file("before.safetensors"), "--include", "fc|old", "--depth", "2"}) ==
        "name   tensors  parameters  size\n"
        "model        3          17  68 B\n"
        "  fc         2          16  64 B\n"
        "  old        1           1   4 B  float32 [1]\n"
        "\n"
        "3 tensors, 17 parameters, 68 B\n");
  CHECK(has(output({"ls", "--json", "--depth", "1", chore_file("before.pt")}),
            R"({"name": "model", "level": 0, "tensors": 6, "parameters": 30, "bytes": 124, "tied": 0})"));
  CHECK(has(output({"ls", "--json", input_file("views.pt")}), R"("tied_to": "base")"));
}

TEST_CASE_METHOD(Shell, "stats marks what is not finite, and --finite fails on it") {
  const std::string file = chore_file("before.pt");
  CHECK(output({"stats", file, "--under", "model", "--include", "bias|norm"}) ==
        "name         dtype    min  max  mean  std  nan  inf  zeros\n"
        "fc.bias      float32    1    2   1.5  0.5    1    1      0  NOT FINITE\n"
        "norm.weight  float32    1    1     1    0    0    0      0\n");
  CHECK(err.empty());
  check_failure(1, "'model.fc.bias'", {"stats", "--finite", file});
  CHECK(brine({"stats", "--finite", "--exclude", "bias", "--threads", "1", file}) == 0);
  CHECK(output({"stats", "--json", "--include", "steps", file}) ==
        "{\"tensors\": [\n"
        R"(  {"name": "model.steps", "min": 4611686018427387904, "max": 4611686018427387904, )"
        R"("mean": 4.611686018427388e+18, "std": 0.0, "nan": 0, "inf": 0, "zeros": 0, "count": 1})"
        "\n]}\n");
  CHECK(brine({"stats", "--finite", chore_file("vast.pt")}) == 0);
  CHECK(err == "brine: there are no figures for 'meta'\n");
  console.is_terminal = console.progress = true;
  CHECK(has(output({"stats", file, "--include", "bias"}), "█              █"));
  CHECK(has(err, "100%"));
}

TEST_CASE_METHOD(Shell, "diff exits as diff does") {
  const std::string before = chore_file("before.pt");
  CHECK(output({"diff", before, before}).empty());
  CHECK(err.empty());
  CHECK(brine({"diff", before, chore_file("after.pt"), "--exclude", "fc|config"}) == 1);
  CHECK(out ==
        "- model.old: only in A\n"
        "+ model.new: only in B\n"
        "~ model.steps: 1 of 1 element differs, by up to 1 (relative: 2.1684e-19)\n"
        "~ model.norm.weight: float32 [4] -> float16 [4]; the values are equal\n"
        "~ model.head.weight: float32 [2, 4] -> float32 [3, 4]\n"
        "~ epoch: 3 -> 4\n"
        "\n"
        "4 changed, 1 only in A, 1 only in B, 0 tensors the same\n");
  CHECK(brine({"diff", before, chore_file("after.pt"), "--include", "fc|norm", "--atol", "0.3", "--json"}) == 0);
  CHECK(out.starts_with(R"({"only_in_a": [], "only_in_b": [], "changed": [], )"));
  check_failure(2, "absent", {"diff", before, "absent"});
  check_failure(2, "--rtol", {"diff", before, before, "--rtol", "nan"});
  check_failure(2, "only one side", {"diff", "-", "-"});
}

TEST_CASE_METHOD(Shell, "check goes through many files and folders") {
  const ScratchFolder folder;
  write_file(folder / "args.bin", "(cposix\nsystem\ncapp.nodes\nNode\nt.");
  write_file(folder / "allowed.txt", "# ours\n  app.*  # all of it\r\n\n");
  const std::string allowed = utf8(folder / "allowed.txt");
  CHECK(has(output({"check", utf8(folder / "args.bin")}), "  posix.system  <- not known data\n"));
  CHECK(brine({"check", "--strict", "--allow-file", allowed, chore_file("before.pt"), utf8(folder.path()), "absent"}) ==
        1);
  CHECK(has(out, "  posix.system  <- refused\n  app.nodes.Node\nFAILED\n"));
  CHECK(out.ends_with("3 examined, 2 failed, 1 skipped\n"));

  CHECK(brine({"check", "--json", "--strict", utf8(folder.path())}) == 1);
  CHECK(has(out, R"(args.bin", "format": "pickle", "ok": false, "globals": ["posix.system", "app.nodes.Node"])"));
  CHECK(out.find('\n') == out.size() - 1);
  CHECK(has(err, "skipped 1 file"));
  CHECK_FALSE(has(err, "::"));
}

TEST_CASE_METHOD(Shell, "a selection that matches nothing gets a note") {
  CHECK(output({"ls", chore_file("before.pt"), "--include", "wieght"}) == "no tensors\n");
  CHECK(err == "brine: no name to include matches 'wieght'\n");
  output({"stats", chore_file("before.pt"), "--exclude", "."});
  CHECK(err == "brine: the selection leaves no tensor\n");
}

}  // namespace
}  // namespace brine::test
