// What Arrow's own readers make of the output is tested in tests/interop.

#include <brine/tables/arrow_abi.h>
#include <brine/text.hpp>

#include "core/tables/support.hpp"

namespace brine::test {

using tables::FileFormat;

TEST_CASE("CSV follows RFC 4180") {
  const auto [text, notes] = written(sample_table("shop"), FileFormat::csv);
  CHECK(text ==
        "item,price,sold,size,at\r\n"
        "tea,2.5,3,s,2024-02-29 12:00:00.500000+00:00\r\n"
        "\"a,\"\"b\"\"\nc\",,,l,\r\n"
        ",4.0,7,,1969-12-31 23:59:59+00:00\r\n");
  CHECK(notes.empty());
  CHECK(written(sample_table("shop", {.columns = {{"price"}}}), FileFormat::csv).bytes ==
        "price\r\n2.5\r\n\"\"\r\n4.0\r\n");
}

TEST_CASE("CSV defuses formulas, unless it is to be exact") {
  const tables::Table table = sample_table("formulas");
  const Written safe = written(table, FileFormat::csv);
  CHECK(safe.bytes == "'=name,n\r\n'=1+1,-1\r\n'@x,2\r\n'-2,3\r\na=b,4\r\n\"\",5\r\n");
  CHECK(mentions(safe.notes, "before 4 texts"));
  const Written exact = written(table, FileFormat::csv, {.exact = true});
  CHECK(exact.bytes == "=name,n\r\n=1+1,-1\r\n@x,2\r\n-2,3\r\na=b,4\r\n\"\",5\r\n");
  CHECK(exact.notes.empty());
}

TEST_CASE("Text says what it has no room for") {
  const Written zones = written(sample_table("zones"), FileFormat::jsonl);
  CHECK(zones.bytes == "{\"named\":\"1970-01-01T01:00:00.000000001+01:00\",\"fixed\":\"2020-01-01T00:00:00+05:30\"}\n");
  CHECK(mentions(zones.notes, "the times in 'named' are written with their offsets"));
  const Written repeated = written(sample_table("repeated"), FileFormat::jsonl);
  CHECK(repeated.bytes == "{\"a\":1,\"a.2\":2,\"a.1\":3}\n");
  CHECK(mentions(repeated.notes, "written as 'a.2'"));
  CHECK(written(sample_table("objects", {.columns = {{"records"}}}), FileFormat::jsonl)
            .bytes.starts_with(R"({"records":{"a":1}})"));
}

TEST_CASE("Writing holds to the output limit, and then leaves no file") {
  const ScratchFolder folder;
  const FileFormat format = GENERATE(FileFormat::arrow, FileFormat::csv, FileFormat::jsonl);
  CHECK_ERROR(over_limit, "output",
              tables::write_file(sample_table("shop"), format, folder / "out", {.limits = {.output = 50}}));
  CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("Writing in batches writes what a whole table does") {
  const Document rare = load_tables("rare");
  for (const char* name : {"strided", "words", "chunks"}) {
    for (const FileFormat format : {FileFormat::arrow, FileFormat::csv, FileFormat::jsonl}) {
      const tables::Table table(rare.root()[name]);
      const Written streamed = written(rare.root()[name], format);
      CHECK(streamed.bytes == written(table, format).bytes);
      CHECK(streamed.notes == table.notes());
    }
  }
  CHECK(written(rare.root()["strided"], FileFormat::csv).bytes.ends_with("\n299,-299,s,149\r\n"));
  CHECK(written(rare.root()["chunks"], FileFormat::csv).bytes.ends_with("\n297\r\n298\r\n299\r\n"));
  CHECK(mentions(written(rare.root()["words"], FileFormat::csv).notes, "holds surrogates"));
}

TEST_CASE("Writing and showing need no memory for whole columns") {
  const Document rare = load_tables("rare");
  const Value sparse = rare.root()["sparse"];
  const Limits small{.memory = 3U << 20U};
  CHECK_ERROR(over_limit, "memory", tables::Table(sparse, {.limits = small}));
  const Written streamed = written(sparse, FileFormat::csv, {.limits = small});
  CHECK(streamed.bytes.ends_with("\n,999994\r\n1.5,999996\r\n,999998\r\n"));
  std::string text;
  tables::show(sparse, [&](ByteSpan bytes) { text += chars_of(bytes); }, {.limits = small});
  CHECK(text.ends_with("1.5\n999998              NaN\n\n[500000 rows x 1 column]"));
}

TEST_CASE("Threads write the same CSV as one does") {
  const Document rare = load_tables("rare");
  const Written alone = written(rare.root()["formulas"], FileFormat::csv);
  const Written shared = written(rare.root()["formulas"], FileFormat::csv, {.threads = 3});
  CHECK(alone.bytes.ends_with("\n'=1,139996\r\n'=1,139998\r\n"));
  CHECK((shared.bytes == alone.bytes));
  CHECK(mentions(shared.notes, "before 70000 texts"));
  CHECK_ERROR(over_limit, "output",
              written(rare.root()["formulas"], FileFormat::csv, {.threads = 3, .limits = {.output = 100'000}}));
}

TEST_CASE("A frame prints with its head, tail, dtypes and shape") {
  const Document samples = load_tables("samples");
  const auto shown = [&](const char* name, const tables::ShowOptions& options) {
    std::string text;
    tables::show(samples.root()[name], [&](ByteSpan bytes) { text += chars_of(bytes); }, options);
    return text;
  };
  CHECK(shown("shop", {}) == R"(       item    price   sold      size                                at
        str  float64  Int32  category               datetime64[us, UTC]
0       tea      2.5      3         s  2024-02-29 12:00:00.500000+00:00
1  a,"b"\nc      NaN   <NA>         l                               NaT
2       NaN      4.0      7       NaN         1969-12-31 23:59:59+00:00

[3 rows x 5 columns])");
  const std::string cut = shown("long", {.width = 32});
  CHECK(cut.starts_with("     column 0  ...  column 11\n"));
  CHECK(cut.find("4           4  ...          4\n...       ...  ...        ...\n25         25") != std::string::npos);
  CHECK(std::ranges::count(shown("long", {.full = true}), '\n') == 33);
  CHECK(shown("unknown array", {}).find("cannot read column 'odd'") != std::string::npos);
  CHECK(pretty(samples.root()).find("[3 rows x 5 columns]") != std::string::npos);
}

TEST_CASE("An exported stream outlives its table, and a column its batch") {
  ArrowArrayStream stream;
  sample_table("shop").export_stream(&stream);
  ArrowSchema schema;
  REQUIRE(stream.get_schema(&stream, &schema) == 0);
  REQUIRE(schema.n_children == 5);
  CHECK(std::string(schema.children[4]->format) == "tsu:UTC");
  CHECK(schema.children[3]->flags == ARROW_FLAG_NULLABLE + ARROW_FLAG_DICTIONARY_ORDERED);
  schema.release(&schema);

  ArrowArray batch;
  ArrowArray end;
  REQUIRE(stream.get_next(&stream, &batch) == 0);
  REQUIRE(stream.get_next(&stream, &end) == 0);
  CHECK(end.release == nullptr);
  stream.release(&stream);
  ArrowArray price = *batch.children[1];
  batch.children[1]->release = nullptr;
  batch.release(&batch);
  CHECK((price.length == 3 && price.null_count == 1 && static_cast<const double*>(price.buffers[1])[2] == 4.0));
  price.release(&price);
  CHECK((!stream.release && !schema.release && !batch.release && !price.release));
}

TEST_CASE("An exported column shares the input where that is aligned") {
  const std::string pickle = read_file(fixture("tables/samples.pkl"));
  int shared = 0;
  for (std::size_t shift = 0; shift < sizeof(double); ++shift) {
    const Buffer input = Buffer(std::string(shift, ' ') + pickle).slice(shift);
    const Document document = load(input);
    ArrowSchema schema;
    ArrowArray array;
    tables::Table(document.root()["shop"]).export_array(&schema, &array);
    const auto address = reinterpret_cast<std::uintptr_t>(array.children[1]->buffers[1]);
    CHECK(address % sizeof(double) == 0);
    shared += address - reinterpret_cast<std::uintptr_t>(input.data()) < input.size() ? 1 : 0;
    array.release(&array);
    schema.release(&schema);
  }
  CHECK(shared == 1);
}

}  // namespace brine::test
