#include <brine/pytorch/check.hpp>

#include <map>

#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "support/pickles.hpp"

namespace brine::test {
namespace {

namespace fs = std::filesystem;
using pytorch::CheckOptions;
using pytorch::FileCheck;
using Globals = std::vector<std::string>;

const CheckOptions strictly{.load = {.strict = true}};
const std::string runs_a_shell = "cposix\nsystem\n(Vls\ntR.";

FileCheck check_bytes(const std::string& bytes, const CheckOptions& options = {}) {
  return pytorch::check(Source(Buffer(bytes)), options).files.at(0);
}

TEST_CASE("check lists every unknown global, and strict mode refuses them all") {
  const std::string pickle = "(cposix\nsystem\ncdatetime\ndate\nctorch\nSize\ncapp\nThing\nt.";
  const FileCheck lenient = check_bytes(pickle);
  CHECK((lenient.is_ok() && lenient.refused.empty()));
  CHECK(lenient.globals == Globals{"posix.system", "datetime.date", "torch.Size", "app.Thing"});
  CHECK(lenient.unknown == Globals{"posix.system", "app.Thing"});
  const FileCheck strict = check_bytes(pickle, strictly);
  CHECK(strict.refused == lenient.unknown);
  check_error(strict.error.value(), ErrorCode::refused, "'posix.system', 'app.Thing'");
}

TEST_CASE("check tells of the globals before a fault, after a computed class, and in an appended pickle") {
  const FileCheck broken = check_bytes("cposix\nsystem\n(Vls\ntR\xff");
  CHECK((!broken.is_ok() && broken.unknown == Globals{"posix.system"}));

  const std::string computed = "cbuiltins\ndict\n)R)R0" + runs_a_shell;
  CHECK(check_bytes(computed).notes.size() == 1);
  const FileCheck refused = check_bytes(computed, strictly);
  check_error(refused.error.value(), ErrorCode::refused, "computes");
  CHECK(refused.refused == Globals{"posix.system"});

  CHECK(check_bytes("N." + runs_a_shell, strictly).refused == Globals{"posix.system"});
}

TEST_CASE("a wildcard allows a package, but no way out of it") {
  CheckOptions options = strictly;
  options.allow = {"omegaconf.*", "app.*.Config", "app.Outer.Inner"};
  const auto allows = [&](const std::string& module, const std::string& name) {
    return check_bytes("\x80\x04V" + module + "\nV" + name + "\n\x93.", options).is_ok();
  };
  CHECK(allows("omegaconf.nodes", "AnyNode"));
  CHECK(allows("app.train.v2", "Config"));
  CHECK(allows("app", "Outer.Inner"));
  CHECK_FALSE(allows("app.train", "Configure"));
  CHECK_FALSE(allows("omegaconf_evil", "Node"));
  CHECK_FALSE(allows("omegaconf.omegaconf", "os.system"));
}

TEST_CASE("check counts tensors without naming them") {
  const FileCheck file = pytorch::check(fixture("chores/kinds.pt"), {.load = {.limits = {.names = 0}}}).files.at(0);
  CHECK((file.is_ok() && file.format == Format::pytorch_zip && file.verified_crcs > 0));
  CHECK(file.tensors == 41);
  CHECK(pytorch::check(fixture("chores/before.safetensors")).files.at(0).tensors == 6);
  CHECK(pytorch::check(fixture("chores/vast.pt")).files.at(0).unreadable_tensors == 0);
}

TEST_CASE("an odd tensor gets a note, and an array that contradicts itself fails a check") {
  const FileCheck odd = check_bytes("ctorch._utils\n_rebuild_tensor_v2\n(I1\ntR.");
  CHECK((odd.is_ok() && odd.unreadable_tensors == 1 && odd.notes.size() == 1));
  std::string pickle = read_file(fixture("chores/values.pkl"));
  pickle.replace(pickle.rfind("K\3\x85"), 2, "K\4");  // the shape of the last array
  CHECK(check_bytes(pickle).error.value().code() == ErrorCode::malformed);
}

TEST_CASE("check examines every pickle under a folder whatever its name, and counts the rest") {
  const ScratchFolder folder;
  fs::create_directory(folder / "logs");
  fs::copy_file(fixture("chores/before.safetensors"), folder / "model.safetensors");
  write_file(folder / "training_args.bin", runs_a_shell);
  write_file(folder / "logs/notes.txt", "cposix\nsystem\n(Vls\ntR and so on");
  write_file(folder / "logs/empty.pkl", "");
  write_file(folder / "config.json", R"({"layers": 2})");
  write_file(folder / "vocab.txt", "cat\ndog\nis\na\n");
  write_file(folder / ".gitkeep", "");

  const pytorch::CheckReport report = pytorch::check(folder.path(), strictly);
  std::map<std::string, bool> verdicts;
  for (const FileCheck& file : report.files) verdicts[fs::path(file.file).filename().string()] = file.is_ok();
  CHECK(verdicts ==
        std::map<std::string, bool>{
            {"empty.pkl", false}, {"model.safetensors", true}, {"notes.txt", false}, {"training_args.bin", false}});
  CHECK(report.skipped.size() == 3);
  CHECK_FALSE(report.is_ok());
}

TEST_CASE("a check of nothing fails") {
  const ScratchFolder folder;
  write_file(folder / "README.md", "# A model\n");
  check_error(pytorch::check(folder.path()).files.at(0).error.value(), ErrorCode::not_found, "holds no pickle");
  check_error(pytorch::check(folder / "absent.pt").files.at(0).error.value(), ErrorCode::io, "absent.pt");
  CHECK_FALSE(pytorch::check(folder / "README.md").is_ok());
}

TEST_CASE("an index whose shards are missing fails a folder, unless a whole file stands beside it") {
  const ScratchFolder folder;
  write_file(folder / "model.safetensors.index.json", R"({"weight_map": {"a": "model-00001-of-00002.safetensors"}})");
  CHECK_FALSE(pytorch::check(folder.path()).is_ok());
  fs::copy_file(fixture("chores/before.safetensors"), folder / "model.safetensors");
  CHECK(pytorch::check(folder.path()).is_ok());
}

TEST_CASE("pickles of a stream are checked one by one, up to a fault") {
  const std::string stream = "N." + runs_a_shell + "K\1.\xff";
  const auto summary = [](const FileCheck& file) { return file.file + (file.is_ok() ? " ok, " : " bad, "); };
  std::string streamed;
  std::size_t position = 0;
  pytorch::check_each(
      reader_over(stream, position, 3), [&](const FileCheck& file) { streamed += summary(file); }, strictly);
  CHECK(streamed == "-#1 ok, -#2 bad, -#3 ok, -#4 bad, ");

  CheckOptions options = strictly;
  options.each = true;
  std::string whole;
  for (const FileCheck& file : pytorch::check(Source(Buffer(stream)), options).files) whole += summary(file);
  CHECK(whole == streamed);
}

}  // namespace
}  // namespace brine::test
