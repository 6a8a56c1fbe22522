#include "support/catch.hpp"
#include "support/pickles.hpp"

#include <brine/text.hpp>

#include <algorithm>
#include <random>

using namespace brine;
using namespace brine::test;
using namespace std::string_literals;

TEST_CASE("a builder makes cycles and objects") {
  Builder builder;
  const List list = builder.list({1, 2.5, true, None(), builder.str("é")});
  builder.append(list, list);
  builder.set_item(list, 0, builder.call(builder.global("builtins", "set"), {builder.list({7, 7})}));
  CHECK(builder.erase(list, 1));
  const Document document = std::move(builder).finish(list);
  CHECK(repr(document.root()) == "[{7}, True, None, 'é', [...]]");
}

TEST_CASE("a builder takes many items or entries at once") {
  Builder builder;
  const List list = builder.list({1});
  const Dict dict = builder.dict();
  builder.extend(list, {2, dict});
  builder.set_items(dict, {1, 2, builder.str("a"), list, 1.0, 3});
  CHECK(repr(list) == "[1, 2, {1: 3, 'a': [...]}]");
  CHECK_ERROR(invalid_argument, "no value", builder.set_items(dict, {1, 2, 3}));
  CHECK_ERROR(invalid_argument, "cannot append to dict", builder.extend(dict, {1}));
}

TEST_CASE("a builder refuses what Python would, and values of other documents") {
  const Document other = load("]."s);
  Builder builder;
  CHECK_ERROR(invalid_argument, "hashable", builder.set({builder.list()}));
  CHECK_ERROR(invalid_argument, "cannot append to str", builder.append(builder.str(""), 1));
  CHECK_ERROR(invalid_argument, "UTF-8", builder.str("\xff"));
  CHECK_ERROR(invalid_argument, "import", builder.list({other.root()}));
  CHECK_ERROR(invalid_argument, "import", builder.append(other.root(), 1));
  CHECK_ERROR(invalid_argument, "does not belong", builder.import(other, builder.list()));
  const Document done = std::move(builder).finish(None());
  CHECK_ERROR(invalid_argument, "finished", builder.dict());  // NOLINT(bugprone-use-after-move): that is the test
}

TEST_CASE("an import is an equal graph that outlives its source and can be edited") {
  Registry classes;
  classes.add("geo", "Point", [](Object) { return "native"s; });
  Builder builder;
  Value root;
  std::string original;
  {
    const Document source = load_pickle_fixture("objects", GENERATE(range(0, 6)), {.classes = &classes});
    original = to_graph_json(source.root());
    root = builder.import(source, source.root());
    CHECK(builder.import(source, source.root()["point"]).is(root["point"]));
    CHECK(to_graph_json(root) == original);
    builder.set_item(*root["point"].state(), "x", 9);
    CHECK(source.root()["point"].attr("x") == 1.5);
  }
  CHECK(root["path"][0].attr("x") == 9);
  CHECK(root["point"].native<std::string>() == "native");
  CHECK(root["inner"].as<Object>().is_a("geo", "Outer.Inner"));
}

// Small dicts share their keys with each other and large ones have an index; neither may show.
TEST_CASE("dicts behave as lists of pairs under random edits") {
  std::mt19937 random(GENERATE(1U, 2U, 3U));
  const int key_count = GENERATE(4, 80);
  Builder builder;
  std::vector<std::pair<Dict, std::vector<std::pair<int, int>>>> dicts;
  for (int step = 0; step < 4000; ++step) {
    if (step % 200 == 0 || (key_count == 4 && step % 5 == 0)) dicts.emplace_back(builder.dict(), 0);
    auto& [dict, model] = dicts[dicts.size() - 1 - random() % std::min<std::size_t>(dicts.size(), 3)];
    const int key = static_cast<int>(random() % 3 == 0 ? random() % key_count : model.size() % key_count);
    const auto known = std::ranges::find(model, key, &std::pair<int, int>::first);
    if (random() % 8 == 0) {
      REQUIRE(builder.erase(dict, key) == (known != model.end()));
      if (known != model.end()) model.erase(known);
    } else {
      builder.set_item(dict, key, step);
      (known != model.end() ? *known : model.emplace_back(key, 0)).second = step;
    }
  }
  for (const auto& [dict, model] : dicts) {
    std::vector<std::pair<int, int>> found;
    for (const auto [key, value] : dict) found.emplace_back(key.as<int>(), dict[key].as<int>());
    REQUIRE(found == model);
  }
}

TEST_CASE("containers grow past the size of a page block") {
  Builder builder;
  const List list = builder.list();
  const Dict dict = builder.dict();
  const int count = 600'000;
  for (int i = 0; i < count; ++i) builder.append(list, i);
  for (int i = 0; i < count / 3; ++i) builder.set_item(dict, i, -i);
  for (const int i : {0, 1000, count / 3 - 1}) {
    CHECK(list[i * std::size_t{3}] == i * 3);
    CHECK(dict[i] == -i);
  }
}

TEST_CASE("an object's entries keep every assignment, and the last one is found") {
  Builder builder;
  const Object object = builder.create(builder.global("m", "Table"));
  const int count = GENERATE(2, 100);
  builder.set_item(object, builder.list(), 0);
  for (int i = 0; i < count; ++i) builder.set_item(object, i % 2 == 0 ? "even" : "odd", i);
  CHECK(object.entries().size() == static_cast<std::size_t>(count) + 1);
  CHECK(object.entries()["even"] == count - 2);
}

TEST_CASE("erase takes entries and items from an object") {
  Builder builder;
  const Object table = builder.create(builder.global("m", "Table"));
  for (const char* key : {"a", "b", "a"}) builder.set_item(table, key, 1);
  CHECK(builder.erase(table, "a"));
  CHECK_FALSE(builder.erase(table, "a"));
  REQUIRE(table.entries().size() == 1);
  CHECK(table.entries().contains("b"));

  const auto words = builder
                         .call(builder.global("copyreg", "_reconstructor"),
                               {builder.global("m", "Words"), builder.global("builtins", "list"), builder.list({1, 2})})
                         .as<Object>();
  CHECK(builder.erase(words, 0));
  CHECK(words.items()[0] == 2);
  CHECK(words.recipe().from_base == 1);
}
