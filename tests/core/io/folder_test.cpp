#include <brine/folder.hpp>
#include <brine/internal/folders.hpp>

#include <map>
#include <stdexcept>

#include "support/archives.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace brine::test {
namespace {

using FileNames = std::vector<std::string>;

TEST_CASE("every kind of folder gives the same files") {
  const Members files{{"a.txt", "one"}, {"sub/b.txt", "two"}, {"sub/deep/c.txt", "three"}, {"subway", "four"}};
  const ScratchFolder scratch;
  std::filesystem::create_directories(scratch / "sub/deep");
  std::vector<detail::TarMember> tar;
  for (const auto& [name, content] : files) {
    write_file(scratch / name, content);
    tar.push_back({name, Buffer(std::string(content))});
  }
  const std::map<std::string, std::string, std::less<>> served(files.begin(), files.end());
  const Folder callbacks([&](std::string_view name) { return Source(Buffer(std::string(served.find(name)->second))); },
                         [] { return FileNames{"subway", "sub/", "sub/deep/c.txt", "a.txt", "sub/b.txt", "a.txt"}; });
  const auto zip = std::make_shared<const detail::ZipArchive>(Buffer(zip_of(files)), Limits{});

  for (const Folder& folder :
       {Folder::directory(scratch.path()), callbacks, detail::Folders::of_zip(zip), detail::Folders::of_tar(tar)}) {
    CHECK(folder.names() == FileNames{"a.txt", "sub/b.txt", "sub/deep/c.txt", "subway"});
    CHECK(folder.names(1) == FileNames{"a.txt", "subway"});
    CHECK(folder.contains("sub/b.txt"));
    CHECK_FALSE(folder.contains("sub"));
    CHECK_FALSE(folder.contains("../a.txt"));
    CHECK(folder.open("subway").size() == 4);

    const Folder inner = folder.subfolder("sub");
    CHECK(inner.names() == FileNames{"b.txt", "deep/c.txt"});
    CHECK(inner.names(1) == FileNames{"b.txt"});
    CHECK(chars_of(inner.subfolder("deep/").read("c.txt").bytes()) == "three");
    CHECK(error_of([&] { static_cast<void>(inner.open("../a.txt")); }).code() == ErrorCode::malformed);
  }
}

TEST_CASE("the application is never asked for a name that leaves its folder") {
  const Folder folder([](std::string_view name) -> Source { throw std::logic_error(std::string(name)); });
  for (const char* name : {"", "/etc/a", "\\a", "c:a", "..", "a/../../b", "a\\..\\b", ".. /a"}) {
    CHECK_ERROR(malformed, "no file inside its folder", folder.open(name));
  }
  CHECK(detail::name_inside_folder("./a\\b//c") == "a/b/c");
  CHECK_ERROR(malformed, "no file inside its folder", detail::name_inside_folder("./c:a"));
}

TEST_CASE("a folder that cannot be listed says so") {
  const auto open = [](std::string_view) { return Source(); };
  CHECK_FALSE(Folder(open).can_list());
  CHECK_ERROR(unsupported, "no function to list", Folder(open).names());
  CHECK_ERROR(io, "no route", Folder(open, []() -> FileNames { throw std::runtime_error("no route"); }).names());
  CHECK_ERROR(io, "cannot list the folder", Folder::directory(fixture("absent")).names());
}

#ifndef _WIN32
TEST_CASE("a directory's links are followed, but not in circles") {
  const ScratchFolder scratch;
  const ScratchFolder elsewhere;
  std::filesystem::create_directory(scratch / "real");
  write_file(scratch / "real/a", "1");
  write_file(elsewhere / "b", "2");
  std::filesystem::create_directory_symlink(scratch.path(), scratch / "real/up");
  std::filesystem::create_directory_symlink(scratch / "real", scratch / "alias");
  std::filesystem::create_directory_symlink(elsewhere.path(), scratch / "out");
  const Folder folder = Folder::directory(scratch.path());
  CHECK(folder.names() == FileNames{"out/b", "real/a"});
  CHECK(folder.names(2) == FileNames{"alias/a", "out/b", "real/a"});
}
#endif

}  // namespace
}  // namespace brine::test
