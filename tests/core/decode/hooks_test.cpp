#include "support/catch.hpp"
#include "support/pickles.hpp"

#include <brine/text.hpp>

#include <map>

using namespace brine;
using namespace brine::test;
using namespace std::string_literals;

namespace {

struct Point {
  double x;
  double y;
};

struct TreeNode {
  std::string name;
  TreeNode* parent = nullptr;
  std::vector<TreeNode*> children{};
};

Point read_point(Object o) { return {o.attr("x").as<double>(), o.attr("y").as<double>()}; }

std::string names_of(const Document& document) {
  std::string names;
  for (const Global global : document.globals()) names += fmt::format("{}.{} ", global.module(), global.name());
  return names;
}

}  // namespace

TEST_CASE("reconstructors run once, on complete objects, children first") {
  int calls = 0;
  Registry classes;
  classes.add("geo", "Point", [&](Object o) {
    ++calls;
    return read_point(o);
  });
  classes.add("geo", "Path2D", [](Object o) { return std::make_unique<double>(o.items()[1].native<Point>().y); });
  classes.add("geo", "Outer.Inner", [](Object) { return 'i'; });

  const Document document = load_pickle_fixture("objects", GENERATE(range(0, 6)), {.classes = &classes});
  const Value root = document.root();
  CHECK(calls == 2);
  CHECK(root["point"].native<Point>().x == 1.5);
  CHECK(*root["path"].native<std::unique_ptr<double>>() == 4.0);
  CHECK(root["inner"].native<char>() == 'i');
  CHECK(root["point"].attr("x") == 1.5);
  CHECK(root["point"].find_native<int>() == nullptr);
  CHECK_ERROR(wrong_type, "another type", root["point"].native<int>());
  CHECK_ERROR(wrong_type, "no hook", root["table"].native<int>());
}

TEST_CASE("two steps resolve cycles, and one step says so") {
  Registry classes;
  classes.add(
      "geo", "Node", [](Object o) { return TreeNode{o.attr("name").as<std::string>()}; },
      [](TreeNode& node, Object o) {
        node.parent = o.attr("parent").find_native<TreeNode>();
        for (const Value child : o.attr("children").as<List>()) node.children.push_back(&child.native<TreeNode>());
      });
  const Document document = load_pickle_fixture("objects", 4, {.classes = &classes});
  const auto& tree = document.root()["tree"].native<TreeNode>();
  REQUIRE(tree.children.size() == 2);
  CHECK(tree.children[1]->name == "right");
  CHECK(tree.children[1]->parent == &tree);

  classes.add("geo", "Node", [](Object o) { return o.attr("parent").is_none() ? 0 : o.attr("parent").native<int>(); });
  CHECK_ERROR(wrong_type, "two steps", load_pickle_fixture("objects", 4, {.classes = &classes}));
}

TEST_CASE("a reconstructor may build a value, which reads in the object's place") {
  Registry classes;
  classes.add("geo", "Point", [](Object o, Builder& builder) { return builder.tuple({o.attr("x"), o.attr("y")}); });
  const Document document = load_pickle_fixture("objects", 2, {.classes = &classes});
  const Value point = document.root()["point"];
  CHECK(point.kind() == Kind::object);
  CHECK(repr(point.resolved()) == "(1.5, -2.0)");
  CHECK(point[1] == -2.0);
}

TEST_CASE("a hook's failure ends the load, with its place") {
  Registry classes;
  classes.add("m", "C", [](Object) -> int { throw std::runtime_error("no good"); });
  CHECK_ERROR(hook_failed, "no good (byte 6)", load("cm\nC\n)R."s, {.classes = &classes}));
  classes.add("m", "C", [](Object, Builder& builder) { return std::move(builder).finish(None()); });
  CHECK_ERROR(invalid_argument, "cannot finish", load("cm\nC\n)R."s, {.classes = &classes}));
}

TEST_CASE("the fallback is asked once about each global that the registry lacks") {
  Registry classes;
  classes.add("m", "Known");
  std::string asked;
  const auto fallback = [&](Global global) -> std::optional<Reconstructor> {
    asked += global.name();
    if (global.name() == "B") return std::nullopt;
    return [](Object o) { return o.args().size(); };
  };
  const Document document =
      load("(cm\nKnown\ncm\nA\ncm\nA\nN\x85Rcm\nB\nt."s, {.classes = &classes, .find_class = fallback});
  CHECK(asked == "AB");
  CHECK(document.root()[2].native<std::size_t>() == 1);
}

TEST_CASE("strict mode refuses unknown globals, however they are spelled") {
  Registry classes;
  classes.add("m", "Outer").add_extension("os", "system", 1);
  const LoadOptions strict{.classes = &classes, .strict = true};
  const std::string getattr = "c__builtin__\ngetattr\n";
  for (const std::string& stream : {"cos\nsystem\n0N."s, "Vos\nVsystem\n\x93."s, "(ios\nsystem\n."s, "\x82\x01."s}) {
    CHECK_ERROR(refused, "os.system", load(stream, strict));
  }
  CHECK_ERROR(refused, "m.Outer.run", load(getattr + "(cm\nOuter\nVrun\ntR.", strict));
  CHECK_ERROR(refused, "computes", load(getattr + "(]Vclear\ntR.", strict));
  CHECK_ERROR(refused, "computes", load("cm\nOuter\n)R)R."s, strict));
  CHECK(names_of(load("(cm\nOuter\n)Rc__builtin__\nset\n)Rt."s, strict)) == "m.Outer builtins.set ");

  for (const char* name :
       {"Point", "Path2D", "Table", "Slotted", "Keyworded", "Outer", "Outer.Inner", "Pair", "Node"}) {
    classes.add("geo", name);
  }
  for (int protocol = 0; protocol <= 5; ++protocol) CHECK_NOTHROW(load_pickle_fixture("objects", protocol, strict));
}

TEST_CASE("persistent ids stay, are replaced or get a native") {
  const std::string stream = "(Pkeep\nK\x01QK\x02Qt.";
  const Document plain = load(stream);
  CHECK(plain.root()[0].as<Persistent>().id() == "keep");

  const auto hook = [](Value id, Builder& builder) -> Native {
    if (id == 1) return Value(builder.str("one"));
    return id == 2 ? Native(Point{2, 2}) : Native();
  };
  const Document hooked = load(stream, {.persistent_load = hook});
  CHECK(hooked.root()[0].kind() == Kind::persistent);
  CHECK(hooked.root()[1].kind() == Kind::str);
  CHECK(hooked.root()[2].native<Point>().x == 2);
  CHECK(hooked.root()[2].as<Persistent>().id() == 2);

  const Document by_handle = load(stream, {.persistent_load = [](Value, Builder& builder) { return builder.list(); }});
  CHECK(by_handle.root()[0].kind() == Kind::list);
}

TEST_CASE("extension codes come from the registry") {
  CHECK_ERROR(malformed, "extension code 300", load_pickle_fixture("extension"));
  Registry classes;
  classes.add_extension("geo", "Point", 300).add("geo", "Point", read_point);
  const Document document = load_pickle_fixture("extension", {.classes = &classes});
  CHECK(document.root().native<Point>().y == -2.0);
  CHECK_ERROR(invalid_argument, "positive", classes.add_extension("a", "b", 0));
}

TEST_CASE("out-of-band buffers are shared, not copied") {
  const std::vector<Buffer> buffers{"open"s, "shut"s};
  const Document document = load_pickle_fixture("out-of-band", {.buffers = buffers});
  CHECK(repr(document.root()) == "[bytearray(b'open'), b'shut']");
  CHECK(document.root()[1].as<ByteSpan>().data() == buffers[1].data());
  CHECK_ERROR(malformed, "1 out-of-band", load_pickle_fixture("out-of-band", {.buffers = std::span(buffers).first(1)}));

  const Document changed = load("\x97K\0K\x4fs."s, {.buffers = buffers});
  CHECK(repr(changed.root()) == "bytearray(b'Open')");
  CHECK(chars_of(buffers[0].bytes()) == "open");
}

TEST_CASE("a hook at BUILD reads raw bytes and nested pickles") {
  Registry classes;
  classes.add("m", "Raw", Reconstructor::at_build([](Object o, Builder& builder, RawInput& input) {
                const Value raw = builder.bytes(input.read(o.state()->as<std::uint64_t>()));
                return builder.tuple({raw, input.load()});
              }));
  const std::string stream =
      "cm\nRaw\n)\x81K\x03"
      "bxyzK\x09.\x85.";
  std::size_t position = 0;
  for (const Document& document :
       {load(stream, {.classes = &classes}), load(reader_over(stream, position, 1), {.classes = &classes})}) {
    CHECK(repr(document.root()) == "((b'xyz', 9),)");
  }
  CHECK_ERROR(over_limit, "nesting", load(repeated("cm\nRaw\n)\x81K\0b"s, 1000), {.classes = &classes}));
}

TEST_CASE("a long chain of natives is made and freed without recursion") {
  struct Link {
    std::shared_ptr<Link> next;
  };
  Registry classes;
  classes.add("m", "C", [](Object o) {
    const auto* next = o.args()[0].find_native<std::shared_ptr<Link>>();
    return std::make_shared<Link>(Link{next != nullptr ? *next : nullptr});
  });
  const std::size_t depth = 100'000;
  const Document document =
      load("cm\nC\n" + repeated("2", depth - 1) + "N" + repeated("\x85R", depth) + ".", {.classes = &classes});
  CHECK(document.root().native<std::shared_ptr<Link>>()->next != nullptr);
}

TEST_CASE("a hook's own empty input does not look like the end of the stream") {
  Registry classes;
  classes.add("m", "C", [](Object) { return load(Buffer()).protocol(); });
  CHECK_ERROR(truncated, "empty", load(std::string("cm\nC\n)R."), {.classes = &classes}));
}
