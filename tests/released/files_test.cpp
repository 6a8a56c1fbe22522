// Files that a release wrote open whole. make_released.py made them from what real Python and PyTorch wrote.

#include <brine/file.hpp>
#include <brine/pytorch/checkpoint.hpp>
#include <brine/pytorch/summary.hpp>
#include <brine/text.hpp>

#include <fmt/format.h>

#include <map>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace brine::test {
namespace {

std::map<std::string, std::string> tensors_in(const std::string& name) {
  const pytorch::Checkpoint checkpoint = pytorch::open(fixture(name));
  checkpoint.verify();
  const pytorch::StateDict tensors = checkpoint.state_dict();
  const auto checksums = pytorch::checksums(tensors, checkpoint.limits());
  auto checksum = checksums.begin();
  std::map<std::string, std::string> described;
  for (const auto& [key, tensor] : tensors) {
    described[key] =
        fmt::format("{} [{}] {}", tensor.dtype_name(), fmt::join(tensor.shape(), ", "), checksum++->value_or(0));
  }
  return described;
}

TEST_CASE("a checkpoint that 0.1.0 wrote has the tensors of its source") {
  const auto [written, source] = GENERATE(table<std::string, std::string>({
      {"dtypes.pt", "dtypes.pt"},
      {"views.pt", "views.pt"},
      {"special.pt", "special.pt"},
      {"training.pt", "training.pth"},
      {"views.safetensors", "views.pt"},
  }));
  CAPTURE(written);
  const auto tensors = tensors_in("released/0.1.0/" + written);
  CHECK_FALSE(tensors.empty());
  CHECK(tensors == tensors_in("writing/" + source));
}

TEST_CASE("a checkpoint that 0.1.0 wrote has the other values of its source") {
  const pytorch::Checkpoint written = pytorch::open(fixture("released/0.1.0/training.pt"));
  const pytorch::Checkpoint source = pytorch::open(fixture("writing/training.pth"));
  for (const char* key : {"epoch", "best", "counts", "tags"}) {
    CHECK(to_json(written.root()[key]) == to_json(source.root()[key]));
  }
}

TEST_CASE("a pickle that 0.1.0 wrote has the graph of its source") {
  const auto [written, source] = GENERATE(table<std::string, std::string>({
      {"objects-p0.pkl", "objects-p2.pkl"},
      {"objects-p5.pkl", "objects-p5.pkl"},
      {"python2-p2.pkl", "python2-p0.pkl"},
  }));
  CAPTURE(written);
  CHECK(to_graph_json(load_file(fixture("released/0.1.0/" + written))) ==
        to_graph_json(load_file(fixture("pickles/" + source))));
}

}  // namespace
}  // namespace brine::test
