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
