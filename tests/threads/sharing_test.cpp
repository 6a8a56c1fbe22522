// CI runs these under ThreadSanitizer too. What the threads share is fresh, so that they race for whatever is lazy.

#include <brine/convert.hpp>
#include <brine/dump.hpp>
#include <brine/pytorch/classes.hpp>
#include <brine/pytorch/save.hpp>

#include <thread>

#include "support/catch.hpp"
#include "support/content.hpp"
#include "support/fixtures.hpp"

namespace brine::test {
namespace {

void check_threads_agree(const std::function<std::string()>& read) {
  std::vector<std::string> results(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (std::string& result : results) threads.emplace_back([&] { result = read(); });
  }
  const std::string alone = read();
  for (const std::string& result : results) CHECK(result == alone);
}

TEST_CASE("threads print, copy and write one document") {
  const Document document = load(read_file(fixture(GENERATE("python_types/py313-p4.pkl", "numpy/numpy2_p5.pkl"))));
  check_threads_agree([&] {
    Builder builder;
    return pretty(document.root()) + to_graph_json(builder.import(document, document.root())) + dump(document.root());
  });
}

TEST_CASE("threads look up keys of every sort in one large dict") {
  Builder builder;
  const Dict table = builder.dict();
  for (int i = 0; i < 500; ++i) {
    const Str text = builder.str(std::string(i, 'k'));
    for (const Value key : {Value(i), Value(text), Value(builder.tuple({text, builder.frozenset({i, text})}))}) {
      builder.set_item(table, key, i);
    }
  }
  const Document document = load(dump(table));
  check_threads_agree([&] {
    std::string found;
    for (const Value key : table.keys()) found += document.root()[key].as<int>() % 2 == 0 ? 'e' : 'o';
    return found;
  });
}

TEST_CASE("threads name, read, verify and save one checkpoint") {
  const std::string name =
      GENERATE("containers/desktop.zip", "containers/legacy2.pt", "containers/script.pt", "containers/shards",
               "tensors/chunks", "tensors/sparse.pt", "tensors/quantized.pt", "tensors/nested.pt");
  CAPTURE(name);
  const pytorch::Checkpoint checkpoint = pytorch::open(fixture(name), {}, GENERATE(FileAccess::map, FileAccess::read));
  check_threads_agree([&] {
    std::string saved = content_of(checkpoint) + std::to_string(checkpoint.verify());
    if (name != "tensors/nested.pt")
      pytorch::save(checkpoint.state_dict(), [&](ByteSpan bytes) { saved += chars_of(bytes); });
    return saved;
  });
}

TEST_CASE("threads load with one registry") {
  Registry classes;
  pytorch::add_classes(classes);
  const Buffer pickle = read_file(fixture("containers/plain.pkl"));
  check_threads_agree([&] { return content_of(pytorch::open(pickle, {.classes = &classes})); });
}

TEST_CASE("the JSON of a long list is split among threads") {
  Builder builder;
  const List list = builder.list();
  std::string expected;
  for (std::size_t i = 0; i < 9000; ++i) {
    const std::string text(1000, static_cast<char>('a' + i % 26));
    const bool is_odd = i == 7000;  // which only the calling thread can write
    builder.append(list, is_odd ? Value(builder.global("m", "f")) : builder.str(text));
    expected += i == 0 ? '[' : ',';
    expected += is_odd ? R"({"$global":"m.f"})" : '"' + text + '"';
  }
  const bool is_same = to_json(list, {.threads = 3}) == expected + ']';
  CHECK(is_same);
  const Writer full_disk = [](ByteSpan /*text*/) { throw Error(ErrorCode::io, "the disk is full"); };
  CHECK_ERROR(io, "the disk is full", to_json(list, full_disk, {.threads = 3}));
}

TEST_CASE("one large read is split among threads") {
  constexpr std::int64_t side = 2048;
  std::vector<std::int16_t> elements(side * side);
  elements[1] = 7;
  const pytorch::Tensor rows(std::move(elements), {side, side});
  const pytorch::Tensor columns(*rows.storage(), DType::int16, {side, side}, {1, side});
  CHECK(columns.to_vector<std::int32_t>({.threads = 4})[side] == 7);
}

}  // namespace
}  // namespace brine::test
