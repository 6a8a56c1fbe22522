// PyTorch's way to print a tensor, with its default options.

#include "tensor/tensor_text.hpp"

#include <brine/detail/sizes.hpp>
#include <brine/internal/number_text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tensor/readers.hpp"

namespace brine::detail {
namespace {

constexpr std::string_view opening = "tensor(";
constexpr std::size_t line_width = 80;
constexpr std::int64_t edge = 3;

/// The elements that are printed: of a long dimension, only `edge` indices at each end.
struct Excerpt {
  const TensorData& tensor;
  bool abridged;

  [[nodiscard]] bool is_cut(std::size_t dim) const { return abridged && tensor.shape()[dim] > 2 * edge; }
  [[nodiscard]] std::uint64_t length(std::size_t dim) const { return is_cut(dim) ? 2 * edge : tensor.shape()[dim]; }
  [[nodiscard]] std::uint64_t count() const {
    std::uint64_t product = 1;
    for (std::size_t dim = 0; dim < tensor.rank(); ++dim) product *= length(dim);
    return product;
  }
  [[nodiscard]] std::uint64_t place_of(std::uint64_t shown) const {
    std::uint64_t place = 0;
    std::uint64_t stride = 1;
    for (std::size_t dim = tensor.rank(); dim-- > 0; stride *= tensor.shape()[dim]) {
      const std::uint64_t index = shown % length(dim);
      place += stride * (is_cut(dim) && index >= edge ? index + tensor.shape()[dim] - 2 * edge : index);
      shown /= length(dim);
    }
    return place;
  }

  template <Element T>
  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> numbers(to_size(count()));
    const RangeReader reader = open_reader(tensor, {dtype_of<T>, 0, tensor.count});
    const std::size_t last = tensor.rank() - 1;
    const std::uint64_t run = !abridged ? numbers.size() : is_cut(last) ? edge : length(last);
    for (std::uint64_t shown = 0; shown < numbers.size(); shown += run) {
      reader(place_of(shown), run, std::as_writable_bytes(std::span(numbers).subspan(shown, run)));
    }
    return numbers;
  }
};

struct Cells {
  std::vector<std::string> texts;
  std::size_t width = 1;  ///< What lines are broken by. A zero or an infinity may be wider.

  void pad() {
    for (std::string& text : texts) text.insert(0, width - std::min(width, text.size()), ' ');
  }
};

template <class T, class Spell>
Cells exact_cells(const std::vector<T>& numbers, Spell spell) {
  Cells cells;
  for (const T number : numbers) cells.width = std::max(cells.width, cells.texts.emplace_back(spell(number)).size());
  cells.pad();
  return cells;
}

/// One notation for all, chosen by the finite numbers other than zero.
Cells real_cells(const std::vector<double>& numbers) {
  const auto counts = [](double number) { return std::isfinite(number) && number != 0; };
  double least = INFINITY;
  double most = 0;
  bool is_whole = true;
  for (const double number : numbers) {
    if (!counts(number)) continue;
    least = std::min(least, std::fabs(number));
    most = std::max(most, std::fabs(number));
    is_whole = is_whole && number == std::ceil(number);
  }
  const bool is_scientific = most / least > 1000 || most > 1e8 || least < 1e-4;
  Cells cells;
  for (const double number : numbers) {
    const std::string& text = cells.texts.emplace_back(!std::isfinite(number) ? float_text(number)
                                                       : is_scientific        ? fmt::format("{:.4e}", number)
                                                       : is_whole             ? fmt::format("{:.0f}.", number)
                                                                              : fmt::format("{:.4f}", number));
    if (counts(number)) cells.width = std::max(cells.width, text.size());
  }
  return cells;
}

Cells complex_cells(const std::vector<std::complex<double>>& numbers) {
  std::vector<double> reals;
  std::vector<double> imaginaries;
  for (const std::complex<double> number : numbers) {
    reals.push_back(number.real());
    imaginaries.push_back(number.imag());
  }
  Cells cells = real_cells(reals);
  cells.pad();
  const Cells second = real_cells(imaginaries);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    cells.texts[i] += fmt::format("{}{}j", second.texts[i].starts_with('-') ? "" : "+", second.texts[i]);
  }
  cells.width += second.width + 1;
  return cells;
}

Cells cells_of(const Excerpt& excerpt) {
  const auto decimal = [](auto number) { return std::to_string(number); };
  switch (kind_of(excerpt.tensor.dtype)) {
    case DTypeKind::boolean:
      return exact_cells(excerpt.read<std::uint8_t>(), [](std::uint8_t flag) { return flag != 0 ? "True" : "False"; });
    case DTypeKind::signed_integer: return exact_cells(excerpt.read<std::int64_t>(), decimal);
    case DTypeKind::unsigned_integer: return exact_cells(excerpt.read<std::uint64_t>(), decimal);
    case DTypeKind::complex: return complex_cells(excerpt.read<std::complex<double>>());
    default: break;
  }
  Cells cells = real_cells(excerpt.read<double>());
  cells.pad();
  return cells;
}

void append_row(std::string& text, std::span<const std::string> row, bool is_cut, std::size_t indent,
                std::size_t width) {
  const std::size_t room = line_width - std::min(line_width, indent);
  const std::size_t per_line = std::max<std::size_t>(1, room / (width + 2));
  std::size_t written = 0;
  const auto append = [&](std::string_view cell) {
    if (written > 0) text += written % per_line == 0 ? ",\n" + std::string(indent + 1, ' ') : ", ";
    text += cell;
    ++written;
  };
  for (const std::string& cell : row) {
    if (is_cut && written == edge) append(" ...");
    append(cell);
  }
}

std::string nested_text(const Excerpt& excerpt) {
  const Cells cells = cells_of(excerpt);
  const std::size_t rank = excerpt.tensor.rank();
  if (rank == 0) return cells.texts[0];
  const std::uint64_t row = excerpt.length(rank - 1);
  std::string text(rank, '[');
  for (std::uint64_t first = 0; first < cells.texts.size(); first += row) {
    if (first > 0) {
      std::size_t dim = rank - 2;  // becomes the outermost dimension whose index has just moved
      std::uint64_t index = first / row;
      for (; index % excerpt.length(dim) == 0; --dim) index /= excerpt.length(dim);
      const std::size_t closed = rank - 1 - dim;
      const std::string gap = ',' + std::string(closed, '\n') + std::string(opening.size() + dim + 1, ' ');
      text.append(closed, ']').append(gap);
      if (excerpt.is_cut(dim) && index % excerpt.length(dim) == edge) text.append("...").append(gap);
      text.append(closed, '[');
    }
    append_row(text, std::span(cells.texts).subspan(first, row), excerpt.is_cut(rank - 1), opening.size() + rank - 1,
               cells.width);
  }
  return text.append(rank, ']');
}

std::vector<std::string> suffixes_of(const Tensor& tensor, bool shows_elements) {
  using enum DType;
  std::vector<std::string> suffixes;
  if (tensor.device() != "cpu") suffixes.push_back(fmt::format("device='{:.64}'", tensor.device()));
  const bool is_empty_row = tensor.shape().size() == 1 && tensor.shape()[0] == 0;
  if (!shows_elements && !is_empty_row) suffixes.push_back("size=" + shape_text(tensor.shape()));
  const DType dtype = tensor.dtype();
  const bool is_evident = shows_elements && (dtype == int64 || dtype == boolean || dtype == complex64);
  if (dtype != float32 && !is_evident) suffixes.push_back(fmt::format("dtype=torch.{}", tensor.dtype_name()));
  if (tensor.layout() != pytorch::Layout::strided) {
    suffixes.push_back(fmt::format("layout=torch.{}", name_of(tensor.layout())));
  }
  if (tensor.requires_grad()) suffixes.emplace_back("requires_grad=True");
  return suffixes;
}

}  // namespace

std::string tensor_text(const Tensor& tensor, bool abridged, Budget& budget) {
  Account& work = budget.work();
  constexpr std::uint64_t most_unabridged = 1000;
  const TensorData& data = data_of(tensor);
  const bool is_readable = !tensor.why_unreadable() && kind_of(tensor.dtype()) != DTypeKind::opaque;
  std::string text(opening);
  if (is_readable && data.count > 0) {
    const Excerpt excerpt{data, abridged && data.count > most_unabridged};
    const std::uint64_t fetches = storages_of(tensor).size() + data.rank();
    work.spend(excerpt.count(), price::printed_element + fetches * price::node);
    if (!data.is_plain()) work.spend(read_cost(tensor));
    check_limit(&Limits::memory, budget.limits(),
                add_saturating(0, excerpt.count(), price::table_entry + 3 * data.rank()));
    text += nested_text(excerpt);
  } else {
    text += is_readable ? "[]" : "...";
  }

  std::size_t column = text.size() - text.rfind('\n') + 1;
  for (const std::string& suffix : suffixes_of(tensor, is_readable && data.count > 0)) {
    const bool fits = column + suffix.size() + 2 <= line_width;
    text += (fits ? ", " : ",\n" + std::string(opening.size(), ' ')) + suffix;
    column = (fits ? column + 2 : opening.size()) + suffix.size();
  }
  return text + ')';
}

}  // namespace brine::detail
