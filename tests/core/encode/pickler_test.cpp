#include "support/catch.hpp"
#include "support/pickles.hpp"

#include <brine/dump.hpp>
#include <brine/text.hpp>

#include <sstream>

using namespace brine;
using namespace brine::test;
using namespace std::string_literals;

namespace {

std::string graph_after_trip(Value root, const DumpOptions& options, const LoadOptions& reading = {}) {
  const Document again = load(dump(root, options), reading);
  return to_graph_json(again.root());
}

std::string opcodes_of(const std::string& pickle) {
  std::string names;
  disassemble(bytes_of(pickle), [&](const Instruction& next) { names.append(next.opcode).append(" "); });
  return names;
}

}  // namespace

TEST_CASE("all that CPython reads survives a trip at every protocol") {
  const int protocol = GENERATE(range(0, 6));
  for (const auto& [stream, outcome] : pickle_cases()) {
    if (outcome == "error") continue;
    const Document document = load(stream);
    const Document again = load(dump(document.root(), {.protocol = protocol}));
    CHECK(repr(again.root()) == outcome);
  }
}

TEST_CASE("objects are written back as they came") {
  const int written_by = GENERATE(range(0, 6));
  const Document document = load_pickle_fixture("objects", written_by);
  for (int protocol = written_by < 4 ? 0 : 4; protocol <= 5; ++protocol) {
    CHECK(graph_after_trip(document.root(), {.protocol = protocol}) == to_graph_json(document.root()));
    const Document again = load(dump(document.root(), {.protocol = protocol}));
    CHECK(again.root()["path"].as<Object>().recipe().from_base == (written_by < 2 ? 2 : 0));
    CHECK(again.root()["point"].as<Object>().recipe().base.has_value() == (written_by < 2));
  }
}

TEST_CASE("Python 2 strings stay Python 2 strings") {
  const Document document = load_pickle_fixture("python2", 2, {.python2_strings = Python2Strings::latin1});
  const Document again = load(dump(document.root(), {.protocol = GENERATE(range(0, 6))}));
  CHECK(chars_of(again.root()[2].python2_bytes().value()) == "\xff\0'\n"s);
}

TEST_CASE("the bytes are those of CPython's optimised pickle") {
  // pickletools.optimize(pickle.dumps([s := [1], s, 2**40, range, "é"], protocol))
  Builder builder;
  const List shared = builder.list({1});
  const List root =
      builder.list({shared, shared, std::int64_t{1} << 40, builder.global("builtins", "range"), builder.str("é")});
  CHECK(dump(root, {.protocol = 0}) == "(l(lp0\nI1\naag0\naL1099511627776L\nac__builtin__\nxrange\naV\xe9\na.");
  CHECK(dump(root, {.protocol = 2}) ==
        "\x80\x02](]q\0K\x01"
        "ah\0\x8a\x06\0\0\0\0\0\x01"
        "c__builtin__\nxrange\nX\x02\0\0\0\xc3\xa9"
        "e."s);
}

TEST_CASE("large containers go in batches, and large payloads between frames") {
  Builder builder;
  const List list = builder.list();
  for (int i = 0; i < 20'001; ++i) builder.append(list, 0.5);
  const Tuple root = builder.tuple({list, builder.bytes(bytes_of(repeated("x", 100'000)))});
  const std::string opcodes = opcodes_of(dump(root));
  CHECK(opcodes.starts_with("PROTO FRAME EMPTY_LIST MARK " + repeated("BINFLOAT ", 1000) + "APPENDS MARK"));
  CHECK(opcodes.find("BINFLOAT FRAME BINFLOAT") != std::string::npos);
  CHECK(opcodes.ends_with("APPENDS BINFLOAT APPEND BINBYTES TUPLE2 STOP "));
  for (const int protocol : {0, 4}) CHECK((graph_after_trip(root, {.protocol = protocol}) == to_graph_json(root)));
}

TEST_CASE("a set uses only opcodes that torch.load(weights_only=True) has") {
  Builder builder;
  CHECK(opcodes_of(dump(builder.set({1, 2}), {.protocol = 2})) ==
        "PROTO GLOBAL BINPUT MARK EMPTY_LIST MARK BININT1 BININT1 APPENDS TUPLE REDUCE STOP ");
}

TEST_CASE("what a protocol cannot express is refused") {
  Builder builder;
  const Global type = builder.global("m", "C");
  const Dict keywords = builder.dict();
  builder.set_item(keywords, "a", 1);
  const Object bag = builder.create(type);
  builder.add(bag, 1);
  const Set knot = builder.set();
  builder.add(knot, builder.call(type, {knot}));

  CHECK_ERROR(unsupported, "keyword arguments", dump(builder.create(type, {}, keywords), {.protocol = 3}));
  CHECK_ERROR(unsupported, "adding members", dump(bag, {.protocol = 3}));
  CHECK_ERROR(unsupported, "own construction; use protocol 4", dump(knot, {.protocol = 3}));
  CHECK_ERROR(unsupported, "nested", dump(builder.global("m", "A.B"), {.protocol = 3}));
  CHECK_ERROR(unsupported, "line of ASCII", dump(builder.global("m", "a\nb"), {.protocol = 3}));
  CHECK_ERROR(unsupported, "another one", dump(builder.global("Queue", "Queue"), {.protocol = 2}));
  CHECK_ERROR(unsupported, "use protocol 1", dump(builder.persistent(7), {.protocol = 0}));
  CHECK_ERROR(unsupported, "4300 digits", dump(builder.integer(bytes_of(repeated("a", 2000))), {.protocol = 1}));
  CHECK_ERROR(invalid_argument, "no protocol 6", dump(None(), {.protocol = 6}));
  CHECK_ERROR(over_limit, "output", dump(bag, {.limits = {.output = 8}}));
  CHECK(graph_after_trip(knot, {}) == to_graph_json(knot));
}

TEST_CASE("an old-style instance is made as Python 2 makes it, under its own name") {
  const Document document = load("(iStringIO\nStringIO\n."s);
  CHECK(document.root().as<Object>().recipe().is_old_style);
  CHECK(dump(document.root(), {.protocol = 0}) == "(iStringIO\nStringIO\n.");
  CHECK(dump(document.root(), {.protocol = 2}) == "\x80\2(cStringIO\nStringIO\no.");
  CHECK(dump(document.root(), {.protocol = 3}) == "\x80\3(cio\nStringIO\no.");
}

TEST_CASE("an exception that Python 2 lacks becomes its base, with a note") {
  Builder builder;
  const Value error = builder.call(builder.global("builtins", "FileNotFoundError"), {2});
  std::string notes;
  const auto note = [&](std::string_view text) { notes += text; };
  CHECK(dump(error, {.protocol = 3, .note = note}).find("FileNotFoundError") != std::string::npos);
  CHECK(notes.empty());
  CHECK(dump(error, {.protocol = 2, .note = note}) == "\x80\2cexceptions\nOSError\nK\2\x85R.");
  CHECK(notes.starts_with("FileNotFoundError was written as OSError"));
}

TEST_CASE("respelled nested classes, keyword arguments and arrays read as the originals") {
  Builder builder;
  const Dict keywords = builder.dict();
  builder.set_item(keywords, "k", 2);
  const Object made = builder.create(builder.global("m", "A.B.C"), {1}, keywords);
  builder.append(made, made);
  const Value array =
      builder.call(builder.global("array", "_array_reconstructor"),
                   {builder.global("array", "array"), builder.str("h"), 4, builder.bytes(bytes_of("\1\1"))});
  const int protocol = GENERATE(range(0, 4));
  const Document again = load(dump(builder.list({made, array}), {.protocol = protocol, .respell = true}));
  const auto copy = again.root()[0].as<Object>();
  CHECK(copy.is_a("m", "A.B.C"));
  CHECK(repr(copy.args()) == "(1,)");
  CHECK(copy.kwargs()["k"] == 2);
  CHECK(copy.items()[0].is(copy));
  CHECK(repr(again.root()[1]) == "array('h', [257])");
  CHECK(again.root()[1].as<Object>().is_a("array", "array") == (protocol < 3));

  const List inner = builder.list();
  const Object knot = builder.create(builder.global("m", "C"), {inner}, keywords);
  builder.append(inner, knot);
  CHECK_ERROR(unsupported, "use protocol 4", dump(knot, {.protocol = protocol, .respell = true}));
}

TEST_CASE("an array whose class is no class is not respelled") {
  Builder builder;
  for (const Value type : {Value(builder.str("ns")), Value(builder.global("builtins", "set"))}) {
    const Value array = builder.call(builder.global("array", "_array_reconstructor"),
                                     {type, builder.str("h"), 4, builder.bytes(bytes_of("\1\1"))});
    CHECK(to_graph_json(load(dump(array, {.protocol = 2, .respell = true}))) == to_graph_json(array));
  }
}

TEST_CASE("a cycle through a tuple can be written without POP") {
  Builder builder;
  const List list = builder.list();
  const Dict dict = builder.dict();
  const Tuple tuple = builder.tuple({list, 1, 2, dict});
  const Tuple around = builder.tuple({tuple});
  builder.append(list, around);
  builder.set_item(dict, "around", around);
  for (const Value root : {Value(tuple), Value(around), Value(builder.list({tuple})), Value(list)}) {
    const std::string pickle = dump(root, {.protocol = 2, .without_pop = true});
    const Document again = load(pickle);
    CHECK(opcodes_of(pickle).find("POP") == std::string::npos);
    CHECK(to_graph_json(again) == to_graph_json(root));
  }
  CHECK(opcodes_of(dump(tuple, {.protocol = 2})).find("POP") != std::string::npos);

  // The call may read the list, so that cannot wait.
  const List argument = builder.list();
  const Value call = builder.call(builder.global("m", "f"), {argument});
  builder.append(argument, call);
  CHECK_ERROR(unsupported, "needs POP", dump(call, {.without_pop = true}));
}

TEST_CASE("the graph escapes a long str in parts that join up") {
  Builder builder;
  const std::string_view pair = "\xed\xa0\x80\xed\xb0\x80é";
  const std::string one = to_graph_json(builder.str(pair));
  const std::string escaped = one.substr(10, one.find('"', 10) - 10);
  const std::string start(GENERATE(range<std::size_t>(0, 8)), 'x');
  const std::string json = to_graph_json(builder.str(start + repeated(pair, 20'000)));
  CHECK((json == R"({"root": ")" + start + repeated(escaped, 20'000) + R"(", "nodes": []})"));
}

TEST_CASE("replace turns objects into persistent ids or other values, once each") {
  const Document document = load_pickle_fixture("objects", 4);
  int points = 0;
  const auto replace = [&](Value value, Builder& builder) -> std::optional<Value> {
    if (value.as<Object>().is_a("geo", "Point")) return builder.persistent(builder.tuple({++points, value.attr("y")}));
    return value.as<Object>().is_a("geo", "Node") ? std::optional(value.attr("name")) : std::nullopt;
  };
  const Document again = load(dump(document.root(), {.replace = replace}));
  CHECK(points == 2);
  CHECK(repr(again.root()["point"].as<Persistent>().id()) == "(1, -2.0)");
  CHECK(again.root()["path"][0].is(again.root()["point"]));
  CHECK(again.root()["tree"] == "root");

  const auto wrap = [](Value value, Builder& builder) { return builder.tuple({value}); };
  CHECK_ERROR(unsupported, "own construction", dump(document.root()["point"], {.replace = wrap}));
}

TEST_CASE("buffers can travel out of band") {
  Builder builder;
  const List root = builder.list(
      {builder.bytes(bytes_of("large")), builder.bytes(bytes_of("s")), builder.bytearray(bytes_of("larger"))});
  std::vector<Buffer> buffers;
  const auto in_band = [&](Value value) {
    if (value.as<ByteSpan>().size() < 2) return true;
    buffers.push_back(Buffer::copy(value.as<ByteSpan>()));
    return false;
  };
  const std::string pickle = dump(root, {.protocol = 5, .in_band = in_band});
  CHECK(pickle.find("large") == std::string::npos);
  const Document again = load(pickle, {.buffers = buffers});
  CHECK(repr(again.root()) == "[b'large', b's', bytearray(b'larger')]");
  CHECK_ERROR(invalid_argument, "protocol 5", dump(root, {.in_band = in_band}));
}

TEST_CASE("streams get the same bytes, and their failures are reported") {
  std::ostringstream stream;
  dump(12, stream);
  CHECK(stream.str() == dump(12));
  stream.setstate(std::ios::badbit);
  CHECK_ERROR(io, "cannot be written", dump(12, stream));
}

TEST_CASE("depth needs no recursion") {
  const std::size_t depth = 200'000;
  const Document document = load(repeated("(", depth) + repeated("l", depth) + ".");
  CHECK((dump(document.root(), {.protocol = 1}) == repeated("]", depth) + repeated("a", depth - 1) + "."));
}
