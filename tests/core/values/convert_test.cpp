#include "graphs.hpp"

#include <brine/detail/compiler.hpp>

#include <complex>
#include <list>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

using namespace brine;

namespace conversions {

enum class Mode { fast = 1, safe = 4 };
BOOST_DESCRIBE_ENUM(Mode, fast, safe)

struct Named {
  std::string name;
};
BOOST_DESCRIBE_STRUCT(Named, (), (name))

struct Layer : Named {
  int width = 0;
  std::optional<double> dropout;
};
BOOST_DESCRIBE_STRUCT(Layer, (Named), (width, dropout))

struct Tree {  // NOLINT(misc-no-recursion): a recursive type is the point
  std::vector<Tree> children;
};

struct Bulky {  // NOLINT(misc-no-recursion): likewise
  std::vector<Bulky> children;
};

struct Plain {
  explicit Plain(int n) : number(n) {}
  int number;
};

}  // namespace conversions

// NOLINTBEGIN(misc-no-recursion): a recursive type is the point
template <>
struct brine::Converter<conversions::Tree> {
  static conversions::Tree from(Value value, Conversion& conversion) {
    return {conversion.read<std::vector<conversions::Tree>>(value)};
  }
};

template <>
struct brine::Converter<conversions::Bulky> {
  // AddressSanitizer would move the array to the heap.
  BRINE_NOT_INSTRUMENTED static conversions::Bulky from(Value value, Conversion& conversion) {
    [[maybe_unused]] volatile char ballast[8192];
    ballast[value.size()] = 0;
    return {conversion.read<std::vector<conversions::Bulky>>(value)};
  }
};
// NOLINTEND(misc-no-recursion)

using namespace conversions;

namespace {

/// Checks that `object` becomes the value with this repr, and comes back.
template <class T>
void check_both_ways(const T& object, std::string_view python) {
  Builder builder;
  const Value value = builder.make(object);
  CHECK(repr(value) == python);
  CHECK((value.as<T>() == object));
}

}  // namespace

TEST_CASE("standard types convert both ways") {
  check_both_ways(UINT64_MAX, "18446744073709551615");
  check_both_ways(0.5F, "0.5");
  check_both_ways(std::string("é"), "'é'");
  check_both_ways(std::complex<double>(1, -2), "(1-2j)");
  check_both_ways(std::vector{std::byte{1}}, R"(b'\x01')");
  check_both_ways(std::vector{true, false}, "[True, False]");
  check_both_ways(std::list<std::optional<int>>{1, std::nullopt}, "[1, None]");
  check_both_ways(std::array{1.0, 2.0}, "[1.0, 2.0]");
  check_both_ways(std::set{1, 2}, "{1, 2}");
  check_both_ways(std::unordered_set<std::string>{"a"}, "{'a'}");
  check_both_ways(std::map<std::vector<int>, std::set<int>>{{{1, 2}, {}}}, "{(1, 2): set()}");
  check_both_ways(std::unordered_map<int, std::string>{{1, "a"}}, "{1: 'a'}");
  check_both_ways(std::pair{1, std::tuple{std::string("a"), std::tuple{}}}, "(1, ('a', ()))");
  check_both_ways(Mode::safe, "'safe'");
  Builder builder;
  CHECK(repr(builder.make("text")) == "'text'");
  CHECK(repr(builder.make(std::span<const int>(std::array{1, 2}))) == "[1, 2]");
}

TEST_CASE("a variant prefers the alternative of the value's own kind") {
  using Any =
      std::variant<std::monostate, double, std::int8_t, bool, std::string, std::vector<int>, std::vector<double>>;
  test::Pickles pickles;
  std::vector<std::size_t> chosen;
  for (const Any& any : pickles("(NF1\nI1\nI01\nVa\n(I1\nl(F1\nlI300\nl.").as<std::vector<Any>>()) {
    chosen.push_back(any.index());
  }
  CHECK(chosen == std::vector<std::size_t>{0, 1, 2, 3, 4, 5, 6, 1});
  CHECK_ERROR(wrong_type, "one of the variant's types, found dict", pickles("}.").as<Any>());
  CHECK_ERROR(wrong_type, "[0]: expected int, found None", pickles("(Nl.").as<Any>());
}

TEST_CASE("a struct reads from a dict or from attributes") {
  test::Pickles pickles;
  for (const char* pickle : {"(Vname\nVa\nVwidth\nI3\nVextra\nNd.", "cm\nL\n)\x81(Vname\nVa\nVwidth\nI3\ndb."}) {
    Builder builder;
    CHECK(repr(builder.make(pickles(pickle).as<Layer>())) == "{'name': 'a', 'width': 3, 'dropout': None}");
  }
  CHECK_ERROR(not_found, "no key 'width'", pickles("(Vname\nVa\nd.").as<Layer>());
  CHECK_ERROR(not_found, "no attribute 'width'", pickles("cm\nL\n)\x81(Vname\nVa\ndb.").as<Layer>());
  CHECK_ERROR(wrong_type, "a dict or an object with attributes", pickles("].").as<Layer>());
}

TEST_CASE("an enum reads from a name, a number or a Python member") {
  test::Pickles pickles;
  for (const char* pickle : {"Vsafe\n.", "I4\n.", "cm\nMode\n(I4\ntR.", "cbuiltins\ngetattr\n(cm\nMode\nVsafe\ntR."}) {
    CHECK(pickles(pickle).as<Mode>() == Mode::safe);
  }
  CHECK_ERROR(out_of_range, "one of 'fast' (1), 'safe' (4), found int 2", Value(2).as<Mode>());
  CHECK_ERROR(out_of_range, "none of its", Builder().make(static_cast<Mode>(2)));
}

TEST_CASE("a failure gives a path that leads to it") {
  test::Pickles pickles;
  const Value root = pickles("(Va.b\n(I7\n((Vname\nVa\nVwidth\nVwide\ndldd.");
  using Nested = std::map<std::string, std::map<int, std::vector<Layer>>>;
  const Error error = test::error_of([&] { static_cast<void>(root.as<Nested>()); });
  CHECK(std::string(error.what()) == "['a.b'][7][0].width: expected int, found str 'wide'");
  CHECK(at_path(root, error.location().path) == "wide");
  CHECK_ERROR(out_of_range, "[1]: expected an int from 0 to 255",
              pickles("(I1\nI256\nl.").as<std::vector<std::uint8_t>>());
  CHECK_ERROR(wrong_type, "expected 2 items, found list with 1", pickles("(I1\nl.").as<std::pair<int, int>>());
}

TEST_CASE("keys that collide once converted are an error") {
  test::Pickles pickles;
  CHECK_ERROR(out_of_range, "key 0.10000000001 equals",
              pickles("(F0.1\nI1\nF0.10000000001\nI2\nd.").as<std::map<float, int>>());
  CHECK_ERROR(out_of_range, "key 1 equals", pickles("(I1\nI1\nl.").as<std::set<int>>());
  using Number = std::variant<int, double>;
  CHECK_ERROR(out_of_range, "key 1.0 equals", Builder().make(std::map<Number, int>{{1, 0}, {1.0, 0}}));
  CHECK_ERROR(out_of_range, "key 1.0 equals", Builder().make(std::set<Number>{1, 1.0}));
}

TEST_CASE("natives convert, also inside containers") {
  Registry classes;
  classes.add("m", "C", [](Object object) { return Plain(object.args()[0].as<int>()); });
  classes.add("m", "L", [](Object) { return Layer{{"made"}, 1, {}}; });
  test::Pickles pickles;
  const Value root = pickles("((cm\nC\n(I5\ntRNlcm\nL\n)Rt.", {.classes = &classes});
  CHECK(root[0].as<std::vector<std::optional<Plain>>>()[0]->number == 5);
  CHECK(root[0].as<std::vector<const Plain*>>() == std::vector<const Plain*>{&root[0][0].native<Plain>(), nullptr});
  CHECK(root[1].as<Layer>().name == "made");
  CHECK_ERROR(wrong_type, "[1]: None has no such native", root[0].as<std::vector<Plain>>());
}

TEST_CASE("NumPy scalars are numbers, and a vector reads from a flat array") {
  test::Pickles pickles;
  const Value cases = pickles.file("text/cases.pkl");
  CHECK(cases["scalars"]["rate"].as<double>() == 0.5);
  CHECK(cases["scalars"]["steps"].as<int>() == 7);
  CHECK(cases["scalars"]["on"].as<bool>());
  CHECK(cases["scalars"]["z"].as<std::complex<float>>() == std::complex<float>(1, 2));
  CHECK(cases["vector"].as<std::vector<double>>() == std::vector{1.5, 2.5});
  CHECK_ERROR(wrong_type, "[0]: expected int, found float 1.5", cases["vector"].as<std::vector<int>>());
  CHECK_ERROR(wrong_type, "[0]: expected int", cases["matrix"].as<std::vector<int>>());
}

TEST_CASE("an ordinary object does not pass for a container") {
  test::Pickles pickles;
  const Value point = pickles("cm\nP\n)\x81(Vx\nI1\ndb.");
  CHECK_ERROR(wrong_type, "found m.P object", point.as<std::vector<int>>());
  CHECK_ERROR(wrong_type, "found m.P object", point.as<std::map<std::string, int>>());
  CHECK_ERROR(wrong_type, "found m.P object", point.as<int>());
}

TEST_CASE("cycles, depth and graphs that multiply are refused") {
  Builder builder;
  const List cycle = builder.list();
  builder.append(cycle, cycle);
  CHECK_ERROR(unsupported, "[0]: this list of 1 item contains itself", Value(cycle).as<Tree>());
  CHECK(Value(cycle).as<std::vector<std::vector<Value>>>()[0][0].is(cycle));
  CHECK(test::nested_lists(builder, 16).as<Tree>().children.size() == 1);
  CHECK(convert<Tree>(test::nested_lists(builder, 3), {.depth = 3}).children.size() == 1);
  CHECK_ERROR(over_limit, "'depth'", test::nested_lists(builder, 129).as<Tree>());
  CHECK_ERROR(over_limit, "'depth'", convert<Tree>(test::nested_lists(builder, 4), {.depth = 3}));
  CHECK_ERROR(over_limit, "'work'",
              convert<std::variant<Tree, Value>>(test::doubling(builder), {.work = 1'000'000, .depth = 1000}));
  CHECK_ERROR(over_limit, "'work'", builder.make(python::Range{0, INT64_MAX}).as<std::vector<int>>());
  const Value shared_text = builder.make(std::vector<Value>(1000, builder.str(std::string(1000, 'x'))));
  CHECK_ERROR(over_limit, "'memory'", convert<std::vector<std::string>>(shared_text, {.memory = 500'000}));
}

TEST_CASE("the depth limit also bounds the stack that large types take") {
  Builder builder;
  const Value deep = test::nested_lists(builder, 40);
  CHECK_ERROR(over_limit, "'depth'", deep.as<Bulky>());
  CHECK(convert<Bulky>(deep, {.depth = 1000}).children.size() == 1);
}

TEST_CASE("keys that share a bucket count as work") {
  struct OneBucket {
    std::size_t operator()(int /*key*/) const { return 0; }
  };
  Builder builder;
  const Value keys = builder.make(builder.make(python::Range{0, 1000}).as<std::vector<int>>());
  CHECK(convert<std::unordered_set<int>>(keys, {.work = 1'000'000}).size() == 1000);
  CHECK_ERROR(over_limit, "'work'", convert<std::unordered_set<int, OneBucket>>(keys, {.work = 1'000'000}));
}

struct Run {
  std::filesystem::path data;
  std::optional<int> seed = 42;
};
BOOST_DESCRIBE_STRUCT(Run, (), (data, seed))

TEST_CASE("a path converts, and a missing optional member keeps its initial value") {
  const Document missing = load(std::string("(Vdata\ncpathlib\nPosixPath\n(V/\nVset\ntRd."));
  CHECK(missing.root().as<Run>().data == "/set");
  CHECK(missing.root().as<Run>().seed == 42);
  const Document none = load(std::string("(Vdata\nVset\nVseed\nNd."));
  CHECK_FALSE(none.root().as<Run>().seed);
  Builder builder;
  CHECK(builder.make(none.root().as<Run>())["data"].as<python::Path>().text == "set");
}
