// Lists the entries of a pickled `scipy.sparse.csr_matrix`: an ordinary object whose attributes are NumPy arrays.

#include <brine/file.hpp>
#include <brine/numpy.hpp>

#include <fmt/core.h>

int main() {
  const brine::Document document = brine::load_file("numpy/csr_matrix.pkl");
  const brine::Value matrix = document.root();

  // SciPy picks int32 or int64 by the size of the matrix; to_vector takes either, and refuses a negative index.
  const auto row_starts = brine::numpy::Array(matrix.attr("indptr")).to_vector<std::size_t>();
  const auto columns = brine::numpy::Array(matrix.attr("indices")).to_vector<std::size_t>();
  const auto values = brine::numpy::Array(matrix.attr("data")).to_vector<double>();
  const auto height = matrix.attr("_shape")[0].as<std::size_t>();
  const auto width = matrix.attr("_shape")[1].as<std::size_t>();

  fmt::print("{} x {}, {} stored\n", height, width, values.size());
  for (std::size_t row = 0; row < height; ++row) {
    for (std::size_t i = row_starts.at(row); i < row_starts.at(row + 1); ++i) {
      fmt::print("({}, {}) = {:g}\n", row, columns.at(i), values.at(i));
    }
  }
}
