#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "support/pickles.hpp"

#include <brine/dump.hpp>
#include <brine/text.hpp>

using namespace brine;
using namespace brine::test;
using namespace std::string_literals;

namespace {

std::string names_of(Items calls) {
  std::string names;
  for (const Value call : calls) names += call.as<Object>().type().value().name();
  return names;
}

/// `f()`, for a name of one letter.
std::string call_of(char name) { return "cm\n"s + name + "\n)R"; }

}  // namespace

TEST_CASE("a state setter's call is kept with its object") {
  const Document document =
      load(read_file(fixture(GENERATE("calls/state-setter-p2.pkl", "calls/state-setter-p5.pkl"))));
  const Items boxes = document.root().as<Items>();
  for (const Value box : boxes) {
    REQUIRE(names_of(box.as<Object>().calls()) == "set_box");
    CHECK(box.as<Object>().calls()[0].as<Object>().args()[0].is(box));
  }
  CHECK(boxes[0].as<Object>().calls()[0].as<Object>().args()[1]["total"] == 424242);
  CHECK(document.calls().empty());
  CHECK(to_graph_json(boxes[0]).find(R"("calls": [{"ref": 1}])") != std::string::npos);
  CHECK(to_graph_json(boxes[0]).find("424242") != std::string::npos);
}

TEST_CASE("a cloudpickle closure keeps what it closes over") {
  const Document document = load(read_file(fixture("calls/cloudpickle.pkl")));
  CHECK(names_of(document.root().as<Object>().calls()) == "_function_setstate");
  CHECK(to_graph_json(document.root()).find("31337") != std::string::npos);
}

TEST_CASE("calls that belong to no object go to the document") {
  const auto [pickle, names] = GENERATE(table<std::string, std::string>({
      {call_of('a') + "0K\1.", "a"},
      {call_of('a') + "K\1.", "a"},  // left on the stack
      {call_of('a') + "0]" + call_of('b') + "0" + call_of('c') + "0.", "abc"},
      {"K\1(" + call_of('a') + call_of('b') + "1.", "ab"},
      {"K\1(" + call_of('a') + "]" + call_of('b') + "at0.", "ab"},  // inside what is dropped
      {"K\1cm\na\n" + call_of('b') + "\x85R0.", "a"},               // which holds b
      {"}K\1" + call_of('a') + call_of('b') + "0sK\1Ns.", "b"},     // its owner is overwritten
      {call_of('a') + "20.", ""},
      {call_of('a') + "q\0000]h\0a."s, ""},
  }));
  CAPTURE(pickle);
  const Document document = load(pickle);
  CHECK(names_of(document.calls()) == names);
  CHECK((to_graph_json(document).find(R"("calls")") != std::string::npos) == !names.empty());
  for (int protocol = 0; protocol <= 5; ++protocol) {
    const Document again = load(dump(document.root(), {.protocol = protocol, .document = &document}));
    CHECK(names_of(again.calls()) == names);
  }
}

TEST_CASE("a document's calls are written where they were made") {
  const std::string pickle = call_of('a') + "0]" + call_of('b') + "0.";
  const Document document = load(pickle);
  CHECK(dump(document.root(), {.protocol = 1, .document = &document}).find("0]c") != std::string::npos);
  CHECK(dump(document.root(), {.protocol = 1}) == "].");
}

TEST_CASE("what a cycle through a tuple drops is no call") {
  // t = (C(),); t[0].append(t)
  const Document document = load(call_of('C') + "q\0h\0\x85q\1a0h\1."s);
  CHECK(document.calls().empty());
  CHECK(document.root()[0].as<Object>().calls().empty());
}

TEST_CASE("entries that a dict gets after an object is made are written after it") {
  const std::string pickle = "cm\nf\n}q\0K\1K\2s\x85Rq\1h\0K\3h\1s0."s;
  const Document document = load(pickle);
  Builder builder;
  const Value copy = builder.import(document, document.root());
  for (const Value root : {document.root(), copy}) {
    CHECK(dump(root, {.protocol = 2}) == "\x80\2cm\nf\nq\0}q\1K\1K\2s\x85q\2Rq\3h\1K\3h\3s0."s);
  }

  // From the dict, the object can be reached only through those entries.
  const Value dict = document.root().as<Object>().args()[0];
  const Document again = load(dump(dict));
  CHECK(to_graph_json(again.root()) == to_graph_json(dict));
}

TEST_CASE("calls survive an import and every protocol") {
  const Document document =
      load(read_file(fixture(GENERATE("calls/state-setter-p5.pkl", "calls/cloudpickle.pkl", "calls/dill.pkl"))));
  Builder builder;
  const Value copy = builder.import(document, document.root());
  for (int protocol = 0; protocol <= 5; ++protocol) {
    const Document again = load(dump(copy, {.protocol = protocol}));
    CHECK(to_graph_json(again) == to_graph_json(document));
  }
}

TEST_CASE("an object's reconstructor runs after those in its calls' arguments, and before the calls'") {
  std::string order;
  Registry classes;
  for (const char* name : {"a", "b", "s"}) {
    classes.add("m", name, [&order, name](Object) { return order += name; });
  }
  const Document document = load(call_of('a') + "q\0cm\ns\nh\0"s + call_of('b') + "\x86R0.", {.classes = &classes});
  CHECK(order == "bas");
}

TEST_CASE("TorchScript's dialect has bare arguments and binary strs") {
  const std::string call = "cm\nColor\nK\2R.";
  const std::string text = "X\2\0\0\0\xff\xfe."s;
  const Document color = load(call, {.dialect = Dialect::torchscript});
  const Document bytes = load(text, {.dialect = Dialect::torchscript});
  CHECK(repr(color.root()) == "m.Color(2)");
  CHECK(repr(bytes.root()) == R"(b'\xff\xfe')");
  CHECK_ERROR(malformed, "must be a tuple", load(call));
  CHECK_ERROR(malformed, "UTF-8", load(text));
}
