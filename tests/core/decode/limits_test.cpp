#include <brine/load_each.hpp>

#include <tuple>

#include "support/catch.hpp"
#include "support/pickles.hpp"

using namespace brine;
using namespace brine::test;
using namespace std::string_literals;

TEST_CASE("deep keys are hashed and compared without recursion") {
  const std::string key = ")" + repeated("\x85", 200'000);
  const Document document = load("(" + key + "K\x01" + key +
                                 "K\x02"
                                 "d.");
  CHECK(document.root().size() == 1);
  CHECK((*document.root().as<Dict>().begin()).value == 2);

  const std::string sets = repeated("(", 20'000) + repeated("\x91", 20'000);
  const Document members = load("(" + sets + sets + "\x91.");
  CHECK(members.root().size() == 1);
}

TEST_CASE("keys that double through sharing cost their size, not their expansion") {
  const auto doubled = [](const std::string& leaf) { return leaf + repeated("2\x86", 60); };
  const Document document = load("(" + doubled("K\x01") + doubled("\x88") + doubled("K\x02") + "\x91.");
  CHECK(document.root().size() == 2);
}

TEST_CASE("the highest memo index costs no memory") {
  const Document document = load("K\x07r\xff\xff\xff\xffj\xff\xff\xff\xff."s, {.limits = {.memory = 4096}});
  CHECK(document.root() == 7);
}

TEST_CASE("a memoized list cannot be copied without bound") {
  const std::string list = "(" + repeated("K\x01", 1000) + "l\x85q\x01";
  const std::string stream = "c__builtin__\nbytes\nq\0"s + list + repeated("h\0h\x01R0"s, 1000) + ".";
  CHECK_NOTHROW(load(stream));
  CHECK_ERROR(over_limit, "--limit work=N", load(stream, {.limits = {.work = 1'000'000}}));
  CHECK_ERROR(over_limit, "Limits::memory", load(stream, {.limits = {.memory = 100'000}}));
}

TEST_CASE("limits grow with the input, from a stream too") {
  const std::string stream = "(" + repeated("]", 20'000) + "l.";
  std::size_t position = 0;
  CHECK_NOTHROW(load(stream, {.limits = {.memory = {10'000, 200}}}));
  CHECK_NOTHROW(load(reader_over(stream, position, 100), {.limits = {.memory = {10'000, 200}}}));
  CHECK_ERROR(over_limit, "memory", load(stream, {.limits = {.memory = {10'000, 2}}}));
}

TEST_CASE("operations with one total are held to one limit") {
  const std::string list = "(" + repeated("K\x01", 1000) + "l\x85q\x01";
  const std::string stream = "c__builtin__\nbytes\nq\0"s + list + "h\0h\x01R."s;
  Spending total;
  std::ignore = load(stream, {.limits = {.total = &total}});
  const std::uint64_t once = total.work;
  REQUIRE(once >= 1000);

  const LoadOptions thrice{.limits = {.work = 3 * once, .total = &total}};
  CHECK_NOTHROW(load(stream, thrice));
  CHECK_NOTHROW(load(stream, thrice));
  CHECK(total.work == 3 * once);
  CHECK_ERROR(over_limit, "'work'", load(stream, thrice));
  CHECK_ERROR(over_limit, "'work'", load(stream, {.limits = {.work = once, .total = &total}}));
}

TEST_CASE("a stream's graphs are paid for although each is freed") {
  const auto load_copies = [](const std::string& pickle, std::size_t count) {
    load_each(Buffer(repeated(pickle, count)), [](const Pickle&) {}, Memo::separate, {.limits = {.work = 1'000'000}});
  };
  const std::string lists = "(" + repeated("]", 1000) + "l.";
  CHECK_NOTHROW(load_copies(lists, 2));
  CHECK_ERROR(over_limit, "'work'", load_copies(lists, 100));
  CHECK_ERROR(over_limit, "'work'", load_copies("N.", 10'000));
}

TEST_CASE("values that are dropped are paid for") {
  CHECK_ERROR(over_limit, "'work'", load(repeated("N0", 10'000) + "N.", {.limits = {.work = 100'000}}));
}

TEST_CASE("limits are set by name") {
  const std::string stream = "L" + repeated("9", 5000) + "\n.";
  Limits limits;
  CHECK_ERROR(over_limit, "integer_digits", load(stream, {.limits = limits}));
  limits.set("integer_digits", 5000);
  CHECK_NOTHROW(load(stream, {.limits = limits}));
  CHECK_ERROR(invalid_argument, "memory, decompressed", limits.set("ram", 1));
  CHECK(Allowance(1, UINT64_MAX).for_input(2) == Limits::none);
}

TEST_CASE("presets are found by name") {
  constexpr std::uint64_t mebibyte = 1 << 20;
  const Limits strict = Limits::preset("strict").for_input(mebibyte);
  CHECK(strict.memory.floor == 192 * mebibyte);
  CHECK(strict.decompressed.floor == 256 * mebibyte);
  CHECK(strict.work.floor == 512 * mebibyte);
  CHECK(strict.dense_size.floor == 256 * mebibyte);
  CHECK(strict.output.floor == 128 * mebibyte);
  CHECK(Limits::preset("default").output.floor == Limits().output.floor);
  CHECK_NOTHROW(load("L" + repeated("9", 5000) + "\n.", {.limits = Limits::preset("none")}));
  CHECK(Limits::preset("none").depth.floor == Limits().depth.floor);
  CHECK_ERROR(invalid_argument, "default, strict and none", Limits::preset("lax"));
}

TEST_CASE("the defaults leave room for all that a deflate stream can hold") {
  constexpr std::uint64_t stored = 1ULL << 34U;
  const Limits limits = Limits().for_input(stored);
  for (const Allowance allowance : {limits.decompressed, limits.work, limits.output}) {
    CHECK(allowance.floor >= 1032 * stored);
  }
}

TEST_CASE("opcodes that keep nothing are charged as work") {
  std::string many_keys = "(";
  for (int key = 0; key < 40; ++key) many_keys += "I" + std::to_string(key) + "\nN";
  const auto [start, idle] = GENERATE_COPY(table<std::string, std::string>({
      {"]", "(e"},
      {"}", "(u"},
      {"N", "(1"},
      {"N", "q\x01"},
      {"N", "p99\n"},
      {"N", "\x80\x04"},
      {"}", "NNs"},
      {many_keys + "d", "K\x01Ns"},
      {"\x8f", "(N\x90"},
      {"(Nl", "\x89Ns"},
      {"]", "Nb"},
      {"C\x01x", "\x98"},
  }));
  CAPTURE(idle);
  const LoadOptions options{.limits = {.work = 100'000}};
  CHECK_NOTHROW(load(start + repeated(idle, 100) + ".", options));
  CHECK_ERROR(over_limit, "'work'", load(start + repeated(idle, 10'000) + ".", options));
}
