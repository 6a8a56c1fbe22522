#include "scipy/entries.hpp"

#include <brine/detail/compiler.hpp>
#include <brine/internal/describe.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/number_text.hpp>
#include <brine/known_type.hpp>

#include <algorithm>
#include <utility>

namespace brine::detail {
namespace {

using scipy::SparseFormat;

void require_sound(bool is_sound, std::string_view fault) {
  if (!is_sound) fail(ErrorCode::malformed, "the sparse matrix is damaged: {}", fault);
}

}  // namespace

SparseEntries::SparseEntries(Value matrix, const Limits& limits, Account& work)
    : matrix_(matrix.resolved()), limits_(limits), work_(work) {
  read_format();
  read_shape();
}

std::optional<Value> SparseEntries::find(std::string_view name) const {
  return matrix_.kind() == Kind::dict ? matrix_.find(name) : matrix_.find_attr(name);
}

Value SparseEntries::part(std::string_view name) const {
  const std::optional<Value> found = find(name);
  if (!found) fail(ErrorCode::not_found, "the sparse matrix has no '{}'", name);
  return *found;
}

numpy::Array SparseEntries::array(std::string_view name) const { return read_numpy_array(part(name), limits_, work_); }

std::vector<std::int64_t> SparseEntries::integers(Value array) const {
  const numpy::Array view = read_numpy_array(array, limits_, work_);
  const numpy::Kind kind = view.dtype().kind();
  require_sound(
      view.shape().size() == 1 && (kind == numpy::Kind::signed_integer || kind == numpy::Kind::unsigned_integer),
      "its indices are no list of integers");
  work_.spend(view.element_count(), sizeof(std::int64_t));
  return view.to_vector<std::int64_t>();
}

void SparseEntries::read_format() {
  if (const auto* const format = tag_of<SparseFormat>(matrix_)) {
    format_ = *format;
    return;
  }
  const std::optional<Value> saved = matrix_.kind() == Kind::dict ? find("format") : std::nullopt;
  if (!saved || !numpy::is_array(*saved)) fail_wrong_type("a sparse matrix of SciPy", matrix_);
  const auto name = array("format").at({}).as<std::string>();
  const auto found = std::ranges::find(sparse_format_names, name);
  require_sound(found != sparse_format_names.end(), "its format is unknown");
  format_ = static_cast<SparseFormat>(found - sparse_format_names.begin());
}

void SparseEntries::read_shape() {
  const Value shape = find("_shape") ? part("_shape") : part("shape");
  if (numpy::is_array(shape)) {
    shape_ = integers(shape);
    check_limit(&Limits::rank, limits_, shape_.size());
  } else {
    check_limit(&Limits::rank, limits_, shape.as<Tuple>().size());
    for (const Value size : shape.as<Tuple>()) shape_.push_back(size.as<std::int64_t>());
  }
  const bool may_be_vector = format_ == SparseFormat::csr || format_ == SparseFormat::dok;
  const bool fits_format =
      format_ == SparseFormat::coo ? !shape_.empty() : shape_.size() == 2 || (shape_.size() == 1 && may_be_vector);
  if (!fits_format || std::ranges::min(shape_) < 0) {
    fail(ErrorCode::malformed, "a sparse matrix of this format cannot have the shape {}", shape_text(shape_));
  }
}

bool SparseEntries::holds_python_numbers() const noexcept {
  return format_ == SparseFormat::lil || format_ == SparseFormat::dok;
}

numpy::Dtype SparseEntries::dtype() const {
  return holds_python_numbers() ? read_numpy_dtype(part("dtype"), limits_, work_) : array("data").dtype();
}

void SparseEntries::for_each(const Visit& visit) const {
  const Visit checked = [&](const SparseEntry& entry) {
    work_.spend(entry.index.size(), price::skipped_node);
    for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
      require_sound(entry.index[axis] >= 0 && entry.index[axis] < shape_[axis], "an index lies outside its shape");
    }
    visit(entry);
  };
  switch (format_) {
    case SparseFormat::coo: return coordinates(checked);
    case SparseFormat::dia: return diagonals(checked);
    case SparseFormat::lil: return lists(checked);
    case SparseFormat::dok: return keys(checked);
    default: return compressed(checked);
  }
}

/// Rows, columns or rows of blocks, each a range of "indices" and of "data".
void SparseEntries::compressed(const Visit& visit) const {
  const std::vector<std::int64_t> starts = integers(part("indptr"));
  const std::vector<std::int64_t> indices = integers(part("indices"));
  const numpy::Shape data = array("data").shape();
  require_sound(data.size() == (format_ == SparseFormat::bsr ? 3 : 1), "its data has the wrong number of dimensions");
  const std::int64_t height = data.size() == 3 ? data[1] : 1;
  const std::int64_t width = data.size() == 3 ? data[2] : 1;
  const bool by_columns = format_ == SparseFormat::csc;
  const std::int64_t lines = shape_.size() == 1 ? 1 : shape_[by_columns ? 1 : 0];
  const std::int64_t line_size = shape_[by_columns ? 0 : shape_.size() - 1];
  require_sound(height > 0 && width > 0 && lines % height == 0 && line_size % width == 0, "its blocks do not tile it");
  require_sound(!starts.empty() && std::cmp_equal(starts.size() - 1, lines / height) && starts.front() == 0 &&
                    std::ranges::is_sorted(starts) &&
                    starts.back() <= std::min<std::int64_t>(std::ssize(indices), data[0]),
                "its 'indptr' does not divide its entries");

  std::size_t element = 0;
  for (std::int64_t line = 0; line < lines / height; ++line) {
    for (std::int64_t block = starts[line]; block < starts[line + 1]; ++block) {
      require_sound(indices[block] >= 0 && indices[block] < line_size / width, "an index lies outside its shape");
      for (std::int64_t cell = 0; cell < height * width; ++cell) {
        std::array index{line * height + cell / width, indices[block] * width + cell % width};
        if (by_columns) std::swap(index[0], index[1]);
        visit({Dims(index).last(shape_.size()), element++, {}});
      }
    }
  }
}

void SparseEntries::coordinates(const Visit& visit) const {
  const std::optional<Value> saved = find("coords");
  std::vector<std::vector<std::int64_t>> axes;
  if (!saved) {
    axes = {integers(part("row")), integers(part("col"))};
  } else if (const std::optional<Tuple> arrays = saved->get_if<Tuple>()) {
    require_sound(arrays->size() == shape_.size(), "it has no coordinates for each dimension");
    for (const Value axis : *arrays) axes.push_back(integers(axis));
  } else {  // `save_npz` stacks them
    const numpy::Array stacked = array("coords");
    require_sound(stacked.shape().size() == 2 && std::cmp_equal(stacked.shape()[0], shape_.size()),
                  "it has no coordinates for each dimension");
    work_.spend(stacked.element_count(), sizeof(std::int64_t));
    for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
      std::vector<std::int64_t>& along = axes.emplace_back(stacked.shape()[1]);
      stacked.read_range(axis * along.size(), std::as_writable_bytes(std::span(along)), DType::int64);
    }
  }
  const std::size_t count = array("data").element_count();
  const auto is_whole = [&](const std::vector<std::int64_t>& axis) { return axis.size() == count; };
  require_sound(axes.size() == shape_.size() && std::ranges::all_of(axes, is_whole),
                "its coordinates and data differ in size");
  numpy::Shape index(axes.size());
  for (std::size_t element = 0; element < count; ++element) {
    for (std::size_t axis = 0; axis < axes.size(); ++axis) index[axis] = axes[axis][element];
    visit({index, element, {}});
  }
}

/// Each row of "data" is a diagonal, by columns. What falls outside the matrix is padding.
void SparseEntries::diagonals(const Visit& visit) const {
  const std::vector<std::int64_t> offsets = integers(part("offsets"));
  const numpy::Shape data = array("data").shape();
  require_sound(data.size() == 2 && data[0] == std::ssize(offsets), "its offsets and data differ in size");
  work_.spend(element_count(data));
  for (std::size_t diagonal = 0; diagonal < offsets.size(); ++diagonal) {
    for (std::int64_t column = 0; column < std::min(data[1], shape_[1]); ++column) {
      std::int64_t row = 0;
      if (subtract_overflows(column, offsets[diagonal], row) || row < 0 || row >= shape_[0]) continue;
      visit({std::array{row, column}, static_cast<std::size_t>(diagonal * data[1] + column), {}});
    }
  }
}

void SparseEntries::lists(const Visit& visit) const {
  const Items rows = array("rows").objects();
  const Items data = array("data").objects();
  require_sound(std::cmp_equal(rows.size(), shape_[0]) && data.size() == rows.size(), "it has no list for each row");
  for (std::int64_t row = 0; row < shape_[0]; ++row) {
    const auto columns = rows[row].as<List>();
    const auto numbers = data[row].as<List>();
    require_sound(columns.size() == numbers.size(), "the columns and data of a row differ in size");
    work_.spend(1 + 2 * columns.size(), price::array_read);
    for (std::size_t i = 0; i < columns.size(); ++i)
      visit({std::array{row, columns[i].as<std::int64_t>()}, 0, numbers[i]});
  }
}

/// It was a subclass of dict until SciPy 1.11, and has had one as an attribute since.
void SparseEntries::keys(const Visit& visit) const {
  const std::optional<Value> own = find("_dict");
  numpy::Shape index;
  for (const auto [key, number] : own ? own->as<Entries>() : matrix_.as<Object>().entries()) {
    const std::optional<Tuple> parts = key.get_if<Tuple>();
    require_sound((parts ? parts->size() : 1) == shape_.size(), "a key is no index");
    work_.spend(1 + shape_.size(), price::array_read);
    index.clear();
    for (std::size_t axis = 0; axis < shape_.size(); ++axis)
      index.push_back((parts ? (*parts)[axis] : key).as<std::int64_t>());
    visit({index, 0, number});
  }
}

}  // namespace brine::detail
