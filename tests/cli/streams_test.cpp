#include <algorithm>

#include "shell.hpp"

namespace brine::test {
namespace {

TEST_CASE_METHOD(Shell, "every command notes what follows the first pickle or checkpoint") {
  const ScratchFolder folder;
  for (const std::string& first : {read_file(fixture("writing/config.pkl")), read_file(fixture("chores/legacy.pt"))}) {
    in = first + first;
    for (const std::string command : {"ls", "stats", "show", "json", "graph", "dis"}) {
      INFO(command);
      output({command, "-"});
      CHECK(has(err, "after the end"));
    }
    output({"convert", "-", utf8(folder / "out.pt")});
    CHECK(has(err, "after the end"));
    write_file(folder / "first", first);
    output({"diff", "-", utf8(folder / "first")});
    CHECK(has(err, "after the end"));
  }
}

TEST_CASE_METHOD(Shell, "--each reads all pickles, with a shared memo where they need one") {
  in = "(lp0\nI1\na.(dVa\ng0\ns.";
  CHECK(output({"json", "--each", "-"}) == "[1]\n{\"a\":[1]}\n");
  CHECK(err.empty());
  CHECK(output({"show", "--shared-memo", "-"}) == "[1]\n{'a': [1]}\n");
  CHECK(has(output({"dis", "--each", "-"}), "      9  STOP\n     10  MARK\n"));
  CHECK(output({"ls", "--each", "-"}) == "#1\nno tensors\n\n#2\nno tensors\n");
  CHECK(output({"check", "--each", "-"}).ends_with("2 examined, 0 failed, 0 skipped\n"));
  in += "\xff";
  check_failure(1, "byte 20", {"json", "--each", "-"});
  CHECK(out == "[1]\n{\"a\":[1]}\n");
}

TEST_CASE_METHOD(Shell, "many tiny pickles that share a memo are not each granted the whole file's work") {
  // The model's bookkeeping is searched every time, but is no part of its data.
  in = "\x80\x02"
       "cdjango.db.models.base\nmodel_unpickle\n)Rq\1}V_state\n](" +
       std::string(30'000, ']') + "esb.";
  for (int i = 0; i < 1000; ++i) in += "\x80\x02h\1.";
  check_failure(1, "'work'", {"json", "--data", "--shared-memo", "--limits", "strict", "-"});
}

TEST_CASE_METHOD(Shell, "all parts of a stream together are held to one limit on work") {
  std::string pickle = "\x80\x02]";
  for (int i = 0; i < 10; ++i) pickle += "2\x86";  // it prints as 1,024 lists
  pickle += '.';
  for (const std::string& part : {pickle, read_file(fixture("chores/before.pt"))}) {
    for (const std::string command : {"json", "show", "ls", "dis"}) {
      INFO(command);
      in = part;
      output({command, "--each", "--limit", "work=1M", "-"});
      for (int i = 0; i < 2000; ++i) in += part;
      check_failure(1, "'work'", {command, "--each", "--limit", "work=1M", "-"});
    }
  }
}

TEST_CASE_METHOD(Shell, "--each reads appended checkpoints and arrays") {
  for (const std::string name : {"chores/legacy.pt", "chores/before.pt", "chores/array.npy"}) {
    INFO(name);
    in = read_file(fixture(name)) + read_file(fixture(name));
    CHECK(std::ranges::count(output({"ls", "--each", "--json", "-"}), '\n') == 2);
    CHECK(err.empty());
  }
}

TEST_CASE_METHOD(Shell, "from a pipe, each pickle is printed before the next is waited for") {
  for (const std::string command : {"json", "show", "dis", "ls", "check"}) {
    INFO(command);
    std::vector<std::string> arrivals{"hea", "derK", "\1.", "K\2.", ""};
    std::vector<std::size_t> printed;
    console.read_pipe = [&](std::span<std::byte> buffer) {
      printed.push_back(out.size());
      return arrivals.at(printed.size() - 1).copy(reinterpret_cast<char*>(buffer.data()), buffer.size());
    };
    output({command, "--each", "--skip", "6", "-"});
    REQUIRE(printed.size() == 5);
    CHECK((printed[2] == 0 && printed[3] > 0 && printed[4] > printed[3]));
  }
}

TEST_CASE_METHOD(Shell, "a pipe of anything but plain pickles is read whole") {
  const std::string packed = read_file(fixture("chores/two.pkl.gz"));
  std::size_t used = 0;
  console.read_pipe = [&](std::span<std::byte> buffer) {
    const std::size_t count = packed.copy(reinterpret_cast<char*>(buffer.data()), 1, used);
    used += count;
    return count;
  };
  CHECK(output({"json", "--each", "-"}) == "[1]\n2\n");
}

TEST_CASE_METHOD(Shell, "--skip passes over a prefix") {
  in = "junk" + read_file(fixture("chores/before.pt"));
  CHECK(output({"json", "--skip", "4", "-", "epoch"}) == "3\n");
  CHECK(brine({"check", "--skip", "4", "-"}) == 0);
  check_failure(1, "passes the end", {"ls", "--skip", "1M", "-"});
}

TEST_CASE_METHOD(Shell, "the graph of a compressed pickle is that of the plain one") {
  in = "ctorch._utils\n_rebuild_tensor_v2\n(I1\ntR.";
  const std::string plain = output({"graph", "-"});
  CHECK(output({"graph", utf8(fixture("chores/odd-tensor.pkl.gz"))}) == plain);
  CHECK(err.empty());
}

TEST_CASE_METHOD(Shell, "a call whose result is dropped is noted") {
  in = "cos\nsystem\n(Vls\ntR0N.";
  CHECK(output({"json", "-"}) == "null\n");
  CHECK(has(err, "1 call whose result it drops"));
  CHECK(has(output({"graph", "-"}), "system"));
}

}  // namespace
}  // namespace brine::test
