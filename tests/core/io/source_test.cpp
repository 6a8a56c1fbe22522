#include <brine/internal/sources.hpp>
#include <brine/source.hpp>

#include <stdexcept>
#include <thread>

#include "support/archives.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

#ifndef _WIN32
#include <sys/stat.h>
#endif

namespace brine::test {
namespace {

std::string text_in(const Source& source) { return std::string(chars_of(source.read_all().bytes())); }

TEST_CASE("every kind of source gives the same ranges") {
  const ScratchFolder folder;
  const auto path = folder / u8"größe 模型";
  write_file(path, "0123456789");
  RemoteFile remote("0123456789");

  for (const Source& source : {Source::file(path), Source::file(path, FileAccess::read), remote.source(),
                               Source(Buffer(std::string("0123456789")))}) {
    CHECK(source.size() == 10);
    CHECK(chars_of(source.read(3, 4).bytes()) == "3456");
    CHECK(source.read(10, 0).empty());
    const Source part = source.slice(2, 6).slice(1, 3);
    CHECK(text_in(part) == "345");
    CHECK(part.offset() == 3U);
    CHECK(part.path() == source.path());

    std::string two(2, ' ');
    part.read_into(1, std::as_writable_bytes(std::span(two)));
    CHECK(two == "45");
    CHECK_ERROR(truncated, "truncated", part.read(1, 3));
    CHECK_ERROR(truncated, "truncated", source.slice(UINT64_MAX, 2));
  }
}

TEST_CASE("a mapped file is not copied, and its bytes outlive the source") {
  Buffer bytes;
  {
    const Source source = Source::file(fixture("files/value.pkl"));
    bytes = source.read_all();
    CHECK(source.is_in_memory());
    CHECK(source.read(5, 1).data() == bytes.data() + 5);
  }
  CHECK(chars_of(bytes.bytes()) == read_file(fixture("files/value.pkl")));
}

TEST_CASE("a file that cannot be read is named") {
  const ScratchFolder folder;
  CHECK_ERROR(io, "absent.pkl", Source::file(folder / "absent.pkl"));
  CHECK_ERROR(io, "brine-test", Source::file(folder.path()));
  CHECK_ERROR(io, "name is empty", Source::file(""));
}

TEST_CASE("with plain reads, a file that changes underneath is an error") {
  const ScratchFolder folder;
  write_file(folder / "a", "0123456789");
  const Source held = Source::file(folder / "a", FileAccess::read);
  const Source reopened = detail::Sources::one_of_many(folder / "a", FileAccess::read);
  CHECK(text_in(reopened) == "0123456789");

  std::filesystem::resize_file(folder / "a", 4);
  CHECK_ERROR(truncated, "truncated after it was opened", held.read_all());
  CHECK_ERROR(io, "changed after it was opened", reopened.read(0, 2));
}

TEST_CASE("a failure in the caller's read_at surfaces as an error") {
  const Source source(8, [](std::uint64_t, std::span<std::byte>) { throw std::runtime_error("timed out"); });
  CHECK_ERROR(io, "from byte 2 failed: timed out", source.read(2, 3));
  CHECK_ERROR(invalid_argument, "needs a function", Source(8, nullptr));
}

#ifndef _WIN32
TEST_CASE("a pipe is read to its end") {
  const ScratchFolder folder;
  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  CHECK_ERROR(io, "not a regular file", detail::Sources::one_of_many(folder / "pipe", FileAccess::map));

  const std::string content(300'000, 'x');
  const std::jthread writer([&] { write_file(folder / "pipe", content); });
  CHECK(text_in(Source::file(folder / "pipe")) == content);
}
#endif

}  // namespace
}  // namespace brine::test
