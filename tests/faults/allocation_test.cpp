// This program has its own operator new. A Windows program cannot replace that of its DLLs.
#ifndef _WIN32

#include <brine/convert.hpp>
#include <brine/detail/compiler.hpp>
#include <brine/file.hpp>
#include <brine/pytorch/save.hpp>

#include <cstdlib>
#include <map>

#include "support/catch.hpp"
#include "support/content.hpp"
#include "support/fixtures.hpp"
#include "support/pickles.hpp"

namespace {

thread_local std::ptrdiff_t live_allocations = 0;
thread_local std::ptrdiff_t allocations_until_failure = -1;

void* allocate_or_null(std::size_t size) noexcept {
  const bool fails = allocations_until_failure == 0;
  if (allocations_until_failure >= 0) --allocations_until_failure;
  if (fails) return nullptr;
  ++live_allocations;
  return std::malloc(size == 0 ? 1 : size);
}

}  // namespace

// Not inlined, or GCC would warn that free is given what came from new.
BRINE_NEVER_INLINE void* operator new(std::size_t size) {
  if (void* memory = allocate_or_null(size)) return memory;
  throw std::bad_alloc();
}
BRINE_NEVER_INLINE void operator delete(void* memory) noexcept {
  if (memory != nullptr) --live_allocations;
  std::free(memory);
}
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return allocate_or_null(size); }
void operator delete(void* memory, std::size_t) noexcept { operator delete(memory); }
void operator delete(void* memory, const std::nothrow_t&) noexcept { operator delete(memory); }

namespace brine::test {
namespace {

/// Fails each allocation of `action` in turn. It must throw `std::bad_alloc` or still be right, and free all it took.
void fail_each_allocation(const std::function<std::string()>& action) {
  const std::string expected = action();  // this also makes what is made once in a process
  std::size_t failures = 0;
  for (std::ptrdiff_t turn = 0;; ++turn) {
    const std::ptrdiff_t live_before = live_allocations;
    bool is_right = true;
    allocations_until_failure = turn;
    try {
      is_right = action() == expected;
    } catch (const std::bad_alloc&) {
      ++failures;
    }
    const bool has_passed_all = std::exchange(allocations_until_failure, -1) >= 0;
    const std::ptrdiff_t leaked = live_allocations - live_before;
    if (!is_right || leaked != 0) FAIL("allocation " << turn << ": " << leaked << " leaked, right: " << is_right);
    if (has_passed_all) break;
  }
  CHECK(failures > 0);
}

TEST_CASE("no failed allocation leaks from loading, printing, converting or writing a pickle") {
  const std::string pickle = read_file(fixture(GENERATE("pickles/objects-p0.pkl", "pickles/objects-p4.pkl")));
  fail_each_allocation([&] {
    std::size_t position = 0;
    const Document streamed = load(reader_over(pickle, position, 7));
    return dump(streamed.root()) + pretty(streamed.root());
  });
  fail_each_allocation([&] {
    const Document document = load(pickle);
    Builder builder;
    return to_json(builder.import(document, document.root()));
  });
  fail_each_allocation([] {
    using Table = std::map<std::string, std::vector<std::string>>;
    Builder builder;
    return builder.make(Table{{"key", {"a", std::string(5000, 'b')}}}).as<Table>()["key"][1];
  });
}

TEST_CASE("no failed allocation leaks from reading a file") {
  std::vector<std::string> names{"files/value.gzip", "files/deflated.npz", "files/plain.joblib"};
  if (BRINE_WITH_LIBARCHIVE) names.insert(names.end(), {"files/value.zstd", "files/value.tar.gz"});
  const std::filesystem::path file = fixture(GENERATE_COPY(from_range(names)));
  CAPTURE(file);
  fail_each_allocation([&] {
    const Document document = load_file(file);
    return repr(document.root());
  });
}

TEST_CASE("no failed allocation leaks from reading a checkpoint") {
  const std::filesystem::path file =
      fixture("containers") / GENERATE("desktop.zip", "legacy2.pt", "script.pt", "safetensors-shards", "plain.pkl");
  CAPTURE(file);
  fail_each_allocation([&] { return content_of(pytorch::open(file)); });
}

TEST_CASE("no failed allocation leaks from writing a checkpoint, or leaves a file behind") {
  const pytorch::StateDict tensors = pytorch::open(fixture("containers/zip.pt")).state_dict();
  const ScratchFolder folder;
  const std::filesystem::path file = folder / "out";
  const bool as_safetensors = GENERATE(false, true);
  fail_each_allocation([&] {
    if (as_safetensors) {
      pytorch::save_safetensors(tensors, file);
    } else {
      pytorch::save(tensors, file);
    }
    return std::to_string(std::filesystem::file_size(file));
  });
  CHECK(files_under(folder.path()) == std::vector{file});
}

}  // namespace
}  // namespace brine::test

#endif
