#include "cli/shell.hpp"

namespace brine::test {
namespace {

std::string table_samples() { return utf8(fixture("tables/samples.pkl")); }

}  // namespace

TEST_CASE("ls lists the tensors of a file whose tables pass a limit") {
  Shell shell;
  CHECK(
      has(shell.output({"ls", "--json", "--limits", "strict", utf8(fixture("tables/false.pkl"))}), R"("tensors": [)"));
  CHECK(has(shell.err, "the tables are not listed"));
}

TEST_CASE("convert writes a table in the format of the extension, or of --to") {
  Shell shell;
  const ScratchFolder folder;
  shell.output({"convert", table_samples(), utf8(folder / "shop.arrow"), "--under", "shop"});
  CHECK(shell.err.empty());
  CHECK(read_file(folder / "shop.arrow").starts_with("ARROW1"));
  CHECK(shell.output({"convert", table_samples(), "-", "--to", "jsonl", "--under", "shop", "--columns", "sold,size"}) ==
        "{\"sold\":3,\"size\":\"s\"}\n{\"sold\":null,\"size\":\"l\"}\n{\"sold\":7,\"size\":null}\n");
  CHECK(shell.output({"convert", utf8(fixture("tables/pandas-0.25.pkl")), "-", "--to", "csv", "--under",
                      "['labels tuples']", "--columns", "('v', '1'),('v', '1')"}) ==
        "\"('v', '1')\",\"('v', '1')\"\r\n0,0\r\n");
}

TEST_CASE("convert finds the only table, and says what it changed or left out") {
  Shell shell;
  CHECK(shell.output({"convert", table_samples(), "-", "--to", "csv", "--under", "nested"}) == "0\r\n1\r\n2\r\n");
  CHECK(has(shell.err, "wrote the table at nested.runs[0].log"));
  CHECK(has(shell.output({"convert", table_samples(), "-", "--to", "csv", "--under", "formulas"}), "'=1+1"));
  CHECK(has(shell.err, "before 4 texts"));
  CHECK(
      has(shell.output({"convert", table_samples(), "-", "--to", "csv", "--under", "formulas", "--exact"}), "\n=1+1"));
  CHECK(shell.err.empty());
  shell.output({"convert", table_samples(), "-", "--to", "csv", "--under", "['unknown array']"});
  CHECK(has(shell.err, "left out column 'odd'"));
}

TEST_CASE("convert says why it has no table to write") {
  Shell shell;
  shell.check_failure(2, "choose one with --under: shop, zones", {"convert", table_samples(), "-", "--to", "csv"});
  shell.check_failure(1, "holds no table", {"convert", utf8(fixture("files/value.pkl")), "-", "--to", "csv"});
  shell.check_failure(1, "Arrow IPC stream", {"convert", table_samples(), "-", "--to", "csv", "--under", "polars"});
  shell.check_failure(1, "did you mean 'price'",
                      {"convert", table_samples(), "-", "--to", "csv", "--under", "shop", "--columns", "item,prise"});
  shell.check_failure(2, "do not apply", {"convert", table_samples(), "-", "--to", "csv", "--dtype", "float16"});
}

TEST_CASE("ls, show, json and check know tables") {
  Shell shell;
  CHECK(has(shell.output({"ls", table_samples()}), "  shop: DataFrame, 3 rows x 5 columns\n"));
  CHECK(has(shell.output({"ls", "--json", table_samples()}),
            R"({"path": "shop", "kind": "DataFrame", "rows": 3, "columns": 5})"));
  CHECK(
      shell.output({"show", table_samples(), "long", "--width", "32"}).starts_with("     column 0  ...  column 11\n"));
  CHECK(shell.output({"json", "--data", table_samples(), "subclass"}) == "[{\"a\":1}]\n");
  CHECK(has(shell.err, "left out the attribute 'owner'"));
  shell.output({"check", "--strict", utf8(fixture("tables/pandas-3.0.pkl"))});
}

TEST_CASE("json --data gives rows, and notes what they leave out") {
  Shell shell;
  const std::string rare = utf8(fixture("tables/rare.pkl"));
  CHECK(shell.output({"json", "--data", rare, "['attrs in a cell']"}) == "[{\"0\":[{\"a\":1}]}]\n");
  CHECK(has(shell.err, "left out the attribute 'attrs'"));
  CHECK(has(shell.output({"json", "--data", table_samples()}), R"("subclass":[{"a":1}])"));
  CHECK(has(shell.err, "subclass: left out the attribute 'owner'"));
}

TEST_CASE("ls lists the record arrays of NumPy's files") {
  Shell shell;
  CHECK(has(shell.output({"ls", utf8(fixture("tables/records.npz"))}), "  log: record array, 3 rows x 2 columns\n"));
}

}  // namespace brine::test
