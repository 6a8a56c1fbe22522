#include <brine/file.hpp>
#include <brine/internal/output_file.hpp>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

#ifndef _WIN32
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <fstream>
#include <thread>
#endif

#ifdef __linux__
namespace {
std::function<int()> instead_of_fsync;
}  // namespace

// This takes the place of the C library's in the whole test program.
extern "C" int fsync(int fd) { return instead_of_fsync ? instead_of_fsync() : fdatasync(fd); }
#endif

namespace brine::test {
namespace {

namespace fs = std::filesystem;

std::ptrdiff_t files_in(const ScratchFolder& folder) {
  return std::distance(fs::directory_iterator(folder.path()), {});
}

void replace_file(const fs::path& path, std::string_view content) {
  detail::OutputFile file(path);
  file.write(bytes_of(content));
  file.commit();
}

TEST_CASE("an output file replaces the old one only when it is committed") {
  const ScratchFolder folder;
  write_file(folder / "out", "old");
  const std::string large(1'000'000, 'x');
  const bool commits = GENERATE(true, false);
  {
    detail::OutputFile file(folder / "out");
    for (const std::string& piece : {std::string("<"), large, std::string(">")}) file.write(bytes_of(piece));
    CHECK(read_file(folder / "out") == "old");
    if (commits) file.commit();
  }
  CHECK((read_file(folder / "out") == (commits ? "<" + large + ">" : "old")));
  CHECK(files_in(folder) == 1);
}

TEST_CASE("an output file that cannot be created is named") {
  const ScratchFolder folder;
  CHECK_ERROR(io, "absent", replace_file(folder / "absent" / "out", "x"));
  CHECK_ERROR(io, "brine-test", replace_file(folder.path(), "x"));
  CHECK(files_in(folder) == 0);
}

TEST_CASE("dump_file writes what load_file reads") {
  const ScratchFolder folder;
  const auto path = folder / "run.pkl";
  const brine::Document run = brine::load_file(fixture("files/value.pkl"));
  brine::dump_file(run.root(), path, {.protocol = 2});
  CHECK(load_file(path).protocol() == 2);

  const std::string before = read_file(path);
  CHECK_THROWS_AS(dump_file(run.root(), path, {.protocol = 9}), Error);
  CHECK(read_file(path) == before);
  CHECK(files_in(folder) == 1);
  const Document again = load_file(path);
  CHECK(again.root()["squares"][9] == 81);
}

#ifndef _WIN32
TEST_CASE("replacing a file keeps its permissions and the links to it") {
  const ScratchFolder folder;
  write_file(folder / "real", "old");
  const fs::perms owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder / "real", owner_only);
  fs::create_symlink("real", folder / "link");

  replace_file(folder / "link", "new");
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(read_file(folder / "real") == "new");
  CHECK(fs::status(folder / "real").permissions() == owner_only);

  fs::create_symlink("loop", folder / "loop");
  CHECK_ERROR(io, "symbolic links", replace_file(folder / "loop", "x"));
}

TEST_CASE("a pipe is written to, not replaced") {
  const ScratchFolder folder;
  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  std::string received;
  {
    const std::jthread reader([&] { std::ifstream(folder / "pipe") >> received; });
    replace_file(folder / "pipe", "hello");
  }
  CHECK(received == "hello");
  CHECK(fs::is_fifo(folder / "pipe"));
}

TEST_CASE("running out of room leaves nothing behind") {
  const ScratchFolder folder;
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit tight{1000, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const Error error = error_of([&] { replace_file(folder / "out", std::string(5000, 'x')); });
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);

  check_error(error, ErrorCode::io, "cannot write");
  CHECK(files_in(folder) == 0);
}
#endif

#ifdef __linux__
TEST_CASE("a file is on the disk before it replaces another") {
  const ScratchFolder folder;
  std::vector<std::string> seen_while_syncing;
  instead_of_fsync = [&] {
    seen_while_syncing.push_back(read_file(folder / "out"));
    errno = EIO;
    return seen_while_syncing.size() == 1 ? 0 : -1;
  };
  replace_file(folder / "out", "first");
  replace_file(folder / "out", "second");
  CHECK_ERROR(io, "cannot write", replace_file(folder / "out", "third"));
  instead_of_fsync = {};
  CHECK(seen_while_syncing == std::vector<std::string>{"first", "second"});
  CHECK(read_file(folder / "out") == "second");
  CHECK(files_in(folder) == 1);
}
#endif

}  // namespace
}  // namespace brine::test
