#include <brine/pytorch/diff.hpp>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "support/pickles.hpp"

namespace brine::test {
namespace {

using pytorch::Change;
using pytorch::DiffOptions;
using pytorch::DiffReport;
using Names = std::vector<std::string>;

DiffReport diff_files(const std::string& a, const std::string& b, const DiffOptions& options = {}) {
  return pytorch::diff(pytorch::open(fixture("chores/" + a)), pytorch::open(fixture("chores/" + b)), options);
}

DiffReport diff_pickles(const std::string& a, const std::string& b, const DiffOptions& options = {}) {
  return pytorch::diff(pytorch::open(Source(Buffer(a))), pytorch::open(Source(Buffer(b))), options);
}

Names changed_names(const DiffReport& report) {
  Names names;
  for (const Change& change : report.changed) names.push_back(change.name);
  return names;
}

TEST_CASE("diff tells names, shapes, dtypes, elements and other values apart") {
  const DiffReport report = diff_files("before.pt", "after.pt");
  CHECK(report.only_in_a == Names{"model.old"});
  CHECK(report.only_in_b == Names{"model.new", "config.seed"});
  REQUIRE(changed_names(report) ==
          Names{"model.fc.weight", "model.steps", "model.norm.weight", "model.head.weight", "epoch", "config.lr"});
  CHECK(report.same_tensors == 1);  // with its NaN and its infinity
  CHECK(report.notes.empty());

  double absolute = 0;
  double relative = 0;
  std::istringstream(read_file(fixture("chores/gap.txt"))) >> absolute >> relative;
  const Change& weight = report.changed[0];
  CHECK((weight.kind == Change::Kind::elements && weight.compared == 12 && weight.differing == 2));
  CHECK((weight.max_abs_diff == absolute && weight.max_rel_diff == relative));
  CHECK(report.changed[1].max_abs_diff == 1);  // beyond the digits of a double
  CHECK((report.changed[2].kind == Change::Kind::dtype && report.changed[2].max_abs_diff == 0));
  CHECK((report.changed[3].kind == Change::Kind::shape && report.changed[3].b == "float32 [3, 4]"));
  CHECK((report.changed[4].kind == Change::Kind::value && report.changed[4].a == "3"));
}

TEST_CASE("a tolerance lets numbers and dtypes differ") {
  const DiffReport report = diff_files("before.pt", "after.pt", {.tolerance = {{.absolute = 0.01}}});
  CHECK(changed_names(report) == Names{"model.fc.weight", "model.steps", "model.head.weight", "epoch"});
  CHECK(report.changed[0].differing == 1);
  CHECK(changed_names(diff_files("before.pt", "after.pt", {.tolerance = {{.relative = 10}}})) ==
        Names{"model.head.weight"});
  CHECK_FALSE(diff_pickles("I1\n.", "F1\n.").is_same());
  CHECK(diff_pickles("I1\n.", "F1\n.", {.tolerance = pytorch::Tolerance()}).is_same());
  CHECK_ERROR(invalid_argument, "tolerance", diff_pickles("N.", "N.", {.tolerance = {{.absolute = -1}}}));
}

TEST_CASE("against a format with no structure only tensors count, and a note says what did not") {
  const DiffReport report = diff_files("before.pt", "before.safetensors");
  CHECK(report.is_same());
  CHECK(report.notes == Names{"A: only tensors were compared, and not 'epoch', 'config'"});
}

TEST_CASE("selections apply to both sides of a diff, and to other values") {
  CHECK(changed_names(diff_files("before.pt", "after.pt", {.selection = {.under = "config"}})) == Names{"lr"});
  const DiffReport picked =
      diff_files("before.pt", "after.pt", {.selection = {.includes = {"bias", "name", "absent"}}});
  CHECK(picked.is_same());
  CHECK(picked.notes == Names{"no name to include matches 'absent'"});
  CHECK(diff_files("before.pt", "after.pt", {.selection = {.includes = {"old|new"}, .renames = {{"old", "new"}}}})
            .is_same());
  CHECK(changed_names(diff_pickles("(dVa\n(dVx\nI1\nss.", "(dVb\n(dVx\nI2\nss.",
                                   {.selection = {.renames = {{"a", "b"}}}})) == Names{"b.x"});
  CHECK(diff_files("before.pt", "after.pt", {.selection = {.includes = {"epoch"}}, .tensors_only = true}).is_same());
  CHECK(diff_files("before.pt", "values.pkl", {.selection = {.under = "config"}}).only_in_a == Names{"lr", "name"});
  CHECK_ERROR(not_found, "did you mean 'model'",
              diff_files("before.pt", "after.pt", {.selection = {.under = "modle"}}));
}

TEST_CASE("every kind of tensor equals itself") {
  const DiffReport report = diff_files("kinds.pt", "kinds.pt");
  CHECK(report.is_same());
  CHECK(report.same_tensors == 42);
}

TEST_CASE("layouts do not matter to a diff, and sparse tensors need no dense form") {
  const pytorch::StateDict all = pytorch::open(fixture("chores/kinds.pt")).state_dict();
  const auto compare = [&](const char* a, const char* b) {
    return pytorch::diff(pytorch::StateDict({{"x", all.at(a)}}), pytorch::StateDict({{"x", all.at(b)}}), {});
  };
  CHECK(compare("csr", "bsc").is_same());
  CHECK(compare("csr", "float32").changed.at(0).differing < 42);
  CHECK(compare("negated", "float32").changed.at(0).max_rel_diff == 2);
  CHECK(compare("uint64", "int64").changed.at(0).differing == 0);
  const Change vast = diff_files("vast.pt", "vast-changed.pt").changed.at(0);
  CHECK((vast.compared == 1'000'000'000'000 && vast.differing == 1 && vast.max_abs_diff == 0.5));
}

TEST_CASE("a NaN against a number differs under any tolerance, by no amount") {
  const auto one = [](float number) {
    return pytorch::StateDict({{"x", pytorch::Tensor(std::vector{number, 0.F}, {2})}});
  };
  const Change change = pytorch::diff(one(NAN), one(1), {}, {.tolerance = {{1e30, 1e30}}}).changed.at(0);
  CHECK((change.differing == 1 && change.not_finite == 1 && !change.max_abs_diff));
  CHECK(pytorch::diff(one(-0.F), one(0), {}).is_same());
}

TEST_CASE("plain pickles are equal whatever their protocol and order") {
  const DiffReport report = diff_files("values.pkl", "values-reversed.pkl");
  INFO(pytorch::to_json(report));
  CHECK(report.is_same());
}

TEST_CASE("each changed value of a pickle is told under its own name") {
  const DiffReport report = diff_files("values.pkl", "values-changed.pkl");
  CHECK(changed_names(report) == Names{"big", "text", "kind", "set", "day", "decimal", "point.x",
                                       "by_day.datetime.date(2020, 1, 2)", "counter.a", "counter.b", "words", "objects",
                                       "masked", "cycle.0", "first.depth", "second.depth", "array"});
  CHECK(report.only_in_a.empty());
  CHECK(report.only_in_b == Names{"longer.1"});
  CHECK(report.not_compared.empty());
}

TEST_CASE("calls whose results a pickle drops make a difference") {
  CHECK_FALSE(diff_pickles("N.", "cos\nsystem\n(Vls\ntR0N.").is_same());
}

TEST_CASE("a diff of deep or doubling graphs ends") {
  const std::string deep = repeated("\x85", 50'000) + '.';
  CHECK(diff_pickles("N" + deep, "N" + deep).is_same());
  CHECK(diff_pickles("N" + deep, "K\1" + deep).changed.size() == 1);
  const std::string doubling = repeated("2\x86", 60) + '.';
  CHECK(diff_pickles("N" + doubling, "N" + doubling).is_same());
  const DiffReport report = diff_pickles("N" + doubling, "K\1" + doubling);
  CHECK((report.has_differences() && report.notes.size() == 1));
}

}  // namespace
}  // namespace brine::test
