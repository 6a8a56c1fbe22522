// Reads a setting and two tensors from a checkpoint.

#include <brine/brine.hpp>
#include <brine/pytorch.hpp>

int main(int argc, char** argv) {
  const char* path = argc > 1 ? argv[1] : "../../../docs/sample.pth";

  const auto checkpoint = brine::pytorch::open(path);  // any container; reads no tensor data
  const double lr = checkpoint.root()["config"]["lr"].as<double>();

  const auto weights = checkpoint.state_dict().under("state_dict");
  const std::span<const float> bias = weights.at("fc.bias").view<float>();         // no copy
  const std::vector<double> matrix = weights.at("fc.weight").to_vector<double>();  // any strides or dtype
  fmt::print("lr {}, {} biases, {} weights\n", lr, bias.size(), matrix.size());
}
