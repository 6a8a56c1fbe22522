// Makes seeds of the test fixtures: each as it is, and the large ones cut into small files of one value or tensor.
// Usage: fuzz_make_seeds FOLDER

#include <brine/file.hpp>
#include <brine/internal/crc32.hpp>
#include <brine/pytorch/checkpoint.hpp>
#include <brine/pytorch/save.hpp>

#include <fmt/core.h>

#include "support/archives.hpp"
#include "support/fixtures.hpp"
#include "support/pickles.hpp"
#include "targets/checks.hpp"
#include "targets/targets.hpp"

using namespace brine;
namespace fs = std::filesystem;

namespace {

class Seeds {
 public:
  explicit Seeds(fs::path folder) : folder_(std::move(folder)) { fs::create_directories(folder_); }

  void add(std::string_view seed) const {
    test::write_file(folder_ / fmt::format("{:08x}", detail::crc32(bytes_of(seed))), seed);
  }

  void add_fixture(const fs::path& file) const {
    if (file.extension() == ".txt" || file.extension() == ".tsv") return;
    const std::string content = test::read_file(file);
    add(content);
    if (file.filename() == ".metadata" || file.extension() == ".json") add_folder(file);
    if (content.size() < 1024) return;
    fuzz::attempt([&] { add_values(load_file(Buffer(content))); });
    fuzz::attempt([&] { add_tensors(pytorch::open(Buffer(content)).state_dict()); });
  }

  /// A folder of a few files may be one checkpoint.
  void add_small_folder(const fs::path& folder) const {
    const std::vector<fs::path> files = test::files_under(folder);
    if (files.size() > 10) return;
    test::Members members;
    for (const fs::path& file : files)
      members.emplace_back(file.lexically_relative(folder).generic_string(), test::read_file(file));
    add(test::zip_of(members));
  }

 private:
  void add_folder(const fs::path& index) const {
    test::Members members;
    for (const fs::path& file : test::files_under(index.parent_path())) {
      members.emplace_back(file == index ? fuzz::folder_index : file.filename().string(), test::read_file(file));
    }
    add(test::zip_of(members));
  }

  void add_values(const Document& document) const {
    for (const Value value : fuzz::values_in(document.root(), 4000)) {
      if (value.kind() == Kind::object) fuzz::attempt([&] { add(dump(value, {.protocol = 3})); });
      const bool is_bytes = value.kind() == Kind::bytes || value.python2_bytes();
      if (is_bytes && value.as<ByteSpan>().size() > 64) add(chars_of(value.as<ByteSpan>()));  // may be a whole file
    }
  }

  void add_tensors(const pytorch::StateDict& tensors) const {
    for (const pytorch::NamedTensor& entry : tensors) {
      std::string file;
      const Writer append = [&](ByteSpan bytes) { file += chars_of(bytes); };
      if (!fuzz::attempt([&] { pytorch::save(pytorch::StateDict({entry}), append); })) add(file);
    }
  }

  fs::path folder_;
};

}  // namespace

int main(int count, char** arguments) try {
  if (count != 2) throw std::invalid_argument("usage: FOLDER");
  const Seeds seeds(arguments[1]);
  for (const fs::path& file : test::files_under(test::fixture(""))) seeds.add_fixture(file);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(test::fixture(""))) {
    if (entry.is_directory()) seeds.add_small_folder(entry.path());
  }
  for (const test::PickleCase& known : test::pickle_cases()) seeds.add(known.stream);
  for (const char* path : {"a.b[0]", "['a'].b[-1]", "a[\"b\"].0"}) seeds.add(std::string("}Va\n}Vb\n]Nass.") + path);
} catch (const std::exception& error) {
  std::fprintf(stderr, "fuzz_make_seeds: %s\n", error.what());
  return 1;
}
