#include "cases.hpp"
#include "support/pickles.hpp"

#include <random>

using namespace brine;

namespace {

/// How much a Writer is given before the limits stop JSON.
std::size_t written_before_refusal(Value value, const Limits& limits) {
  std::size_t written = 0;
  CHECK_ERROR(over_limit, "", to_json(value, [&](ByteSpan text) { written += text.size(); }, {.limits = limits}));
  return written;
}

/// Lists, dicts and objects that hold one another in any way.
Value tangle(Builder& builder, std::mt19937& random, bool with_cycles) {
  std::vector<Value> nodes{1, 2.5, builder.str("oak")};
  for (int i = 0; i < 10; ++i) {
    const Value node = i % 3 == 0   ? Value(builder.list())
                       : i % 3 == 1 ? Value(builder.dict())
                                    : builder.create(builder.global("m", "C"));
    for (int child = 0; child < 3; ++child) {
      const Value held = nodes[random() % nodes.size()];
      node.kind() == Kind::dict ? builder.set_item(node, std::to_string(child), held) : builder.append(node, held);
    }
    if (with_cycles && i % 4 == 3) builder.append(nodes[3], node);
    nodes.push_back(node);
  }
  return nodes.back();
}

}  // namespace

TEST_CASE("JSON that is too large is refused before any of it is written") {
  Builder builder;
  Value doubled = builder.list({builder.str(std::string(100, 'x'))});
  for (int i = 0; i < 60; ++i) doubled = builder.list({doubled, doubled});
  CHECK(written_before_refusal(doubled, {}) == 0);
  CHECK(written_before_refusal(builder.str(std::string(200'000, '\1')), {.output = 1'000'000}) == 0);
  CHECK(written_before_refusal(builder.list(std::vector<Value>(100'000, 0.3)), {.work = 10'000'000}) == 0);
}

TEST_CASE("finding out the size of JSON refuses nothing that fits") {
  std::mt19937 random(7);  // NOLINT(cert-msc51-cpp, cert-msc32-c): the same graphs each time
  for (int round = 0; round < 40; ++round) {
    Builder builder;
    const Value root = tangle(builder, random, round % 2 == 0);
    const std::string json = to_json(root, {.limits = Limits::unlimited()});
    CHECK(to_json(root, {.limits = {.output = json.size()}}) == json);
    CHECK_ERROR(over_limit, "output", to_json(root, {.limits = {.output = json.size() - 1}}));
  }
}

TEST_CASE("a long string is the same in pieces") {
  Builder builder;
  const std::string text = test::repeated("é\"😀'x\n", 2000);
  CHECK(to_json(builder.str(text)) == '"' + test::repeated("é\\\"😀'x\\n", 2000) + '"');
  CHECK(repr(builder.str(text)) == '\'' + test::repeated("é\"😀\\'x\\n", 2000) + '\'');
  CHECK(to_json(builder.bytes(bytes_of(test::repeated("oak", 3000))), {.indent = 2}) ==
        "{\"$bytes\": \"" + test::repeated("b2Fr", 3000) + "\"}");
}

TEST_CASE("text that is returned counts against memory") {
  Builder builder;
  const Value words = builder.list(std::vector<Value>(10'000, builder.str("oak")));
  CHECK_ERROR(over_limit, "memory", to_json(words, {.limits = {.memory = 10'000}}));
  CHECK_NOTHROW(to_json(words, [](ByteSpan /*text*/) {}, {.limits = {.memory = 10'000}}));
}
