#include "graphs.hpp"

#include <fmt/ranges.h>

#include <numeric>

using namespace brine;
using namespace std::string_literals;

TEST_CASE("repr is Python's") {
  test::Pickles pickles;
  for (const Value row : pickles.file("text/cases.pkl")["repr"].as<List>()) {
    CHECK(repr(row[0]) == row[1].as<std::string>());
    CHECK(pretty(row[0], {.width = SIZE_MAX, .full = true}) == row[1].as<std::string>());
  }
}

TEST_CASE("an unknown object reads as the call that makes it") {
  test::Pickles pickles;
  CHECK(repr(pickles("cgeo\nPoint\n)\x81}Vx\nK\1sb.")) == "geo.Point(x=1)");
  CHECK(repr(pickles("cm\nC\n(K\1tRK\2aK\3K\4sK\5b.")) == "m.C(1, [2], {3: 4}, <state>=5)");
  CHECK(repr(pickles("cm\nC\n)}Vk\nK\1s\x92.")) == "m.C(k=1)");
  CHECK(repr(pickles("cm\nf\n)R)R.")) == "<computed>(class=m.f())");
  CHECK(repr(pickles("cm\nC\n)\x81p0\n}Vme\ng0\nsb.")) == "m.C(me=...)");
  CHECK(repr(pickles("Pkey\n.")) == "persistent_id('key')");
}

TEST_CASE("fmt formats values and handles") {
  Builder builder;
  CHECK(fmt::format("{} {} [{:>5}]", Value(), builder.tuple({1}), builder.str("a")) == "None (1,) [  'a']");
}

TEST_CASE("pretty breaks only what does not fit") {
  Builder builder;
  std::vector<int> numbers(12);
  std::iota(numbers.begin(), numbers.end(), 100);
  const Value long_tuple = builder.tuple({builder.str(std::string(30, 'x'))});
  const Value value =
      test::dict_of(builder, {{"a", builder.list({1, 2})}, {"b", builder.make(numbers)}, {3, long_tuple}});
  CHECK(pretty(value, {.width = 36}) == R"({
  'a': [1, 2],
  'b': [
    100, 101, 102, 103, 104, 105,
    106, 107, 108, 109, 110, 111
  ],
  3: (
    'xxxxxxxxxxxxxxxxxxxxxxxxxxxxxx',
  )
})");
}

TEST_CASE("pretty says how much it leaves out") {
  Builder builder;
  test::Pickles pickles;
  CHECK(pretty(builder.make(std::vector<int>(1000))).ends_with("0, ... 980 more]"));
  CHECK(pretty(builder.str(std::string(199, 'x') + "€€")).ends_with("x€'... (3 more bytes)"));
  CHECK(pretty(builder.bytes(bytes_of(std::string(50, 'x')))).ends_with("x'... (2 more bytes)"));
  CHECK(pretty(pickles.file("text/cases.pkl")["matrix"])
            .ends_with(
                "  [100, 101, 102, 103, 104, 105, ... 14 more],\n  ... 14 more\n], shape=(20, 20), dtype=uint16)"));
  CHECK(pretty(test::nested_lists(builder, 1000)).find("[... 1 more]") != std::string::npos);
  CHECK(pretty(test::doubling(builder)).size() < 1'000'000);
}

TEST_CASE("no text from a file reaches a terminal raw") {
  test::Pickles pickles;
  const Value value = pickles("(V\x1b[2J\\u202e\ncm\x1b\nC\x07\n)\x81}V\x1b\nNsbl.");
  CHECK(pretty(value) == R"(['\x1b[2J\u202e', m\x1b.C\x07(\x1b=None)])");
  CHECK(to_json(value) == R"(["\u001b[2J\u202e",{"$class":"m\u001b.C\u0007","\u001b":null}])");
  CHECK(to_json(pickles("Va\\U000e0041\\U0001f600\n.")) == R"("a\udb40\udc41😀")");
  CHECK(pretty(value[1], {.describe = [](Value) { return "a\nb"; }}) == "a\\nb");
}

TEST_CASE("JSON is that of Python's json module, where it has one") {
  test::Pickles pickles;
  for (const Value row : pickles.file("text/cases.pkl")["json"].as<List>()) {
    CHECK(to_json(row[0]) == row[1].as<std::string>());
    CHECK(to_json(row[0], {.indent = 2}) == row[2].as<std::string>());
  }
}

TEST_CASE("JSON has a rule for all that it lacks") {
  test::Pickles pickles;
  const auto json = [&](std::string pickle) { return to_json(pickles(std::move(pickle))); };
  CHECK(json("(Fnan\nFinf\nF-inf\nl.") == R"(["NaN","Infinity","-Infinity"])");
  CHECK(json("(C\1aC\2abC\3abcl.") == R"([{"$bytes":"YQ=="},{"$bytes":"YWI="},{"$bytes":"YWJj"}])");
  CHECK(json("cbuiltins\ncomplex\n(F1\nFnan\ntR.") == R"({"real":1.0,"imag":"NaN"})");
  CHECK(json("cbuiltins\nint\n.") == R"({"$global":"builtins.int"})");
  CHECK(json("Pkey\n.") == R"({"$persistent":"key"})");
  CHECK(json("V\\ud800\n.") == R"("\\ud800")");
  CHECK(json("]p0\n]g0\naa.") == R"([[{"$cycle":2}]])");
  CHECK(json("cm\nC\n(K\1tRK\2aK\3K\4sK\5b.") ==
        R"({"$class":"m.C","$args":[1],"$items":[2],"$entries":{"3":4},"$state":5})");
  CHECK(json("cm\nC\n)\x81}V$class\nK\1sb.") == R"({"$class":"m.C","$state":{"$class":1}})");
  CHECK(json("ccollections\nOrderedDict\n)RVa\nK\1s}Vb\nK\2sb.") == R"({"a":1,"$state":{"b":2}})");
  CHECK(to_json(pickles("L18446744073709551616\n."), {.limits = {.integer_digits = 5}}) == R"("0x10000000000000000")");
  CHECK(to_json(pickles.file("text/cases.pkl")["records"]) == R"([{"n":1,"v":[0.5,2.0],"s":{"$bytes":"eA=="}}])");

  Builder builder;
  const python::Time second{std::chrono::hours(2), true, python::TimeZone{.key = "Europe/Paris"}};
  const std::tuple standard{second, python::Fraction(1, 3), python::Range{0, 4}, python::Decimal{.exponent = -2}};
  CHECK(to_json(builder.make(standard)) ==
        R"(["02:00:00[Europe/Paris][fold=1]","1/3",{"start":0,"stop":4,"step":1},"0.00"])");
}

TEST_CASE("keys that would collide in JSON are kept apart") {
  test::Pickles pickles;
  CHECK(to_json(pickles("(K\1K\2(K\1tK\3NK\4d.")) == R"x({"1":2,"(1,)":3,"None":4})x");
  CHECK(to_json(pickles("(K\1K\2V1\nK\3d.")) == R"({"$pairs":[[1,2],["1",3]]})");
  CHECK(to_json(pickles("(Fnan\nK\1Fnan\nK\2d.")) == R"({"$pairs":[["NaN",1],["NaN",2]]})");
  CHECK(to_json(pickles("(V\\ud800\nK\1V\\u005cud800\nK\2d.")).starts_with(R"({"$pairs":)"));
}

TEST_CASE("an array with no dimensions that holds itself ends") {
  test::Pickles pickles;
  const Value array = pickles(
      "cnumpy.core.multiarray\n_reconstruct\n(cnumpy\nndarray\n(I0\ntVb\ntRp0\n"
      "(I1\n)cnumpy\ndtype\n(VO8\nI0\nI1\ntR(I3\nV|\nNNNI-1\nI-1\nI63\ntbI00\n(g0\nltb.");
  CHECK(to_json(array) == R"([{"$cycle":1}])");
  CHECK(repr(array) == "array(..., dtype=object)");
}

TEST_CASE("the JSON hook is asked once about each object") {
  test::Pickles pickles;
  int asked = 0;
  const auto replace = [&](Value, Builder& builder) { return builder.list({++asked}); };
  CHECK(to_json(pickles("(cm\nC\n)R2l."), {.replace = replace}) == "[[1],[1]]");
}

TEST_CASE("the graph keeps sharing, cycles and how each object was made") {
  test::Pickles pickles;
  CHECK(to_graph_json(pickles("(]p0\ng0\nag0\nI-1\nF0.5\nC\1at.")) == R"({"root": {"ref": 0}, "nodes": [
{"type": "tuple", "items": [{"ref": 1}, {"ref": 1}, {"int": "-1"}, {"float": "0.5"}, {"bytes": "YQ=="}]},
{"type": "list", "items": [{"ref": 1}]}]})");
  const std::string object = R"({"type": "object", "class": {"global": ["m", "C"]}, "via": "new", )";
  CHECK(to_graph_json(pickles("ccopy_reg\n_reconstructor\n(cm\nC\nc__builtin__\nunicode\nVa\ntRNb."))
            .ends_with(object + R"("args": ["a"], "base": {"global": ["builtins", "str"]}, "state": null}]})"));
  CHECK(to_graph_json(pickles("ccopy_reg\n_reconstructor\n(cm\nC\nc__builtin__\nlist\n(NltR."))
            .ends_with(object + R"("items": [null]}]})"));
}

TEST_CASE("the graph keeps a pair of surrogates from being read as one character") {
  test::Pickles pickles;
  CHECK(to_graph_json(pickles("V\\ude00\\ud83d\\ude00\n.")) ==
        "{\"root\": \"\\ude00\\ud83d\xED\xB8\x80\", \"nodes\": []}");
}

TEST_CASE("printers do not recurse, and stream") {
  Builder builder;
  constexpr std::size_t depth = 100'000;
  const Value deep = test::nested_lists(builder, depth);
  const std::string brackets = std::string(depth, '[') + std::string(depth, ']');
  std::vector<std::string> blocks;
  repr(deep, [&](ByteSpan block) { blocks.emplace_back(chars_of(block)); });
  CHECK(blocks.size() > 1);
  CHECK((fmt::format("{}", fmt::join(blocks, "")) == brackets));
  CHECK((to_json(deep) == brackets));
  CHECK(to_graph_json(deep).ends_with(R"({"type": "list"}]})"));
}

TEST_CASE("printers hold to the limits") {
  Builder builder;
  const Value huge = test::doubling(builder);
  const Limits little_work{.work = 100'000};
  const Limits little_output{.output = 1000};
  CHECK_ERROR(over_limit, "'work'", repr(huge, little_work));
  CHECK_ERROR(over_limit, "'work'", to_json(test::dict_of(builder, {{1, huge}}), {.limits = little_work}));
  CHECK_ERROR(over_limit, "'output'", to_json(huge, {.limits = little_output}));
  CHECK_ERROR(over_limit, "'output'", pretty(huge, {.full = true, .limits = little_output}));
  CHECK_ERROR(over_limit, "'output'", to_graph_json(huge, little_output));
  CHECK(to_graph_json(huge, little_work).size() < 10'000);
}

TEST_CASE("paths") {
  Builder builder;
  const Object config = builder.create(builder.global("m", "Config"), {9});
  builder.set_state(config, test::dict_of(builder, {{"layers", builder.list({10, 11, 12})}}));
  const Dict root = test::dict_of(builder, {{"config", config},
                                            {"fc", test::dict_of(builder, {{"weight", 1}})},
                                            {"fc.weight", 2},
                                            {"fc.bias", 3},
                                            {"0", 4},
                                            {0, 5},
                                            {builder.tuple({1, builder.str("]")}), 6},
                                            {"it's [a]\n", 7},
                                            {0.5, 8}});
  const std::pair<const char*, int> leads[] = {{"config.layers[2]", 12},
                                               {".config.layers.0", 10},
                                               {"config.layers[-2]", 11},
                                               {"config.args.0", 9},
                                               {"fc.weight", 1},
                                               {"['fc.weight']", 2},
                                               {R"(["fc.weight"])", 2},
                                               {"fc.bias", 3},
                                               {"0", 4},
                                               {"[0]", 5},
                                               {"[(1, ']')]", 6},
                                               {R"(["it's [a]\n"])", 7},
                                               {"0.5", 8}};
  for (const auto& [path, number] : leads) {
    INFO(path);
    CHECK(at_path(root, path).as<int>() == number);
  }
  CHECK(at_path(root, "").is(root));
  CHECK(!find_path(root, "config.layers[3]"));
  CHECK_ERROR(not_found, "config: nothing is at 'width' in m.Config object; it has 'layers'",
              at_path(root, "config.width"));
  CHECK_ERROR(invalid_argument, "not closed", find_path(root, "fc['a]"));
}
