// Small files that ask for much output, work, memory or stack. tests/hostile has many more.

#include <brine/dump.hpp>
#include <brine/pytorch/convert_file.hpp>
#include <brine/pytorch/summary.hpp>
#include <brine/text.hpp>

#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "support/pickles.hpp"

namespace brine::test {
namespace {

using namespace std::string_literals;

TEST_CASE("bytes that many nodes share earn their allowance once") {
  const std::string data = "C\xff" + std::string(255, 'x');
  const std::string pickle = "cbuiltins\nbytearray\nq\1" + data + "\x85q\2(" + repeated("h\1h\2R", 1000) + "l.";
  const Limits limits{.output = {0, 8}};
  const Document document = load(pickle);
  CHECK_ERROR(over_limit, "'output'", dump(document.root(), {.limits = limits}));
  CHECK_ERROR(over_limit, "'output'", repr(document.root(), limits));
  const ScratchFolder folder;
  CHECK_ERROR(over_limit, "'output'",
              pytorch::convert_file(Source(Buffer(pickle)), folder / "out.pt", {.load = {.limits = limits}}));
}

TEST_CASE("a printer pays for each level that it holds open") {
  const Document deep = load(")" + repeated("\x85", 1000) + ".");
  const Document wide = load("(" + repeated(")", 1000) + "t.");
  CHECK_ERROR(over_limit, "'work'", repr(deep.root(), {.work = 200'000}));
  CHECK_NOTHROW(repr(wide.root(), {.work = 200'000}));
}

TEST_CASE("a NumPy scalar in its own dtype's state is an error") {
  const std::string scalar = "cnumpy.core.multiarray\nscalar\nh\1C\x08\3\0\0\0\0\0\0\0\x86Rq\2"s;
  // As the version, as the byte order, and in the shape of a subarray.
  for (const std::string& state : {scalar + "U\1<N", "K\3" + scalar + "N", "K\3U\1<h\1" + scalar + "\x85\x86"}) {
    const Document document = load("\x80\3cnumpy\ndtype\nU\2i8\x85Rq\1(" + state + "NNK\1K\1K\1tbh\2.");
    CHECK_THROWS_AS(document.root().as<int>(), Error);
    CHECK_NOTHROW(to_json(document.root()));
  }
}

TEST_CASE("each global pays for its whole name") {
  std::string pickle = "V" + std::string(10'000, 'm') + "\np0\n";
  for (int i = 0; i < 200; ++i) pickle += fmt::format("g0\nV{}\n\x93", i);
  CHECK_ERROR(over_limit, "'memory'", load(pickle + ".", {.limits = {.memory = 1 << 20}}));
}

TEST_CASE("a view pays for each of its rows") {
  const pytorch::Storage storage(Buffer(std::string(1024, 'x')));
  const auto view = [&](std::int64_t stride) {
    return pytorch::StateDict({{"w", pytorch::Tensor(storage, DType::uint8, {512, 2}, {3 - stride, stride})}});
  };
  CHECK_NOTHROW(checksums(view(1), {.work = 2048}));
  CHECK_ERROR(over_limit, "'work'", checksums(view(2), {.work = 2048}));
}

TEST_CASE("an object cannot be given states without end") {
  const auto with_states = [](std::size_t count) { return "cm\nC\n)R" + repeated("}b", count) + "."; };
  const Document few = load(with_states(100));
  CHECK(few.root().earlier_states().size() == 99);
  CHECK_ERROR(over_limit, "'work'", load(with_states(1000), {.limits = Limits::strict()}));
}

TEST_CASE("the pickler's plans are held to the memory limit") {
  // Each list leads back to the outermost tuple, so all the tuples are planned again for each.
  std::string lists;
  std::string cycles;
  for (int i = 1; i <= 100; ++i) {
    lists += fmt::format("]p{}\n", i);
    cycles += fmt::format("g{}\ng0\na0", i);
  }
  const Document document = load("(" + lists + "t" + repeated("\x85", 1000) + "p0\n" + cycles + ".");
  CHECK_ERROR(over_limit, "'memory'", dump(document.root(), {.limits = {.memory = 1 << 20}}));
}

}  // namespace
}  // namespace brine::test
