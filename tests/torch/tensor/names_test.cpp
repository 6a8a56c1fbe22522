#include <algorithm>
#include <random>

#include "helpers.hpp"

namespace brine::test {
namespace {

using pytorch::Listing;

/// The names that `Listing::all` adds, which must be as many as the state dict says are hidden.
Names hidden_names(const pytorch::Checkpoint& checkpoint) {
  const pytorch::StateDict listed = checkpoint.state_dict();
  Names names = names_in(checkpoint.state_dict(Listing::all));
  REQUIRE(names.size() == listed.size() + listed.hidden());
  const auto extras = names.begin() + static_cast<std::ptrdiff_t>(listed.size());
  CHECK(Names(names.begin(), extras) == names_in(listed));
  return {extras, names.end()};
}

/// Dict i holds dict j under "j" for each j in `links[i]`, and a tensor under "t" if `has_tensor[i]`.
struct LinkedDicts {
  std::vector<std::vector<std::size_t>> links;
  std::vector<bool> has_tensor;

  [[nodiscard]] std::string pickle() const {
    using namespace spell;
    std::string text;
    for (std::size_t i = 0; i < links.size(); ++i) text += '}' + put(i) + '0';
    for (std::size_t i = 0; i < links.size(); ++i) {
      for (const std::size_t j : links[i]) text += get(i) + str(std::to_string(j)) + get(j) + "s0";
      if (has_tensor[i]) text += get(i) + str("t") + floats({1}) + "s0";
    }
    return text + get(0);
  }

  // NOLINTNEXTLINE(misc-no-recursion): the plainest way to state the rule, on a few dicts
  void add_names(std::vector<std::size_t> path, const std::string& prefix, Names& names) const {
    const std::size_t here = path.back();
    for (const std::size_t next : links[here]) {
      if (std::ranges::count(path, next) > 0) continue;
      path.push_back(next);
      add_names(path, prefix + std::to_string(next) + '.', names);
      path.pop_back();
    }
    if (has_tensor[here]) names.push_back(prefix + 't');
  }
};

LinkedDicts sixteen_linked_dicts() {
  LinkedDicts dicts{std::vector<std::vector<std::size_t>>(16), std::vector<bool>(16)};
  for (auto& links : dicts.links) {
    for (std::size_t j = 0; j < 16; ++j) links.push_back(j);
  }
  return dicts;
}

std::string doubled(const std::string& innermost, int times) {
  using namespace spell;
  return innermost + put(0) + repeated('0' + list({get(0), get(0)}) + put(0), times);
}

TEST_CASE("each kind of container adds its part to a name") {
  const std::vector<std::pair<std::string, int>> expected = {
      {"a.b", 0},
      {"a.b#2", 1},
      {"a.b#3", 2},
      {"(1, 'x').1", 3},
      {"deque.0", 4},
      {"grid.1.0.x", 5},
      {"single.x", 6},
      {"ordered.entry", 7},
      {"ordered.attribute", 8},
      {"set.0", 9},
      {"keywords.kwargs.weight", 10},
      {"call.args.0", 11},
      {"call.state.2", 0},
      {"noted", 12},
      {"by_tensor.tensor(float32, [])", 15},
      {"arrays.big", 16},
      {"noted.note", 13},
      {"by_tensor.keys.0", 14},
  };
  const auto checkpoint = open_fixture("names.pt");
  std::vector<std::pair<std::string, int>> found;
  for (const auto& [name, tensor] : checkpoint.state_dict(Listing::all)) {
    found.emplace_back(name, tensor.to_vector<int>().at(0));
  }
  CHECK(found == expected);
  CHECK(hidden_names(checkpoint) == Names{"noted.note", "by_tensor.keys.0"});
}

TEST_CASE("the root is named tensor, and an empty key is not") {
  using namespace spell;
  CHECK(names_in(tensors_of(floats({1}))) == Names{"tensor"});
  CHECK(names_in(tensors_of(dict({str(""), floats({1}), "N", floats({1})}))) == Names{"", "None"});
  CHECK(tensors_of(number(1)).empty());
}

TEST_CASE("what a module's state dict leaves out is counted, and listed on request") {
  CHECK(hidden_names(open_fixture("module.pt")) == Names{"model.scratch", "model.anchors.0", "model.anchors.1"});
  CHECK(hidden_names(open_fixture("script.pt")) == Names{"plain.0", "plain.1", "table.k"});
  CHECK(hidden_names(open_fixture("quantized_module.pt")).empty());
}

TEST_CASE("a tensor that a later BUILD replaces is hidden, not lost") {
  using namespace spell;
  const std::string object = call("m", "C", {}) + dict({str("a"), floats({1}), str("b"), floats({2})}) + 'b' +
                             dict({str("a"), floats({3})}) + 'b';
  CHECK(tensors_of(object).hidden() == 1);
  const auto all = tensors_of(object, {}, Listing::all);
  CHECK(names_in(all) == Names{"a", "b", "earlier_states.0.a"});
  CHECK(all.at("a").to_vector<int>() == std::vector{3});
}

TEST_CASE("a registered class is still named by its record") {
  Registry classes;
  classes.add("__main__", "Thing", [](Object) { return Value(1); });
  CHECK(open_fixture("names.pt", {.classes = &classes}).state_dict().contains("arrays.big"));
}

TEST_CASE("every path that meets no container twice gives a name") {
  std::mt19937 random(7);
  for (int round = 0; round < 200; ++round) {
    LinkedDicts dicts{std::vector<std::vector<std::size_t>>(7), {}};
    for (auto& links : dicts.links) {
      for (std::size_t j = 0; j < 7; ++j) {
        if (random() % 3 == 0) links.push_back(j);
      }
      dicts.has_tensor.push_back(random() % 4 == 0);
    }
    Names expected;
    dicts.add_names({0}, "", expected);
    REQUIRE(names_in(tensors_of(dicts.pickle())) == expected);
  }
}

TEST_CASE("branches that lead to no tensor cost little") {
  using namespace spell;
  LinkedDicts dicts = sixteen_linked_dicts();
  dicts.has_tensor[0] = true;
  CHECK(names_in(tensors_of(dicts.pickle(), {.work = 1 << 18})) == Names{"t"});
  CHECK(names_in(tensors_of(list({doubled(list({number(1)}), 60), floats({1})}), {.work = 1 << 18})) == Names{"1"});
  CHECK(names_in(tensors_of(list({repeated("]", 200000) + repeated("a", 199999), floats({1})}))) == Names{"1"});
}

TEST_CASE("graphs that multiply names are refused") {
  using namespace spell;
  LinkedDicts dicts = sixteen_linked_dicts();
  dicts.has_tensor[9] = true;
  CHECK_ERROR(over_limit, "names", tensors_of(dicts.pickle(), {.names = 1000}));
  CHECK_ERROR(over_limit, "work", tensors_of(dicts.pickle(), {.work = 1 << 20}));
  CHECK(tensors_of(doubled(floats({1}), 10), {.names = 1024}).size() == 1024);
  CHECK_ERROR(over_limit, "names", tensors_of(doubled(floats({1}), 60), {.names = 1024}));
  CHECK_ERROR(over_limit, "memory", tensors_of(doubled(floats({1}), 60), {.memory = 1 << 20}));
}

TEST_CASE("a name's length is limited") {
  using namespace spell;
  const std::string entry = dict({str("abcd"), floats({1})});
  CHECK(tensors_of(entry, {.name_length = 4}).contains("abcd"));
  CHECK_ERROR(over_limit, "name_length", tensors_of(entry, {.name_length = 3}));
  CHECK_ERROR(over_limit, "name_length", tensors_of(repeated("]", 200000) + floats({1}) + repeated("a", 200000)));
  CHECK_ERROR(over_limit, "name_length", tensors_of(dict({ints(Integers(5000, 1)), floats({1})})));
  CHECK(names_in(tensors_of(dict({call("m", "C", {ints(Integers(5000, 1))}), floats({1})}))) == Names{"m.C object"});
}

}  // namespace
}  // namespace brine::test
