// Predicts with a scikit-learn model that was saved by `joblib.dump(model, "regression.joblib", compress=3)`.

#include <brine/file.hpp>
#include <brine/numpy.hpp>

#include <fmt/ranges.h>

#include <numeric>

int main() {
  const brine::Document document = brine::load_file("numpy/regression.joblib");
  const brine::Value model = document.root();

  const auto coefficients = brine::numpy::Array(model.attr("coef_")).to_vector<double>();
  const auto intercept = brine::numpy::Scalar(model.attr("intercept_")).as<double>();
  fmt::print("coefficients: {:.3f}\nintercept: {:.3f}\n", fmt::join(coefficients, " "), intercept);

  const std::vector<double> sample{100, 3};
  if (sample.size() != coefficients.size()) return 1;
  fmt::print("prediction: {:.3f}\n", std::inner_product(sample.begin(), sample.end(), coefficients.begin(), intercept));
}
