#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "support/pickles.hpp"

#include <brine/load_each.hpp>
#include <brine/text.hpp>

using namespace brine;
using namespace brine::test;
using namespace std::string_literals;

namespace {

enum class From { buffer, trickle, stream };

std::string each_repr(From from, const std::string& bytes, std::optional<Memo> memo = {},
                      const LoadOptions& options = {}) {
  std::string text;
  std::uint64_t end = 0;
  const auto visit = [&](const Pickle& pickle) {
    CHECK(pickle.offset == end);
    CHECK((chars_of(pickle.bytes) == std::string_view(bytes).substr(end, pickle.document.bytes_read())));
    end += pickle.bytes.size();
    text += (text.empty() ? "" : ", ") + repr(pickle.document.root());
  };
  std::size_t position = 0;
  if (from == From::buffer) {
    load_each(Buffer(bytes), visit, memo, options);
  } else {
    load_each(reader_over(bytes, position, from == From::trickle ? 1 : 1000), visit, memo, options);
  }
  CHECK(end == bytes.size());
  return "[" + text + "]";
}

}  // namespace

TEST_CASE("pickles back to back are visited in turn") {
  const From from = GENERATE(From::buffer, From::trickle, From::stream);
  CHECK(each_repr(from, "") == "[]");
  CHECK(each_repr(from, "I1\n.\x80\4\x95\3\0\0\0\0\0\0\0K\2.]q\0K\3a."s) == "[1, 2, [3]]");
  const Error error = error_of([&] { each_repr(from, "K\1.K\2.K\3"); });
  CHECK(error.code() == ErrorCode::truncated);
  CHECK(error.location().offset == 8);
}

TEST_CASE("a shared memo is used where the pickles need it") {
  const From from = GENERATE(From::buffer, From::trickle, From::stream);
  // Pickler.dump({"a": 1}), then ({"a": 2}), without their frames
  const std::string bytes =
      "\x80\4}\x94\x8c\1"
      "a\x94K\1s.\x80\4}\x94h\1K\2s.";
  CHECK(each_repr(from, bytes) == "[{'a': 1}, {'a': 2}]");
  CHECK(each_repr(from, bytes, Memo::shared) == "[{'a': 1}, {'a': 2}]");
  CHECK_ERROR(malformed, "read them all with a shared memo", each_repr(from, bytes, Memo::separate));
  CHECK(each_repr(from, "K\1q\0.K\2q\1h\1\x86.h\0."s) == "[1, (2, 2), 1]");
}

TEST_CASE("a pickle that is well formed with either memo is marked") {
  const auto doubts = [](const std::string& bytes, std::optional<Memo> memo) {
    int count = 0;
    load_each(Buffer(bytes), [&](const Pickle& pickle) { count += pickle.is_memo_in_doubt ? 1 : 0; }, memo);
    return count;
  };
  const std::string bytes = read_file(fixture("pickles/one-pickler.pkl"));
  CHECK(doubts(bytes, {}) == 1);
  CHECK(doubts(bytes, Memo::separate) == 0);
  CHECK(each_repr(From::stream, bytes, Memo::shared) == "[['shared'], {'again': ['shared']}]");
  CHECK(doubts(repeated("\x8c\1k\x94h\0\x86."s, 3), {}) == 0);
}

TEST_CASE("a stream that shows its shared memo too late is an error") {
  // The second pickle's entry 0 is the first one's, but alone it has an entry 0 too.
  const std::string bytes = "K\1\x94.K\2\x94h\0\x86.h\1."s;
  CHECK(each_repr(From::buffer, bytes) == "[1, (2, 1), 2]");
  CHECK(each_repr(From::stream, bytes, Memo::shared) == "[1, (2, 1), 2]");
  CHECK_ERROR(malformed, "was read wrongly", each_repr(From::stream, bytes));
}

TEST_CASE("a pickle is visited before the stream is asked for more") {
  std::string events;
  const Reader stream = [&](std::span<std::byte> room) -> std::size_t {
    events += "read ";
    if (events.size() > 20) return 0;
    std::ranges::copy(bytes_of("K\1."), room.begin());
    return 3;
  };
  load_each(stream, [&](const Pickle&) { events += "visit "; });
  CHECK(events == "read visit read visit read ");
}

TEST_CASE("reconstructors and calls belong to one pickle each") {
  const Memo memo = GENERATE(Memo::separate, Memo::shared);
  int made = 0;
  Registry classes;
  classes.add("m", "C", [&](Object) { return ++made; });
  int visits = 0;
  const auto visit = [&](const Pickle& pickle) {
    CHECK(pickle.document.root().native<int>() == ++visits);
    CHECK(pickle.document.calls().size() == 1);
  };
  load_each(Buffer(repeated("cm\nf\n)R0cm\nC\n)R.", 3)), visit, memo, {.classes = &classes});
  CHECK(made == 3);
}

TEST_CASE("separate pickles give their memory back, and shared ones keep it") {
  const From from = GENERATE(From::buffer, From::stream);
  const std::string bytes = repeated("(" + repeated("]", 1000) + "t.", 100);
  const LoadOptions small{.limits = {.memory = 500'000}};
  CHECK_NOTHROW(each_repr(from, bytes, {}, small));
  CHECK_ERROR(over_limit, "memory", each_repr(from, bytes, Memo::shared, small));
}

TEST_CASE("a failed load says what would work") {
  CHECK_ERROR(malformed, "gzip data: decompress it first", load(read_file(fixture("containers/zip.pt.gz"))));
  CHECK_ERROR(malformed, "zlib data", load("x\x9c\1"s));
  CHECK_ERROR(truncated, "base64", load("gARLAS4="s));
  CHECK_ERROR(malformed, "prefix of 1 bytes", load("!\x80\4K\1."s));
  CHECK_ERROR(malformed, "(--skip 4)", load("\0\0\0\x09(lp0\nI1\na."s));
  CHECK_ERROR(malformed, "(--skip 4)", load("\0\0\xff\xff\x80\2]("s + repeated("K\1", 5000) + "e."));
  CHECK(error_of([] { static_cast<void>(load("\x80\2K\1\xff\x80\2K\1."s)); }).message().find("skip") ==
        std::string::npos);
}
