// Small files that once made an output, or the work for it, grow past its limit. tests/hostile has many more.

#include <brine/dump.hpp>
#include <brine/pytorch/convert_file.hpp>
#include <brine/text.hpp>

#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "support/pickles.hpp"

namespace brine::test {
namespace {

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
  CHECK_ERROR(over_limit, "'work'", repr(deep.root(), {.work = 100'000}));
  CHECK_NOTHROW(repr(wide.root(), {.work = 100'000}));
}

}  // namespace
}  // namespace brine::test
