// Reads a training configuration, an `argparse.Namespace`, into structs.

#include <brine/brine.hpp>

enum class Optimizer { sgd, adam };
BOOST_DESCRIBE_ENUM(Optimizer, sgd, adam)

struct Layer {
  int width = 0;
  std::optional<double> dropout;  // may be None, or missing
};
BOOST_DESCRIBE_STRUCT(Layer, (), (width, dropout))

struct Config {
  std::string name;
  double rate = 0;
  Optimizer optimizer{};
  std::vector<Layer> layers;
  std::chrono::minutes timeout{};
};
BOOST_DESCRIBE_STRUCT(Config, (), (name, rate, optimizer, layers, timeout))

struct Run {
  Config config;
};
BOOST_DESCRIBE_STRUCT(Run, (), (config))

int main() {
  const brine::Document runs = brine::load_file("examples/runs.pkl");
  const auto config = runs.root()["good"]["config"].as<Config>();
  fmt::print("{}: rate {}, {}, at most {} minutes\n", config.name, config.rate,
             config.optimizer == Optimizer::adam ? "Adam" : "SGD", config.timeout.count());
  for (const Layer& layer : config.layers)
    fmt::print("  width {}, dropout {}\n", layer.width, layer.dropout.value_or(0));

  try {
    fmt::print("{}\n", runs.root()["bad"].as<Run>().config.name);
  } catch (const brine::Error& error) {
    fmt::print("{}\n", error.what());
  }
}
