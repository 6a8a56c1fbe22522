#include "support/catch.hpp"
#include "support/pickles.hpp"

#include <brine/big_int.hpp>
#include <brine/text.hpp>

#include <cmath>

using namespace brine;
using namespace brine::test;
using namespace std::string_literals;

template <class D>
concept LendsRoot = requires(D&& document) { std::forward<D>(document).root(); };
static_assert(LendsRoot<Document&> && !LendsRoot<Document>, "a temporary document must not lend its values");
static_assert(std::ranges::random_access_range<List> && std::ranges::random_access_range<Dict>);
static_assert(!std::convertible_to<const char*, Value>, "text must not turn into a bool");

TEST_CASE("integers convert only where they fit") {
  const Document document = load("(I300\nI-1\nL18446744073709551615\nL18446744073709551616\nI9007199254740993\nt."s);
  const Value root = document.root();
  CHECK(root[0].as<std::int16_t>() == 300);
  CHECK(root[0].as<float>() == 300.0F);
  CHECK(root[2].as<std::uint64_t>() == UINT64_MAX);
  CHECK(root[3].as<double>() == 18446744073709551616.0);
  CHECK_ERROR(out_of_range, "from 0 to 255, found int 300", root[0].as<std::uint8_t>());
  CHECK_ERROR(out_of_range, "found int -1", root[1].as<std::uint64_t>());
  CHECK_ERROR(out_of_range, "18446744073709551615", root[2].as<std::int64_t>());
  CHECK_ERROR(out_of_range, "18446744073709551616", root[3].as<std::uint64_t>());
  CHECK_ERROR(out_of_range, "no float equals", root[4].as<double>());
  CHECK_ERROR(out_of_range, "32-bit", Value(1e300).as<float>());
  CHECK_ERROR(wrong_type, "expected int, found float 3.0", Value(3.0).as<int>());
  CHECK_ERROR(wrong_type, "expected bool, found int 1", Value(1).as<bool>());
}

TEST_CASE("big integers convert to and from cpp_int") {
  using boost::multiprecision::cpp_int;
  Builder builder;
  for (const char* digits : {"0", "-1", "9223372036854775807", "9223372036854775808", "-9223372036854775808",
                             "-9223372036854775809", "-340282366920938463463374607431768211456"}) {
    const Document document = load("L"s + digits + "\n.");
    CHECK(to_cpp_int(document.root()).str() == digits);
    const Value made = make_integer(builder, cpp_int(digits));
    CHECK(made.kind() == document.root().kind());
    CHECK(repr(made) == digits);
  }
}

TEST_CASE("a miss says what is there") {
  const Document document = load_pickle_fixture("objects", 4);
  const Value root = document.root();
  CHECK_ERROR(not_found, "no key 'pt'; the keys are 'point', 'path', ", root["pt"]);
  CHECK_ERROR(not_found, "no index 1 in tuple of 1 item", root["loop"][1]);
  CHECK_ERROR(not_found, "geo.Point object has no attribute 'z'; it has 'x', 'y'", root["point"].attr("z"));
  CHECK_ERROR(wrong_type, "read with attr", root["point"]["x"]);
  CHECK_ERROR(wrong_type, "found dict of 11 entries", root.attr("point"));
  CHECK_ERROR(wrong_type, "cannot look up 'x' in tuple", root["loop"]["x"]);
  CHECK_ERROR(wrong_type, "expected str, found None", Value().as<std::string>());
  CHECK_FALSE(root.find("pt"));
  CHECK_FALSE(root["loop"].find(-2));
  CHECK(root["loop"][-1].kind() == Kind::list);
  CHECK_FALSE(root["point"].find_attr("z"));
  CHECK_FALSE(root.get_if<List>());
}

TEST_CASE("lookups use Python's equality, with and without an index") {
  Builder builder;
  const Dict dict = builder.dict();
  for (int filler = GENERATE(0, 100); filler > 0; --filler) builder.set_item(dict, -filler, None());
  const std::string long_text(1000, 'x');
  builder.set_item(dict, 1, 10);
  builder.set_item(dict, UINT64_MAX, 20);
  builder.set_item(dict, std::int64_t{1} << 62, 30);
  builder.set_item(dict, builder.tuple({1, builder.str("a")}), 40);
  builder.set_item(dict, long_text, 50);
  builder.set_item(dict, std::nan(""), 60);

  Builder other;
  CHECK(dict[true] == 10);
  CHECK(dict[1.0F] == 10);
  CHECK(dict[other.complex(1, -0.0)] == 10);
  CHECK(dict[UINT64_MAX] == 20);
  CHECK(dict[4611686018427387904.0] == 30);
  CHECK(dict[other.tuple({1.0, other.str("a")})] == 40);
  CHECK(dict[long_text] == 50);
  CHECK_FALSE(dict.contains(other.bytes(bytes_of(long_text))));
  CHECK_FALSE(dict.contains(std::nan("")));
  CHECK_FALSE(dict.contains(other.list()));
  CHECK(builder.frozenset({1, 2}).contains(2.0));
  CHECK_FALSE(builder.set({1, 2}).contains("2"));
}

TEST_CASE("frozensets are equal whatever the order of members that look alike") {
  Builder builder;
  std::vector<Value> members{0, 1, None(), builder.complex(0, 2), builder.complex(0, -2), builder.str("")};
  members.insert(members.end(), {builder.bytes(ByteSpan()), builder.tuple(), builder.frozenset(), builder.tuple({0})});
  const FrozenSet forward = builder.frozenset(members);
  const FrozenSet backward = builder.frozenset(std::vector(members.rbegin(), members.rend()));
  CHECK(forward.size() == members.size());
  CHECK(builder.set({forward, backward}).size() == 1);
}

TEST_CASE("handles and shared bytes outlive a move") {
  Document first = load("(Vab\\u00e9\nl."s);
  const Value text = first.root()[0];
  Buffer kept;
  {
    const Document second = std::move(first);
    CHECK(text.is(second.root()[0]));
    kept = second.share(bytes_of(text.as<std::string_view>()));
  }
  CHECK(chars_of(kept.bytes()) == "abé");
}

TEST_CASE("visit passes the alternative") {
  const Document document = load("(NK\x01]t."s);
  std::string seen;
  for (const Value item : document.root().as<Tuple>()) {
    seen += item.visit([]<class T>(T) { return std::same_as<T, None> ? 'N' : std::same_as<T, List> ? 'L' : '?'; });
  }
  CHECK(seen == "N?L");
}

TEST_CASE("an error's text is safe for a terminal") {
  const Error error =
      Error(ErrorCode::io, "a\x1b[2J\xff\u202e\u202c é", {.member = "m\n"}).within({.member = "x", .offset = 4});
  CHECK(error.what() == R"(a\x1b[2J\xff\u202e\u202c é (member 'm\n', byte 4))"s);
}
