// Tables that make false claims. Each is named by the words that its error must have.

#include <brine/reading.hpp>

#include "core/tables/support.hpp"

namespace brine::test {

TEST_CASE("A column with a false claim is left out, and says why") {
  const Document document = load_tables("false");
  for (const Entry each : document.root()["columns"].as<Dict>()) {
    INFO(each.key.as<std::string>());
    const tables::Table table(each.value);
    CHECK(table.columns().size() == 1);
    CHECK_ERROR(malformed, each.key.as<std::string>(), table["odd"]);
  }
}

TEST_CASE("A frame with a false layout is refused") {
  const Document document = load_tables("false");
  for (const Entry each : document.root()["frames"].as<Dict>()) {
    CHECK_ERROR(malformed, each.key.as<std::string>(), tables::Table(each.value));
  }
}

TEST_CASE("A small pickle of a huge table passes a limit") {
  const Limits small{.memory = 1U << 20U, .work = 4U << 20U, .output = 1U << 20U};
  const Document document = load_tables("false", {.limits = small});
  for (const Entry each : document.root()["bombs"].as<Dict>()) {
    INFO(each.key.as<std::string>());
    if (sizeof(std::size_t) < 8 && (each.key == "runs" || each.key == "items" || each.key == "no columns")) {
      // No 32-bit array is that long.
      CHECK_THROWS_AS(written(tables::Table(each.value), tables::FileFormat::csv), Error);
      continue;
    }
    for (const auto format : {tables::FileFormat::csv, tables::FileFormat::jsonl}) {
      CHECK_ERROR(over_limit, "", written(tables::Table(each.value, {.limits = small}), format, {.limits = small}));
      if (each.key == "no columns" && format == tables::FileFormat::csv) {
        CHECK_ERROR(unsupported, "no columns", written(each.value, format, {.limits = small}));
      } else {
        CHECK_ERROR(over_limit, "", written(each.value, format, {.limits = small}));
      }
    }
    const Document own = load_tables("false", {.limits = small});
    CHECK_ERROR(over_limit, "", reading_as(own.root()["bombs"][each.key], Role::sequence));
  }
}

TEST_CASE("Rows that take no room are refused before a consumer gets an endless stream") {
  const Document document = load_tables("false");
  if (sizeof(std::size_t) < 8) return;  // no 32-bit array is that long
  for (const char* name : {"rows", "items", "no columns"}) {
    CHECK_ERROR(over_limit, "work", tables::Table(document.root()["bombs"][name]));
  }
}

}  // namespace brine::test
