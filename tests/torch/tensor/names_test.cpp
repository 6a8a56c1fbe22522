#include <brine/numpy.hpp>

#include <algorithm>
#include <filesystem>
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

LinkedDicts random_dicts(std::mt19937& random) {
  LinkedDicts dicts{std::vector<std::vector<std::size_t>>(7), {}};
  for (auto& links : dicts.links) {
    for (std::size_t j = 0; j < 7; ++j) {
      if (random() % 3 == 0) links.push_back(j);
    }
    dicts.has_tensor.push_back(random() % 4 == 0);
  }
  return dicts;
}

pytorch::Checkpoint open_pickle(const std::string& pickle, const Limits& limits = {}) {
  return pytorch::open(Source(Buffer("\x80\x02" + pickle + '.')), {.limits = limits});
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
    const LinkedDicts dicts = random_dicts(random);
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

TEST_CASE("where paths explode, each tensor is named once, by its shortest path") {
  using namespace spell;
  LinkedDicts dicts = sixteen_linked_dicts();
  dicts.has_tensor[9] = dicts.has_tensor[15] = true;
  for (const Limits& limits : {Limits::strict(), Limits::unlimited(), Limits{.names = 2}}) {
    const pytorch::StateDict tensors = tensors_of(dicts.pickle(), limits);
    CHECK(names_in(tensors) == Names{"9.t", "15.t"});
    REQUIRE(tensors.exclude("9").notes().size() == 1);
    CHECK(tensors.notes()[0].ends_with("by its shortest path"));
  }
  CHECK(names_in(tensors_of(doubled(floats({1}), 60))) == Names{repeated("0.", 59) + "0"});
}

TEST_CASE("a low limit refuses names, and drops none") {
  using namespace spell;
  const pytorch::StateDict tensors = tensors_of(doubled(floats({1}), 10), {.names = 1024});
  CHECK(tensors.size() == 1024);
  CHECK(tensors.notes().empty());
  CHECK_ERROR(over_limit, "names", tensors_of(doubled(floats({1}), 10), {.names = 1023}));
  CHECK_ERROR(over_limit, "memory", tensors_of(doubled(floats({1}), 15), {.memory = 1 << 20}));
  CHECK_ERROR(over_limit, "work", tensors_of(doubled(floats({1}), 60), {.work = 1 << 20}));
}

TEST_CASE("a selection names nothing outside it") {
  using namespace spell;
  LinkedDicts dicts = sixteen_linked_dicts();
  dicts.has_tensor[9] = true;
  const std::string tied = dict({str("a"), floats({1}) + put(99), str("b"), get(99)});
  const auto checkpoint = open_pickle(dict({str("env"), dicts.pickle(), str("model"), tied}), {.names = 3});
  const pytorch::StateDict model = checkpoint.state_dict_under("model");
  CHECK(names_in(model) == Names{"a", "b"});
  CHECK(model.notes().empty());
  CHECK(names_in(checkpoint.state_dict_under("env.3")) == Names{"9.t"});
  CHECK_ERROR(not_found, "model", checkpoint.state_dict_under("mod"));
  CHECK_ERROR(not_found, "is one tensor", checkpoint.state_dict_under("model.a"));
}

TEST_CASE("a selection has the names that it would have as part of the whole") {
  std::mt19937 random(11);
  for (int round = 0; round < 60; ++round) {
    const auto checkpoint = open_pickle(random_dicts(random).pickle());
    const pytorch::StateDict whole = checkpoint.state_dict();
    if (whole.empty()) continue;
    const std::string name = whole.begin()[random() % whole.size()].name;
    for (std::size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1)) {
      const std::string key = name.substr(0, dot);
      REQUIRE(names_in(checkpoint.state_dict_under(key)) == names_in(whole.under(key)));
    }
  }
  CHECK(names_in(open_fixture("names.pt").state_dict_under("a")) == Names{"b", "b#2", "b#3"});
  const auto module = open_fixture("module.pt");
  CHECK(names_in(module.state_dict_under("model", Listing::all)) ==
        names_in(module.state_dict(Listing::all).under("model")));
}

TEST_CASE("a name that is too long loses its middle") {
  using namespace spell;
  const std::string entry = dict({str("abcd"), floats({1})});
  CHECK(tensors_of(entry, {.name_length = 4}).contains("abcd"));
  CHECK_ERROR(over_limit, "name_length", tensors_of(entry, {.name_length = 3}));

  const auto checkpoint = open_pickle(repeated("]", 20000) + floats({1}) + repeated("a", 20000));
  const pytorch::StateDict deep = checkpoint.state_dict();
  CHECK(names_in(deep) == Names{repeated("0.", 40) + "...39839..." + repeated(".0", 40)});
  REQUIRE(deep.notes().size() == 1);
  CHECK(deep.notes()[0].starts_with("1 name is longer than 4096 bytes"));
  CHECK(pytorch::find_tensor(checkpoint.at(deep.begin()->name).value));

  const std::string euros = repeated("\u20ac", 26);
  CHECK(names_in(tensors_of(dict({str(repeated("\\u20ac", 2000)), floats({1})}))) ==
        Names{euros + "...5844..." + euros});
}

TEST_CASE("an array in the state of an ndarray subclass is listed on request") {
  const pytorch::Checkpoint arrays = pytorch::open(fixture("array_kinds/subclasses.pkl"));
  CHECK(hidden_names(arrays) == Names{"pair.index", "after.index", "before.index"});
}

TEST_CASE("a key that is too large for a name is described") {
  using namespace spell;
  CHECK(names_in(tensors_of(dict({ints(Integers(5000, 1)), floats({1})}))) == Names{"tuple of 5000 items"});
  CHECK(names_in(tensors_of(dict({call("m", "C", {ints(Integers(5000, 1))}), floats({1})}))) == Names{"m.C object"});
}

TEST_CASE("a path may lead through a module's names") {
  const auto checkpoint = open_fixture("modules/compiled.pt");
  CHECK(checkpoint.at("0._orig_mod.0.in_features").value == 2);
  CHECK(checkpoint.at("[1].out_features").value == 1);
  CHECK(checkpoint.at("_modules.1.out_features").value == 1);
  CHECK(checkpoint.at("").value.identity() == checkpoint.root().identity());
  CHECK_ERROR(not_found, "height", checkpoint.at("1.height"));
  CHECK_ERROR(not_found, "10", checkpoint.at("10"));
}

TEST_CASE("compiled modules, and those saved with dill, have the names of their state_dict()") {
  for (const std::string name : {"compiled", "dill"}) {
    const auto expected = open_fixture("modules/" + name + "-state.pt");
    CHECK(names_in(open_fixture("modules/" + name + ".pt").state_dict()) == names_in(expected.state_dict()));
  }
  CHECK(hidden_names(open_fixture("modules/dill.pt")) == Names{"scratch"});
}

TEST_CASE("every name in every fixture is a path to its tensor") {
#ifdef NDEBUG
  constexpr std::size_t names_per_file = SIZE_MAX;
#else
  constexpr std::size_t names_per_file = 20;  // each may search the whole file, which is slow without optimisation
#endif
  std::size_t count = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(fixture(""))) {
    std::optional<pytorch::Checkpoint> checkpoint;
    pytorch::StateDict tensors;
    try {
      tensors = checkpoint.emplace(pytorch::open(file.path())).state_dict(Listing::all);
    } catch (const Error&) {
      continue;  // no checkpoint, or one that is broken on purpose
    }
    for (std::size_t i = 0; i < tensors.size(); i += 1 + tensors.size() / names_per_file) {
      const auto& [name, tensor] = tensors.begin()[static_cast<std::ptrdiff_t>(i)];
      INFO(file.path().string() << ": " << name);
      const pytorch::PathTarget target = checkpoint->at(name);
      if (const std::optional<pytorch::Tensor> found = pytorch::find_tensor(target.value)) {
        CHECK(std::ranges::equal(found->shape(), tensor.shape()));
        if (target.value.find_native<pytorch::Tensor>() && !target.made) CHECK(found->identity() == tensor.identity());
      } else {
        CHECK((numpy::is_array(target.value) || target.value.resolved().find_native<pytorch::Storage>()));
      }
      ++count;
    }
  }
  CHECK(count > 500);
}

}  // namespace
}  // namespace brine::test
