#include "cases.hpp"
#include "support/pickles.hpp"

#include <brine/internal/entry_point.hpp>
#include <brine/internal/walk.hpp>

#include <map>
#include <thread>
#include <variant>

using namespace brine;

namespace {

Registry money_types() {
  Registry classes;
  classes.add_type({
      .spellings = {{"shop.money", "Money"}},
      .role = Role::number,
      .read = [](Object money) { return Reading{Role::number, money.attr("cents")}; },
  });
  return classes;
}

constexpr std::string_view money = "cshop.money\nMoney\n)\x81}Vcents\nK\x63sb.";

/// Each child of a value as "word.key=repr".
std::string children_of(Value value) {
  detail::Budget budget = detail::EntryPoint::budget_for(value, {});
  std::string text;
  for (const detail::Run& run : detail::Runs(value, budget.work())) {
    run.for_each(budget.work(),
                 [&](Entry child) { text += fmt::format("{}.{}={} ", word_for(run.place()), child.key, child.value); });
  }
  return text;
}

}  // namespace

TEST_CASE("a row of one's own serves conversions, JSON, repr and strict mode") {
  std::optional<Registry> classes = money_types();
  const Document price = test::loaded(money, {.classes = &*classes, .strict = true});
  classes.reset();
  CHECK(price.root().as<int>() == 99);
  CHECK(test::data_of(price.root()) == "99");
  CHECK(repr(price.root()) == "99");
  CHECK(to_json(price.root()) == R"({"$class":"shop.money.Money","cents":99})");

  Builder builder;
  CHECK(builder.import(price, price.root()).as<int>() == 99);
  const Document plain = test::loaded(money);
  CHECK(reading_of(plain.root()).role == Role::record);
}

TEST_CASE("a registry that changes after a load does not change its document") {
  Registry classes = money_types();
  const Document price = test::loaded(money, {.classes = &classes});
  classes.add_type({.spellings = {{"shop.money", "Money"}}, .is_data = false});
  CHECK(price.root().as<int>() == 99);
  CHECK_ERROR(refused, "Money", test::loaded(money, {.classes = &classes, .strict = true}));
}

TEST_CASE("an object that its row cannot read is opaque, and a conversion says why") {
  const Registry classes = money_types();
  const Document broken = test::loaded("cshop.money\nMoney\n)\x81}Veuros\nK\1sb.", {.classes = &classes});
  CHECK(reading_of(broken.root()).role == Role::opaque);
  CHECK(test::data_of(broken.root()) == R"({"$class":"shop.money.Money","euros":1})");
  CHECK_ERROR(not_found, "no attribute 'cents'", broken.root().as<int>());
}

TEST_CASE("content is built once, for every thread, and can be imported") {
  const test::Cases library("library-p2.pkl");
  std::array<const void*, 4> seen{};
  {
    std::vector<std::jthread> threads;
    threads.reserve(seen.size());
    for (const void*& content : seen)
      threads.emplace_back([&] { content = reading_of(library["pattern"]).content.identity(); });
  }
  CHECK(std::ranges::count(seen, seen[0]) == 4);
  Builder builder;
  CHECK(builder.import(library.document(), reading_of(library["pattern"]).content)["pattern"] == "a+");
}

TEST_CASE("what readings build counts against the limits of the load") {
  const std::string chains = "(ccollections\nChainMap\nq\1}Vmaps\n](}(" + test::repeated("K\1K\1K\2K\2", 1) + "uq\2" +
                             test::repeated("h\2", 2000) + "esq\3" + test::repeated("h\1)\x81h\3b", 2000) + "l.";
  const Document many = test::loaded(chains, {.limits = {.work = 10'000'000}});
  CHECK_ERROR(over_limit, "work", test::data_of(many.root()));
}

TEST_CASE("an object that wraps itself has a reading") {
  const Document loop = test::loaded("ccollections\nChainMap\n)\x81q\1}Vmaps\n](h\1h\1esb.");
  CHECK(reading_of(loop.root()).role == Role::opaque);
  const Document wrapper = test::loaded("ccollections\nUserList\n)\x81q\1}Vdata\nh\1sb.");
  CHECK_FALSE(reading_as(wrapper.root(), Role::sequence));
  CHECK(test::data_of(wrapper.root()) == R"({"$class":"collections.UserList","data":{"$cycle":1}})");
}

TEST_CASE("a guess is the same under every protocol, and JSON never makes one") {
  const test::Cases guesses(GENERATE("guesses-p0.pkl", "guesses-p2.pkl"));
  for (const auto [label, pair] : guesses.all()) {
    CHECK(reading_of(pair[0]).is_guess);
    CHECK(test::data_of(pair[0]) == to_json(pair[0]));
  }
  CHECK(reading_of(guesses["one"]).content == 5);
  CHECK(guesses["one"].as<std::vector<int>>() == std::vector{5});
  CHECK(repr(reading_of(guesses["two"]).content) == "(1, 2)");
  CHECK(guesses["meters"] == 1.5);
  CHECK(guesses["member"].as<std::string>() == "red");
  CHECK(guesses["member"] != "red");
  CHECK(guesses["member"].as<std::variant<std::string, python::EnumMember>>().index() == 1);
}

TEST_CASE("a reading says when it leaves something out") {
  const auto is_partial = [](std::string_view pickle) {
    const Document document = test::loaded(pickle);
    return reading_of(document.root()).is_partial;
  };
  CHECK_FALSE(is_partial("cm\nC\n)\x81}Va\nK\1sb."));
  CHECK_FALSE(is_partial("cm\nC\n)\x81K\1a."));
  CHECK(is_partial("cm\nC\n)\x81K\1a}Va\nK\1sb."));
  CHECK(is_partial("cm\nC\nK\1\x85\x81}Vunit\nVkm\nsb."));
  CHECK(is_partial("cm\nC\n)\x81K\1b}Va\nK\1sb."));
  CHECK(is_partial("ccollections\nOrderedDict\n)R}Va\nK\1sb."));
}

TEST_CASE("the walk gives every part of an object, and a path leads to each") {
  const Document document = test::loaded("cm\nC\nK\1\x85}Vk\nK\2s\x92K\3aK\4K\5s}Va\nK\6sbK\7b.");
  const Value object = document.root();
  CHECK(children_of(object) == ".4=5 .0=3 .'a'=6 args.0=1 kwargs.'k'=2 state.None=7 earlier_states.0={'a': 6} ");
  for (const auto& [path, number] : std::map<std::string, int>{{"args.0", 1},
                                                               {"kwargs.k", 2},
                                                               {"0", 3},
                                                               {"keys.0", 4},
                                                               {"4", 5},
                                                               {"earlier_states.0.a", 6},
                                                               {"state", 7}}) {
    CHECK(at_path(object, path) == number);
  }
}

TEST_CASE("paths index into arrays, under the caller's limits") {
  Builder builder;
  const Value matrix = numpy::make_array(builder, std::vector{0.1F, 0.2F, 0.3F, 0.4F}, numpy::Shape{2, 2});
  const Document document = std::move(builder).finish(matrix);
  CHECK(to_json(at_path(matrix, "[1]")) == "[0.3,0.4]");
  CHECK(to_json(at_path(matrix, "[-1, 0]")) == "0.3");
  CHECK(to_json(at_path(matrix, "0.1")) == "0.2");
  CHECK_FALSE(find_path(matrix, "[2]"));
  CHECK(matrix.as<std::vector<std::vector<float>>>()[1][0] == 0.3F);
  CHECK_ERROR(over_limit, "work", at_path(matrix, "[0][0]", {.work = 10}));
}

TEST_CASE("the lines of a row's text stay under one another") {
  Registry classes;
  classes.add_type(
      {.spellings = {{"m", "Grid"}}, .repr = [](Value, Conversion&, bool) { return std::string("ab\ncd"); }});
  const Document document = test::loaded("}Vg\ncm\nGrid\n)Rs.", {.classes = &classes});
  CHECK(pretty(document.root()) == "{\n  'g': ab\n       cd\n}");
}

TEST_CASE("a name with invisible characters does not look like another") {
  Builder builder;
  const Global lookalike = builder.global("collections\xE2\x80\x8B", "OrderedDict\xF3\xA0\x81\x81");
  CHECK(repr(lookalike) == R"(collections\u200b.OrderedDict\U000e0041)");
  CHECK(printable("größe") == "größe");
}
