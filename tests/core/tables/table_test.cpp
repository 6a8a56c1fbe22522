#include <brine/convert.hpp>
#include <brine/numpy.hpp>
#include <brine/reading.hpp>
#include <brine/text.hpp>
#include <map>

#include <boost/describe.hpp>

#include "core/tables/support.hpp"

namespace brine::test {
namespace {

struct Sale {
  std::optional<std::string> item;
  std::optional<double> price;
  std::optional<std::chrono::sys_time<std::chrono::milliseconds>> at;
};
BOOST_DESCRIBE_STRUCT(Sale, (), (item, price, at))

struct Sound {
  int sound;
};
BOOST_DESCRIBE_STRUCT(Sound, (), (sound))

template <class T>
using Cells = std::vector<std::optional<T>>;

}  // namespace

TEST_CASE("The manual's table") {
  const ScratchFolder folder;
  const std::filesystem::path path = fixture("tables/samples.pkl");

  brine::Registry classes;
  brine::tables::add_classes(classes);
  const brine::Document document = brine::load_file(path, {.classes = &classes});
  const auto sales = document.root()["shop"].as<std::vector<Sale>>();

  const brine::tables::Table table(document.root()["shop"]);
  const std::vector<std::optional<double>> prices = table["price"].to_vector<double>();
  brine::tables::write_file(table, brine::tables::FileFormat::arrow, folder / "shop.arrow");

  REQUIRE(sales.size() == 3);
  CHECK(sales[0].item == "tea");
  CHECK(sales[0].at.value_or(std::chrono::sys_days()).time_since_epoch().count() == 1'709'208'000'500);
  CHECK((!sales[1].price && !sales[1].at && !sales[2].item));
  CHECK(prices == Cells<double>{2.5, std::nullopt, 4.0});
  CHECK(read_file(folder / "shop.arrow") == written(table, tables::FileFormat::arrow).bytes);
}

TEST_CASE("Columns give typed cells after their document is gone") {
  const tables::Table shop = sample_table("shop");
  CHECK(shop.row_count() == 3);
  CHECK(shop["sold"].to_vector<std::uint8_t>() == Cells<std::uint8_t>{3, std::nullopt, 7});
  CHECK(shop["size"].to_vector<std::string>() == Cells<std::string>{"s", "l", std::nullopt});
  CHECK(shop["size"].categories().to_vector<std::string>() == Cells<std::string>{"s", "m", "l"});
  CHECK(shop["at"].get<std::string>(2) == "1969-12-31 23:59:59+00:00");
  CHECK(shop["price"].null_count() == 1);
  CHECK_ERROR(wrong_type, "expected numbers", shop["item"].get<int>(0));
  CHECK_ERROR(wrong_type, "expected strings", shop["sold"].get<std::string>(0));
  CHECK_ERROR(wrong_type, "float", shop["price"].get<int>(0));
  CHECK_ERROR(not_found, "no row 3", shop["price"].get<double>(3));
  CHECK_ERROR(not_found, "did you mean 'price'", shop["prise"]);
  CHECK_ERROR(wrong_type, "expected a table", tables::Table(Value(1)));
}

TEST_CASE("What is no table is told apart from what holds one") {
  const Document samples = load_tables("samples");
  CHECK_ERROR(wrong_type, "there is one inside it at shop, and ", tables::Table(samples.root()));
  Builder builder;
  CHECK_ERROR(wrong_type, "a NumPy array that has no fields",
              tables::Table(numpy::make_array(builder, std::vector{1.5})));
}

TEST_CASE("Columns can be chosen") {
  const tables::Table table = sample_table("shop", {.columns = {{"sold", "item"}}});
  CHECK(written(table, tables::FileFormat::csv).bytes.starts_with("sold,item\r\n3,tea\r\n"));
  CHECK_ERROR(not_found, "the table has 'item', 'price'", sample_table("shop", {.columns = {{"colour"}}}));
  CHECK(
      written(table, tables::FileFormat::csv, {.columns = {{"item", "sold"}}}).bytes.starts_with("item,sold\r\ntea,3"));
  CHECK_ERROR(not_found, "no column 'price'", written(table, tables::FileFormat::csv, {.columns = {{"price"}}}));
}

TEST_CASE("Objects take their common type, or else are JSON") {
  const tables::Table table = sample_table("objects");
  const auto type_of = [&](const char* name) { return to_string(table[name].type()); };
  for (const char* name : {"mixed", "records", "inexact", "cycle"}) CHECK(type_of(name) == "arrow.json<string>");
  CHECK(table["mixed"].to_vector<std::string>() == Cells<std::string>{"1", R"("two")", std::nullopt});
  CHECK(table["inexact"].get<std::string>(0) == "9007199254740993");
  CHECK(table["numbers"].to_vector<double>() == Cells<double>{1.0, 0.5, std::nullopt});
  CHECK(table["unsigned"].get<std::uint64_t>(0) == UINT64_MAX);
  CHECK_ERROR(out_of_range, "fits only uint64", table["unsigned"].get<std::int64_t>(0));
  CHECK(table["wide"].to_vector<std::string>() == Cells<std::string>{'1' + std::string(40, '0') + ".0", "-0.5", "3.0"});
  CHECK(table["surrogate"].get<std::string>(0) == R"(a\ud800)");
  CHECK(table["clock"].get<std::string>(0) == "01:02:03");
  CHECK(type_of("blobs") == "binary");
  CHECK(type_of("nothing") == "null");
  CHECK(mentions(table.notes(), "'mixed', 'records', 'inexact' and 'cycle' holds objects that fit no one column type"));
  CHECK(mentions(table.notes(), "'blobs' is binary"));
  CHECK(mentions(table.notes(), "'surrogate' holds surrogates"));
}

TEST_CASE("Record arrays and pyarrow's tables") {
  CHECK(written(sample_table("records"), tables::FileFormat::jsonl).bytes ==
        "{\"n\":1,\"s\":\"ab\",\"v\":[1.5,2.0]}\n{\"n\":2,\"s\":\"\",\"v\":[3.0,4.0]}\n");
  CHECK(written(sample_table("records with objects"), tables::FileFormat::csv).bytes ==
        "o,coarse,fine\r\na,1970-01-01 00:00:05,1970-01-01 00:00:00.000000007\r\n,,\r\n");
  const tables::Table table = sample_table("pyarrow");
  CHECK(written(table, tables::FileFormat::csv).bytes == "lists,chunks\r\n\"[1,2]\",a\r\n,b\r\n\"[3]\",b\r\n");
  CHECK(table["chunks"].codes().to_vector<int>() == Cells<int>{0, 1, 1});
}

TEST_CASE("A column that cannot be read does not block the others") {
  const Document samples = load_tables("samples");
  const Value frame = samples.root()["unknown array"];
  const auto table = frame.as<tables::Table>();
  CHECK(table.columns().size() == 1);
  CHECK(table.notes() ==
        std::vector<std::string>{"left out column 'odd': brine does not know the array class shop.Money"});
  CHECK_ERROR(unsupported, "shop.Money", table["odd"]);
  CHECK_ERROR(unsupported, "shop.Money", tables::Table(frame, {.columns = {{"odd"}}}));
  CHECK(frame.as<std::vector<Sound>>().at(1).sound == 1);
  CHECK(to_json(frame, {.data = true}).find("brine does not know the array class shop.Money") != std::string::npos);
}

TEST_CASE("A subclass is a table, and what else it holds is noted") {
  const Document samples = load_tables("samples");
  CHECK(mentions(tables::Table(samples.root()["subclass"]).notes(), "left out the attribute 'owner'"));
  CHECK(samples.root()["subclass"].as<std::vector<std::map<std::string, int>>>().at(0).at("a") == 1);
}

TEST_CASE("A table that holds more than its rows is partial, and JSON then has all of it") {
  const Document rare = load_tables("rare");
  CHECK(!reading_of(rare.root()["words"]).is_partial);
  for (const auto& [name, words] : {std::pair("attrs", "'attrs'"), {"named", "'name'"}, {"metadata", "'unit'"}}) {
    const Value table = rare.root()[name];
    CHECK((reading_of(table).role == Role::table && reading_of(table).is_partial));
    CHECK(to_json(table, {.data = true}).starts_with(R"({"$class":)"));
    CHECK(to_json(elements_of(table)) == R"([{"a":1}])");
    CHECK(mentions(tables::find_tables(table).at(0).notes, words));
    CHECK(mentions(written(table, tables::FileFormat::csv).notes, words));
  }
  CHECK(to_json(rare.root()["attrs"], {.data = true}).find(R"("attrs":{"unit":"kg"})") != std::string::npos);
  CHECK(written(rare.root()["metadata"], tables::FileFormat::arrow).notes.empty());
}

TEST_CASE("Unions are records, and long doubles their bytes") {
  const Document rare = load_tables("rare");
  const Written unions = written(rare.root()["unions"], tables::FileFormat::jsonl);
  CHECK(unions.bytes == R"({"sparse":{"n":null,"s":"a"},"dense":{"n":null,"s":"c"}}
{"sparse":{"n":2,"s":null},"dense":{"n":1,"s":null}}
{"sparse":null,"dense":null}
)");
  CHECK(mentions(unions.notes, "'sparse' and 'dense' holds a union"));
  const Written wide = written(rare.root()["long doubles"], tables::FileFormat::csv);
  CHECK(wide.bytes.starts_with("0\r\n00000000000000c0ff3f"));
  CHECK(mentions(wide.notes, "bytes of long doubles"));
}

TEST_CASE("GeoPandas' shapes keep their reference system in Arrow") {
  const Document rare = load_tables("rare");
  const tables::Column shapes = tables::Table(rare.root()["shapes"])["0"];
  CHECK((shapes.type().extension == "geoarrow.wkb" && shapes.type().extension_metadata == R"({"crs":"EPSG:4326"})"));
  const Written text = written(rare.root()["shapes"], tables::FileFormat::csv);
  CHECK(text.bytes == "0\r\n0101000000000000000000f03f0000000000000040\r\n\"\"\r\n");
  CHECK(mentions(text.notes, "without their reference system"));
}

TEST_CASE("Times in named zones have the offsets that Python gives them") {
  const Document rare = load_tables("rare");
  const tables::Table table(rare.root()["zoned"][0]);
  for (const auto [zone, texts] : rare.root()["zoned"][1].as<Dict>()) {
    const tables::Column column = table[zone.as<std::string>()];
    CHECK(column.type().zone == zone.as<std::string>());
    CHECK(column.to_vector<std::string>() == texts.as<Cells<std::string>>());
  }
  const tables::Column paris = tables::Table(rare.root()["dateutil"])["at"];
  CHECK((paris.type().zone == "Europe/Paris" && paris.get<std::string>(1) == "2021-03-29 00:00:00+02:00"));
  const Written unknown = written(rare.root()["unknown zones"], tables::FileFormat::csv);
  CHECK(unknown.bytes.ends_with("\n1970-01-01 00:00:00+00:00,1970-01-01 00:00:00+00:00\r\n"));
  CHECK(mentions(unknown.notes, "'Mars/Gale' and 'Europe' are written in UTC"));
}

TEST_CASE("Old pandas and polars are refused by name") {
  CHECK_ERROR(unsupported, "older than 0.17", sample_table("old"));
  CHECK_ERROR(unsupported, "state are an Arrow IPC stream", sample_table("polars"));
}

TEST_CASE("Tables are found with their paths and shapes") {
  const Document samples = load_tables("samples");
  const std::vector<tables::Found> found = tables::find_tables(samples.root());
  REQUIRE(found.size() == samples.root().size());
  for (const tables::Found& table : found) CHECK(at_path(samples.root(), table.path).is(table.value));
  CHECK((found[0].path == "shop" && found[0].kind == "DataFrame" && found[0].row_count == 3 &&
         found[0].column_count == 5));
  CHECK(std::ranges::count(found, "nested.runs[0].log", &tables::Found::path) == 1);
  CHECK(found.back().error.has_value());
}

TEST_CASE("A broken NumPy scalar among integers is not taken for one") {
  const std::string objects = "cnumpy\ndtype\n(VO8\nI0\nI1\ntR(I3\nV|\nNNNI-1\nI-1\nI63\ntb";
  const std::string cells = "(I1\ncnumpy.core.multiarray\nscalar\n(NVx\ntRl";
  const std::string array = "cnumpy.core.multiarray\n_reconstruct\n(cnumpy\nndarray\n(I0\ntVb\ntR(I1\n(I2\nt" +
                            objects + "I00\n" + cells + "tb";
  const Document index = load(Buffer(
      "cpandas.core.indexes.base\n_new_Index\n(cpandas.core.indexes.base\nIndex\n(Vdata\n" + array + "Vname\nNdtR."));
  CHECK(written(index.root(), tables::FileFormat::csv).bytes.find("scalar") != std::string::npos);
}

TEST_CASE("Rows as JSON") {
  const Document samples = load_tables("samples");
  CHECK(
      to_json(samples.root()["shop"], {.data = true})
          .starts_with(R"([{"item":"tea","price":2.5,"sold":3,"size":"s","at":"2024-02-29T12:00:00.500000+00:00"},)"));
  CHECK(to_json(samples.root()["repeated"], {.data = true}) == R"([{"a":1,"a.2":2,"a.1":3}])");
  CHECK(to_json(samples.root()["zones"], {.data = true}) ==
        R"([{"named":"1970-01-01T01:00:00.000000001+01:00[Europe/Berlin]","fixed":"2020-01-01T00:00:00+05:30"}])");
}

}  // namespace brine::test
