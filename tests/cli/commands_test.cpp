#include <brine/pytorch/save.hpp>

#include "shell.hpp"

namespace brine::test {
namespace {

TEST_CASE_METHOD(Shell, "ls prints a table with totals") {
  CHECK(output({"ls", input_file("views.pt"), "--include", "^base", "--include", "^t|steps"}) ==
        "name    dtype    shape   size\n"
        "base    float32  [4, 6]  96 B\n"
        "tied    float32  [4, 6]  96 B  tied to base\n"
        "turned  float32  [6, 4]  96 B  tied to base\n"
        "steps   int64    [3]     24 B\n"
        "\n"
        "2 tensors, 27 parameters, 120 B (not counting 2 tied names)\n"
        "  float32: 1 tensor, 24 parameters, 96 B\n"
        "  int64: 1 tensor, 3 parameters, 24 B\n");
  CHECK(output({"ls", input_file("config.pkl")}) == "no tensors\n");
  CHECK(has(output({"ls", input_file("special.pt")}), "64 B  sparse_csr\n"));
  console.colour = true;
  CHECK(output({"ls", input_file("views.pt")}).starts_with("\x1b[1mname"));
}

TEST_CASE_METHOD(Shell, "ls --json gives descriptions, offsets and PyTorch's checksums") {
  const std::string file = input_file("views.pt");
  const std::string expected = read_file(fixture("writing/views.txt"));
  const std::string crc = expected.substr(expected.find('\n', expected.find("steps")) - 8, 8);
  const std::size_t offset = read_file(fixture("writing/views.pt")).find(std::string("\1\0\0\0\0\0\0\0\2", 9)) - 8;
  CHECK(output({"ls", "--json", "--checksum", "--include", "steps", file}) ==
        "{\"format\": \"pytorch_zip\", \"hidden\": 0, \"tensors\": [\n"
        R"(  {"name": "steps", "dtype": "int64", "shape": [3], "strides": [1], "device": "cpu", "file_offset": )" +
            std::to_string(offset) + R"(, "crc32": ")" + crc + "\"}\n]}\n");
  CHECK(has(output({"ls", "--checksum", file}), crc));
  CHECK(has(output({"ls", "--json", "--checksum", input_file("special.pt")}),
            R"("device": "meta", "file_offset": null, "crc32": null)"));
}

TEST_CASE_METHOD(Shell, "selections apply in a fixed order, and hidden tensors are mentioned") {
  const std::string file = input_file("training.pth");
  const std::string names = output({"ls", "--rename", "^(?=w)(w)e=$1E", "--rename", "ight=", "--exclude", "norm",
                                    "--strip-prefix", "fc.", "--under", "model", file});
  CHECK(has(names, "\nwE  "));
  CHECK(has(names, "\nbias  "));
  CHECK(has(names, "2 tensors"));
  CHECK(err == "brine: left out 1 tensor that a state dict would not hold; --all adds them\n");
  CHECK(has(output({"ls", "--all", file}), "model.fc.mask"));
  CHECK(err.empty());
  check_failure(1, "'model', 'history'", {"ls", "--under", "state_dict", file});
}

TEST_CASE_METHOD(Shell, "text from a file never reaches the terminal raw") {
  const std::string name = "a\x1b[2J\"\n";
  pytorch::save(pytorch::StateDict({{name, pytorch::Tensor(std::vector{1}, {1})}}),
                [&](ByteSpan bytes) { in += chars_of(bytes); });
  for (const std::string command : {"ls", "show", "json", "graph", "dis"}) {
    CHECK(has(output({command, "-"}), "[2J"));
    CHECK_FALSE(has(out, "\x1b"));
  }
  CHECK(has(output({"ls", "--json", "-"}), R"("a\u001b[2J\"\n")"));
  check_failure(1, R"(a\x1b[2J)", {"ls", "--under", "b", "-"});
  in = "cos\x1b\nsystem\n.";
  CHECK(has(output({"check", "-"}), R"(  os\x1b.system)"));
}

TEST_CASE_METHOD(Shell, "show and json print the whole or a path") {
  const std::string file = input_file("config.pkl");
  CHECK(output({"show", file}) ==
        "{'name': 'digits', 'layers': [{'width': 8}, {'width': 16}], 'day': datetime.date(2020, 1, 2)}\n");
  CHECK(output({"show", file, "layers[1].width"}) == "16\n");
  CHECK(output({"json", file, "layers[0]", "--indent", "1"}) == "{\n \"width\": 8\n}\n");
  CHECK(has(output({"show", input_file("views.pt")}), "'base': tensor(float32, [4, 6])"));
  CHECK(output({"show", input_file("views.pt"), "base"}).starts_with("tensor([["));
  CHECK(output({"json", "--data", input_file("views.pt"), "steps"}) == "[0,1,2]\n");
  CHECK(has(output({"json", input_file("views.pt"), "base"}), "\"float32\""));
  check_failure(1, "depth", {"show", file, "layers[0].depth"});

  in = "V" + std::string(5000, 'x') + "\n.";
  CHECK(output({"show", "-"}).size() < 5000);
  CHECK(output({"show", "-", "--full"}).size() == 5003);
}

TEST_CASE_METHOD(Shell, "Python 2 strings are read as asked") {
  in = "U\x01\xe9.";
  CHECK(output({"show", "-"}) == "b'\\xe9'\n");
  CHECK(output({"show", "-", "--python2-strings", "latin1"}) == "'\xc3\xa9'\n");
  CHECK(brine({"show", "-", "--python2-strings", "ascii"}) == 1);
}

TEST_CASE_METHOD(Shell, "graph takes a plain pickle as data, whatever it says about tensors") {
  in = "ctorch._utils\n_rebuild_tensor_v2\n(I1\ntR.";
  CHECK(has(output({"graph", "-"}), "_rebuild_tensor_v2"));
  CHECK(has(output({"graph", input_file("views.pt")}), "\"persistent\""));
}

TEST_CASE_METHOD(Shell, "dis prints opcodes up to the fault") {
  in = "\x80\x02(K\x01Va\nt.";
  const std::string opcodes =
      "      0  PROTO 2\n"
      "      2  MARK\n"
      "      3    BININT1 1\n"
      "      5    UNICODE 'a'\n"
      "      8  TUPLE\n";
  CHECK(output({"dis", "-"}) == opcodes + "      9  STOP\n");
  in.back() = '\xff';
  check_failure(1, "byte 9", {"dis", "-"});
  CHECK(out == opcodes);
  CHECK(has(output({"dis", input_file("training.pth")}), "BINPERSID"));
}

TEST_CASE_METHOD(Shell, "check names the format, the globals and trailing bytes") {
  in = read_file(fixture("writing/config.pkl")) + "xy";
  CHECK(output({"check", "--strict", "-"}) ==
        "format:   pickle\n"
        "protocol: 4\n"
        "tensors:  0\n"
        "CRCs:     none verified\n"
        "globals:  1\n"
        "  datetime.date\n"
        "ok\n");
  CHECK(has(err, "2 bytes"));
}

TEST_CASE_METHOD(Shell, "check --strict refuses what is not allowed") {
  in = "cos.path\njoin\n0capp\nThing\n.";
  CHECK(has(output({"check", "-"}), "  os.path.join  <- not known data\n  app.Thing  <- not known data\n"));
  check_failure(1, "os.path.join", {"check", "--strict", "-"});
  check_failure(1, "app.Thing", {"check", "--strict", "--allow", "os.path.join", "-"});
  CHECK(brine({"check", "--strict", "--allow", "os.path.join", "--allow", "app.Thing", "-"}) == 0);
}

TEST_CASE_METHOD(Shell, "check and convert catch a flipped bit that ls does not read") {
  const ScratchFolder folder;
  in = read_file(fixture("writing/views.pt"));
  CHECK(has(output({"check", "-"}), "members verified"));
  in[in.find(std::string("\1\0\0\0\0\0\0\0\2", 9))] ^= 2;
  CHECK(brine({"ls", "-"}) == 0);
  check_failure(1, "CRC", {"check", "-"});
  check_failure(1, "tensor 'steps'", {"convert", "-", utf8(folder / "out.safetensors")});
  CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE_METHOD(Shell, "convert selects, converts, and is silent unless there is something to say") {
  const ScratchFolder folder;
  const std::string target = utf8(folder / u8"gewicht\u00e9.safetensors");
  CHECK(output({"convert", input_file("views.pt"), target, "--include", "base", "--dtype", "bfloat16"}).empty());
  CHECK(err.empty());
  CHECK(has(output({"ls", target}), "base  bfloat16  [4, 6]  48 B\n\n1 tensor"));
  check_failure(1, "safetensors", {"graph", target});
  check_failure(1, "leaves no tensor", {"convert", input_file("views.pt"), target, "--include", "nothing"});

  CHECK(output({"convert", input_file("training.pth"), utf8(folder / "out.pt")}).empty());
  CHECK(has(err, "--all"));
  CHECK(has(err, "brine: written as a str: 'datetime.date'\n"));

  CHECK(brine({"convert", input_file("config.pkl"), utf8(folder / "out.pkl"), "--protocol", "3"}) == 0);
  CHECK(read_file(folder / "out.pkl").starts_with("\x80\x03"));
}

TEST_CASE_METHOD(Shell, "convert shows progress on a terminal, and stops when told to") {
  const ScratchFolder folder;
  console.should_stop = [] { return true; };
  check_failure(130, "interrupted", {"convert", input_file("views.pt"), utf8(folder / "out.pt")});
  check_failure(130, "interrupted", {"convert", input_file("config.pkl"), utf8(folder / "out.pkl")});
  CHECK(std::filesystem::is_empty(folder.path()));

  console.should_stop = [] { return false; };
  console.progress = true;
  CHECK(brine({"convert", input_file("views.pt"), utf8(folder / "out.pt")}) == 0);
  CHECK(has(err, "100%"));
  CHECK(err.ends_with("  \r"));
}

}  // namespace
}  // namespace brine::test
