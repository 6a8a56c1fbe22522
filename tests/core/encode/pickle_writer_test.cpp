#include "support/catch.hpp"
#include "support/pickles.hpp"

#include <brine/builder.hpp>
#include <brine/pickle_writer.hpp>
#include <brine/text.hpp>

#include <functional>
#include <stdexcept>
#include <string>

using namespace brine;
using namespace brine::test;

namespace {

std::string written_by(const std::function<void(PickleWriter&)>& write) {
  std::string pickle;
  PickleWriter writer([&](ByteSpan bytes) { pickle += chars_of(bytes); });
  write(writer);
  writer.finish();
  return pickle;
}

void add_dict_of(PickleWriter& writer, std::initializer_list<std::string_view> keys) {
  writer.open(Kind::dict);
  for (const std::string_view key : keys) {
    writer.add_str(key);
    writer.add(1);
  }
  writer.close();
}

}  // namespace

TEST_CASE("a writer writes nested containers") {
  const Document again = load(written_by([](PickleWriter& writer) {
    writer.open(Kind::tuple);
    for (const Kind kind : {Kind::tuple, Kind::list, Kind::dict}) {
      writer.open(kind);
      writer.close();
    }
    writer.open(Kind::dict);
    writer.add_bytes(bytes_of("a"));
    writer.add(Value());
    writer.add_str("a");
    add_dict_of(writer, {"a", "é"});
    writer.add(0.5);
    writer.add(true);
    writer.close();
    writer.add(INT64_MIN);
    writer.close();
  }));
  CHECK(repr(again.root()) == "((), [], {}, {b'a': None, 'a': {'a': 1, 'é': 1}, 0.5: True}, -9223372036854775808)");
}

TEST_CASE("a writer's containers may be larger than a batch, a frame and its table of names") {
  constexpr int count = 20'000;
  const Document again = load(written_by([](PickleWriter& writer) {
    writer.open(Kind::dict);
    for (int i = 0; i < count; ++i) {
      writer.add_str(std::to_string(i));
      add_dict_of(writer, {"x", "y"});
    }
    writer.add_str("list");
    writer.open(Kind::list);
    for (int i = 0; i < count; ++i) writer.add(i);
    writer.close();
    writer.close();
  }));
  const Value root = again.root();
  REQUIRE(root.size() == count + 1);
  for (int i = 0; i < count; ++i) {
    REQUIRE(root["list"][i] == i);
    REQUIRE(repr(root[std::to_string(i)]) == "{'x': 1, 'y': 1}");
  }
}

TEST_CASE("a writer spells the keys of records once") {
  const std::string pickle = written_by([](PickleWriter& writer) {
    writer.open(Kind::list);
    for (int i = 0; i < 100; ++i) add_dict_of(writer, {"name", i % 3 == 0 ? "height" : "width"});
    writer.close();
  });
  CHECK(pickle.size() < 100 * 13);  // spelled out, each record would take 20 bytes
  const Document again = load(std::string(pickle));
  CHECK(repr(again.root()[98]) + repr(again.root()[99]) == "{'name': 1, 'width': 1}{'name': 1, 'height': 1}");
}

TEST_CASE("a writer takes all that CPython reads, between names of its own") {
  for (const auto& [stream, outcome] : pickle_cases()) {
    if (outcome == "error") continue;
    const Document original = load(std::string(stream));
    const Document again = load(written_by([&](PickleWriter& writer) {
      writer.open(Kind::list);
      add_dict_of(writer, {"before"});
      writer.add(original.root());
      add_dict_of(writer, {"after", "before"});
      writer.add(original.root());
      add_dict_of(writer, {"after"});
      writer.close();
    }));
    CHECK(to_graph_json(again.root()[1]) == to_graph_json(original.root()));
    CHECK(repr(again.root()[2]) == "{'after': 1, 'before': 1}");
    CHECK(repr(again.root()[3]) == repr(original.root()));
    CHECK(repr(again.root()[4]) == "{'after': 1}");
  }
}

TEST_CASE("a writer refuses keys that Python would merge or refuse") {
  Builder builder;
  const auto with_keys = [](Value first, Value second) {
    return written_by([&](PickleWriter& writer) {
      writer.open(Kind::dict);
      for (const Value part : {first, Value(), second, Value()}) writer.add(part);
      writer.close();
    });
  };
  CHECK_ERROR(out_of_range, "equals an earlier one", with_keys(1, 1.0));
  CHECK_ERROR(out_of_range, "equals an earlier one", with_keys(builder.tuple({true}), builder.tuple({1})));
  CHECK_ERROR(invalid_argument, "hashable", with_keys(1, builder.list()));
  CHECK_ERROR(out_of_range, "'b'", written_by([](PickleWriter& writer) {
                writer.open(Kind::list);
                add_dict_of(writer, {"a", "b", "c"});
                add_dict_of(writer, {"a", "b", "b"});
              }));
}

TEST_CASE("a writer never ends a pickle that is not whole") {
  using Steps = void (*)(PickleWriter&);
  const std::pair<const char*, Steps> misuses[] = {
      {"needs a value", [](PickleWriter&) {}},
      {"one value", [](PickleWriter& to) { to.add(1), to.add(2); }},
      {"still open", [](PickleWriter& to) { to.open(Kind::list); }},
      {"nothing is open", [](PickleWriter& to) { to.close(); }},
      {"only a tuple", [](PickleWriter& to) { to.open(Kind::set); }},
      {"key cannot be opened", [](PickleWriter& to) { to.open(Kind::dict), to.open(Kind::tuple); }},
      {"no value", [](PickleWriter& to) { to.open(Kind::dict), to.add(1), to.close(); }},
      {"UTF-8", [](PickleWriter& to) { to.add_str("\xFF"); }},
      {"UTF-8", [](PickleWriter& to) { add_dict_of(to, {"\xFF"}); }},
      {"is finished", [](PickleWriter& to) { to.add(1), to.finish(); }},
  };
  for (const auto& misuse : misuses) CHECK_ERROR(invalid_argument, misuse.first, written_by(misuse.second));

  PickleWriter writer([](ByteSpan bytes) {
    if (bytes.size() > 100) throw std::runtime_error("the disk is full");
  });
  CHECK_ERROR(io, "the disk is full", writer.add_str(std::string(100'000, 'x')));
  CHECK_ERROR(invalid_argument, "has failed", writer.finish());
}
