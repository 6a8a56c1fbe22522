// Writes files from C++ values alone, into the folder given, for interop.py to read.

#include <brine/convert.hpp>
#include <brine/file.hpp>
#include <brine/numpy.hpp>
#include <brine/pytorch/save.hpp>

#include <cstdio>
#include <map>
#include <stdexcept>

namespace {

using namespace brine;
using pytorch::Tensor;

void write_pickles(const std::filesystem::path& folder) {
  Builder builder;
  const Dict root = builder.dict();
  const List shared = builder.list({1, 2.5, Value(), builder.str("gr\xc3\xbc\xc3\x9f")});
  builder.set_item(root, "twice", builder.tuple({shared, shared}));
  builder.set_item(root, "scores", builder.make(std::map<std::string, std::vector<int>>{{"a", {1, 2}}, {"b", {}}}));
  builder.set_item(root, "array", numpy::make_array(builder, std::vector<float>{1, 2, 3, 4, 5, 6}, numpy::Shape{2, 3}));
  builder.set_item(root, "self", root);
  for (int protocol = 0; protocol <= 5; ++protocol) {
    dump_file(root, folder / ("built-" + std::to_string(protocol) + ".pkl"), {.protocol = protocol});
  }
}

void write_checkpoint(const std::filesystem::path& folder) {
  const Tensor weight(std::vector<float>{1, 2, 3, 4, 5, 6}, {2, 3});
  const pytorch::StateDict tensors({
      {"weight", weight},
      {"column", Tensor(*weight.storage(), DType::float32, {2}, {3}, 1)},
      {"bits", Tensor(*weight.storage(), DType::int32, {1}, {1})},
  });
  Builder builder;
  const Dict root = builder.dict();
  builder.set_item(root, "epoch", 3);
  builder.set_item(root, "model", pytorch::make_state_dict(builder, tensors));
  pytorch::save(root, folder / "built.pt");
}

}  // namespace

int main(int count, char** words) try {
  if (count != 2) throw std::invalid_argument("usage: write_samples FOLDER");
  write_pickles(words[1]);
  write_checkpoint(words[1]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
