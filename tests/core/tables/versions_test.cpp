// Frames of every era, against what the pandas that wrote them says is in them.

#include <brine/load.hpp>
#include <brine/reading.hpp>
#include <brine/text.hpp>

#include "core/tables/support.hpp"

namespace brine::test {
namespace {

using tables::TypeId;

std::int64_t nanoseconds_in(tables::TimeUnit unit) {
  constexpr std::int64_t counts[]{1'000'000'000, 1'000'000, 1'000, 1};
  return counts[static_cast<int>(unit)];
}

// NOLINTNEXTLINE(misc-no-recursion): follows the fixture's lists
bool cell_is(const tables::Column& column, std::size_t row, Value expected) {
  if (column.is_null(row) || expected.is_none()) return column.is_null(row) && expected.is_none();
  bool is_same = true;
  switch (column.type().id) {
    case TypeId::boolean: return column.get<bool>(row) == expected.as<bool>();
    case TypeId::string:
    case TypeId::decimal: return column.get<std::string>(row) == expected.as<std::string>();
    case TypeId::timestamp:
    case TypeId::duration:
      return expected == column.get<std::int64_t>(row).value_or(0) * nanoseconds_in(column.type().unit);
    case TypeId::dictionary:
      return cell_is(column.categories(), column.codes().get<std::size_t>(row).value_or(0), expected);
    case TypeId::record:
      for (const auto [name, part] : expected.as<Dict>())
        is_same = is_same && cell_is(column.field(name.as<std::string>()), row, part);
      return is_same;
    case TypeId::list:
      is_same = column.items(row).size() == expected.size();
      for (std::size_t i = 0; i < expected.size(); ++i) is_same = is_same && cell_is(column.items(row), i, expected[i]);
      return is_same;
    default: return expected == column.get<double>(row).value_or(0);
  }
}

void check_table(const tables::Table& table, Items expected) {
  CHECK(table.notes().empty());
  REQUIRE(table.columns().size() == expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const tables::Column& column = table.columns()[i];
    CHECK(column.name() == expected[i][0].as<std::string>());
    REQUIRE(column.size() == expected[i][1].size());
    for (std::size_t row = 0; row < column.size(); ++row) {
      INFO(column.name() << " of type " << to_string(column.type()) << ", row " << row);
      CHECK(cell_is(column, row, expected[i][1][row]));
    }
  }
}

}  // namespace

TEST_CASE("The frames of each pandas hold what it says, and pass strict mode") {
  const std::string version = GENERATE("0.17", "0.20", "0.23", "0.25", "1.0", "1.3", "1.5", "2.0", "3.0");
  INFO("pandas " << version);
  const Document document = load_tables("pandas-" + version, {.strict = true});
  for (const auto [name, pair] : document.root().as<Dict>()) {
    INFO(name.as<std::string>());
    const tables::Table table(pair[0]);
    check_table(table, pair[1].as<Items>());
    CHECK(elements_of(pair[0]).size() == table.row_count());
  }

  const auto type_of = [&](const char* table, const char* column) {
    return to_string(tables::Table(document.root()[table][0])[column].type());
  };
  CHECK(type_of("inserted", "new") == "uint8");
  CHECK(type_of("narrow", "half") == "float16");
  CHECK(type_of("times", "at") == (version == "3.0" ? "timestamp[us, Europe/Berlin]" : "timestamp[ns, Europe/Berlin]"));
  CHECK(type_of("categories", "size") == "dictionary<string, ordered>");
  CHECK(type_of("periods", "month") == "pandas.period<int64>");
  CHECK(type_of("objects", "moment") == "timestamp[ns]");
  CHECK(type_of("objects", "zoned") == "timestamp[us, Europe/Berlin]");
  CHECK(type_of("objects", "price") == "decimal(4, 2)");
  CHECK(type_of("objects", "vector") == "list<float32>");
  CHECK(tables::Table(document.root()["by quarters"][0])["q"].type().extension_metadata == R"({"freq": "Q-DEC"})");
}

TEST_CASE("Strict mode lets a partial be called only as pandas 1.3.0 does") {
  const auto call = [](const std::string& function, const std::string& state) {
    Registry classes;
    const std::string pickle = "cfunctools\npartial\n(" + function + "tR" + state + "(NNtR.";
    tables::add_classes(classes);
    return load(Buffer(pickle), {.classes = &classes, .strict = true});
  };
  const std::string block = "cpandas.core.internals.blocks\nnew_block\n";
  const std::string other = "cbuiltins\ngetattr\n";
  const std::string ndim = "(Vndim\nI2\nd";
  CHECK_NOTHROW(call(block, "(" + block + ")" + ndim + "Ntb"));
  const std::vector<std::string> states = {"(" + other + ")" + ndim + "Ntb", "(" + block + "(Nt" + ndim + "Ntb",
                                           "(" + block + ")(Vklass\n" + other + "dNtb",
                                           "(" + block + ")" + ndim + "}tb", ""};
  for (const std::string& state : states) CHECK_ERROR(refused, "computes instead of naming", call(block, state));
  CHECK_ERROR(refused, "computes instead of naming", call(other, "(" + other + ")" + ndim + "Ntb"));
}

}  // namespace brine::test
