#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "support/pickles.hpp"

#include <brine/text.hpp>

#include <sstream>

using namespace brine;
using namespace brine::test;
using namespace std::string_literals;

namespace {

template <class Input>
std::string outcome_of(const Input& input) {
  try {
    const Document document = load(input);
    return repr(document.root());
  } catch (const Error&) {
    return "error";
  }
}

}  // namespace

TEST_CASE("every case gives what CPython gives, from memory and from a stream") {
  const std::vector<PickleCase> cases = pickle_cases();
  REQUIRE(cases.size() > 200);
  for (const auto& [stream, outcome] : cases) {
    Builder builder;
    INFO(repr(builder.bytes(bytes_of(stream))));
    CHECK(outcome_of(stream) == outcome);
    std::size_t position = 0;
    CHECK(outcome_of(reader_over(stream, position, 3)) == outcome);
  }
}

TEST_CASE("every cut of a pickle is reported as truncated") {
  const int protocol = GENERATE(range(0, 6));
  const std::string whole = read_file(fixture("pickles/objects-p" + std::to_string(protocol) + ".pkl"));
  for (std::size_t size = 1; size < whole.size(); ++size) {
    REQUIRE(error_of([&] { (void)load(whole.substr(0, size)); }).code() == ErrorCode::truncated);
  }
  CHECK_ERROR(empty, "empty", load(""s));
}

TEST_CASE("an error gives the offset and the opcode") {
  const Error error = error_of([] { (void)load("K\x01Nh\x07."s); });
  CHECK(error.location().offset == 3U);
  CHECK(error.location().opcode == "BINGET");
  CHECK(error.message().starts_with("the memo has no entry 7;"));
  CHECK(error.what() == error.message() + " (byte 3, opcode BINGET)");
  CHECK_ERROR(malformed, "0xff is not a pickle opcode (byte 1)", load("N\xff"s));
  CHECK_ERROR(truncated, "before its STOP (byte 1)", load("N"s));
  CHECK_ERROR(unsupported, "protocol 6", load("\x80\x06N."s));
}

TEST_CASE("frames do not nest, and no argument crosses the end of one") {
  const auto frame = [](char size) { return "\x95"s + size + std::string(7, '\0'); };
  CHECK_ERROR(malformed, "previous one", load(frame(11) + frame(2) + "N."));
  CHECK_ERROR(malformed, "end of its frame", load(frame(2) + "M\x01\x01."));
  CHECK_ERROR(malformed, "end of its frame", load(frame(2) + "I12\n."));
  CHECK(load(frame(4) + "N.NN" + "N.").bytes_read() == 13);
}

TEST_CASE("line ends that became CRLF are named") {
  CHECK_ERROR(malformed, "CRLF", load("(lp0\r\nVtext\r\np1\r\na."s));
  CHECK_ERROR(malformed, "CRLF", load("ccopy_reg\r\n_reconstructor\r\n."s));
  CHECK_ERROR(malformed, "CRLF", load("S'text'\r\n."s));
}

TEST_CASE("objects read alike under every protocol") {
  const int protocol = GENERATE(range(0, 6));
  const Document document = load_pickle_fixture("objects", protocol);
  const Value root = document.root();
  CHECK(document.protocol() == (protocol < 2 ? 0 : protocol));

  CHECK(root["point"].as<Object>().is_a("geo", "Point"));
  CHECK(root["point"].attr("y") == -2.0);
  CHECK(root["path"][0].is(root["point"]));
  CHECK(root["path"].attr("closed") == true);
  CHECK(root["table"]["k"] == 1);
  CHECK(root["slotted"].attr("in_slot") == 1);
  CHECK(root["slotted"].attr("in_dict") == 2);
  CHECK(root["slotted"].attrs().size() == 2);
  CHECK(root["inner"].as<Object>().is_a("geo", "Outer.Inner"));
  CHECK(root["tree"].attr("children")[1].attr("parent").is(root["tree"]));
  CHECK(root["loop"][0][0].is(root["loop"]));
  CHECK(root["ordered"].as<Dict>().is_ordered());
  CHECK(root["ordered"].attr("note") == "kept");
  CHECK(root["type"].as<Global>().is("builtins", "range"));
  if (protocol >= 2) {  // below that, Python drops the arguments
    const auto keyworded = root["keyworded"].as<Object>();
    CHECK(keyworded.is_a("geo", "Keyworded"));
    CHECK(repr(keyworded.args()) == "(3,)");
    CHECK(keyworded.kwargs()["unit"] == "m");
  }
}

TEST_CASE("repeated BUILDs add up, as in Python") {
  const Document document = load(
      "cm\nC\n)\x81(Va\nK\x01Vb\nK\x02"
      "db(Va\nK\x03"
      "db."s);
  CHECK(document.root().attr("a") == 3);
  CHECK(document.root().attr("b") == 2);
  CHECK(document.root().attrs().size() == 2);
  CHECK(document.root().earlier_states().size() == 1);
}

TEST_CASE("Python 2 strings follow the option, and keep their bytes") {
  const int protocol = GENERATE(range(0, 3));
  const auto strings_as = [&](Python2Strings option) {
    const Document document = load_pickle_fixture("python2", protocol, {.python2_strings = option});
    const Value root = document.root();
    CHECK(chars_of(*root[2].python2_bytes()) == "\xff\0'\n"s);
    CHECK_FALSE(root[3].python2_bytes());
    return repr(root[0]) + " " + repr(root[1]) + " " + repr(root[2]);
  };
  CHECK(strings_as(Python2Strings::utf8_or_bytes) == R"('ascii' 'café' b"\xff\x00'\n")");
  CHECK(strings_as(Python2Strings::bytes) == R"(b'ascii' b'caf\xc3\xa9' b"\xff\x00'\n")");
  CHECK(strings_as(Python2Strings::latin1) == R"('ascii' 'cafÃ©' "ÿ\x00'\n")");
  CHECK_ERROR(malformed, "not valid UTF-8", strings_as(Python2Strings::utf8));
  CHECK_ERROR(malformed, "not ASCII", strings_as(Python2Strings::ascii));
}

TEST_CASE("Python 2 names are mapped below protocol 3 only") {
  const Document document = load_pickle_fixture("python2", GENERATE(range(0, 3)));
  CHECK(document.root()[4].attr("size") == INT64_MAX);
  CHECK(document.root()[5].as<Global>().is("builtins", "KeyError"));
  CHECK(document.root()[6].as<Global>().is("builtins", "int"));
  const Document modern = load(
      "\x80\x03"
      "cQueue\nQueue\n."s);
  CHECK(modern.root().as<Global>().module() == "Queue");
}

TEST_CASE("each load takes exactly its own pickle") {
  const std::string framed = read_file(fixture("pickles/objects-p4.pkl"));
  const std::string bytes = "I1\n." + framed + "\x80\x02K\x03.";

  std::istringstream stream(bytes);
  CHECK(load(stream).bytes_read() == 4);
  CHECK(load(stream).bytes_read() == framed.size());
  const Document last = load(stream);
  CHECK(last.root() == 3);
  CHECK_ERROR(empty, "empty", load(stream));

  const Document all = load_all(bytes);
  CHECK(all.root().size() == 3);
  CHECK(all.root()[1]["table"]["k"] == 1);
}

TEST_CASE("pickles from one Pickler can share its memo") {
  const std::string bytes = read_file(fixture("pickles/one-pickler.pkl"));
  const Document document = load_all(bytes, Memo::shared);
  CHECK(document.root()[1]["again"].is(document.root()[0]));
}

TEST_CASE("looking ahead in a large memo is not misled by data that looks like LONG_BINGET") {
  constexpr std::size_t entries = 140'000;
  std::string pickle = "(K\1";
  pickle.append(entries, '\x94');
  for (int i = 0; i < 100; ++i) pickle += "j\x00\x00\x02\x00Jj\xff\xff\x7f"s;
  const Document document = load(pickle + "l.");
  CHECK(document.root()[199] == 1);
  CHECK(document.root()[200] == 0x7FFFFF6A);
}

TEST_CASE("strings point into the input") {
  const std::string bytes = "\x8c\x05hello.";
  const Document document = load(Buffer::borrow(bytes_of(bytes)));
  CHECK(static_cast<const void*>(document.root().as<std::string_view>().data()) == bytes.data() + 2);
}

TEST_CASE("a stream may carry large values, and may lie or fail") {
  const std::string payload = repeated("0123456789", 500'000);
  const std::string bytes = "(B\x40\x4b\x4c\0"s + payload + "V" + payload.substr(0, 9000) + "\nt.";
  std::size_t position = 0;
  const Document document = load(reader_over(bytes, position, 70'000));
  CHECK((chars_of(document.root()[0].as<ByteSpan>()) == payload));
  CHECK((document.root()[1] == payload.substr(0, 9000)));

  std::istringstream liar(
      "\x8e\xff\xff\xff\xff\xff\xff\xff\x7f"
      "abc");
  CHECK_ERROR(truncated, "12 bytes", load(liar));
  const Reader broken = [](std::span<std::byte>) -> std::size_t { throw std::runtime_error("line down"); };
  CHECK_ERROR(io, "line down", load(broken));
}

TEST_CASE("disassembly lists opcodes up to the fault") {
  std::string listing;
  const auto list = [&](const Instruction& next) {
    listing += fmt::format("{} {} {} {};", next.offset, next.open_marks, next.opcode, next.argument.value_or(None()));
  };
  CHECK(disassemble(bytes_of("(K\x07"
                             "cm\nn\nt.rest"),
                    list) == 10);
  CHECK(listing == "0 0 MARK None;1 1 BININT1 7;3 1 GLOBAL 'm n';8 0 TUPLE None;9 0 STOP None;");
  listing.clear();
  CHECK_ERROR(truncated, "byte 1, opcode BININT", disassemble(bytes_of("NJ\x01"), list));
  CHECK(listing == "0 0 NONE None;");
}
