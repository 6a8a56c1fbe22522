#include "array/range_copier.hpp"

#include <algorithm>

#include "array/vector_unit.hpp"

namespace brine::detail {
namespace {

/// Each row and column of a tile may lie on another page, so large tiles spare the TLB.
constexpr std::size_t tile_bytes = std::size_t{512} << 10;
constexpr std::uint64_t tile_height = 256;
constexpr std::uint64_t narrow_tile_bytes = 2048;
constexpr std::uint64_t narrow_tile_height = 128;
/// A run of elements that is this long is worth a call of its own.
constexpr std::size_t long_run_bytes = 64;

}  // namespace

RangeCopier::RangeCopier(const Strided& source, const StepChain& convert, bool portable)
    : convert_(convert),
      storage_(source.bytes.data()),
      is_packed_(elements_per_byte(source.layout.dtype) > 1),
      gather_(portable ? nullptr : vector_gather_for(source.layout.dtype)) {
  const Layout& layout = source.layout;
  if (!gather_) gather_ = gather_for(layout.dtype);
  const std::uint64_t unit = layout.in_bytes ? 1 : convert.input_size();
  start_ = layout.offset * unit;

  // Innermost first, without the axes of size 1, and with each that only continues the one inside it merged into that.
  std::uint64_t step = 1;
  for (std::size_t i = layout.shape.size(); i-- > 0;) {
    const auto size = static_cast<std::uint64_t>(layout.shape[i]);
    if (size == 1) continue;
    const std::uint64_t stride = layout.strides[i] * unit;
    if (!axes_.empty() && stride == axes_.back().size * axes_.back().stride) {
      axes_.back().size *= size;
    } else {
      axes_.push_back({size, stride, step});
    }
    step *= size;
  }
  if (axes_.empty()) axes_.push_back({1, convert.input_size(), 1});
}

std::uint64_t RangeCopier::position_of(std::uint64_t element) const noexcept {
  std::uint64_t position = start_;
  for (const Axis& axis : axes_) position += element / axis.step % axis.size * axis.stride;
  return position;
}

void RangeCopier::copy(std::uint64_t first, std::uint64_t count, std::byte* output) {
  while (count > 0) {
    // The largest box that starts here: whole along its inner axes, and a slice of the outermost.
    std::size_t rank = axes_.size();
    while (first % axes_[rank - 1].step != 0 || count < axes_[rank - 1].step) --rank;
    std::vector<Axis> box(axes_.begin(), axes_.begin() + static_cast<std::ptrdiff_t>(rank));
    Axis& outer = box.back();
    outer.size = std::min(outer.size - first / outer.step % outer.size, count / outer.step);
    const std::uint64_t copied = outer.size * outer.step;

    copy_box(std::move(box), position_of(first), output);
    first += copied;
    count -= copied;
    output += copied * convert_.output_size();
  }
}

void RangeCopier::copy_box(std::vector<Axis> box, std::uint64_t start, std::byte* output) {
  const Axis columns = box[0];
  if (box.size() == 1) return copy_plane({1, 0, columns.size}, columns, start, output);

  // The rows are the axis along which the storage is densest, if that beats the columns.
  std::uint64_t densest = columns.stride;
  std::size_t row_axis = 1;
  for (std::size_t i = 1; i < box.size(); ++i) {
    if (box[i].stride != 0 && box[i].stride < densest) {
      densest = box[i].stride;
      row_axis = i;
    }
  }
  const Axis rows = box[row_axis];
  box.erase(box.begin() + static_cast<std::ptrdiff_t>(row_axis));
  box.erase(box.begin());

  std::vector<std::uint64_t> indices(box.size());
  for (std::uint64_t element = 0;;) {
    copy_plane(rows, columns, start, output + element * convert_.output_size());
    std::size_t i = 0;
    for (; i < box.size() && ++indices[i] == box[i].size; ++i) {
      indices[i] = 0;
      start -= (box[i].size - 1) * box[i].stride;
      element -= (box[i].size - 1) * box[i].step;
    }
    if (i == box.size()) return;
    start += box[i].stride;
    element += box[i].step;
  }
}

void RangeCopier::copy_plane(Axis rows, Axis columns, std::uint64_t start, std::byte* output) {
  const std::size_t size = convert_.input_size();
  const std::size_t pitch = rows.step * convert_.output_size();
  if (!is_packed_ && columns.stride == size && (rows.size == 1 || columns.size * size >= long_run_bytes)) {
    for (std::uint64_t row = 0; row < rows.size; ++row) {
      convert_(storage_ + start + row * rows.stride, output + row * pitch, columns.size);
    }
    return;
  }
  const std::uint64_t capacity = tile_bytes / size;
  const std::uint64_t width = std::min(columns.size, capacity / std::min(rows.size, tile_height));
  // Narrow tiles are kept small, so that reading one overlaps with writing the one before.
  const std::uint64_t height =
      std::min(capacity / width, std::max({width, narrow_tile_height, narrow_tile_bytes / size / width}));
  for (std::uint64_t row = 0; row < rows.size; row += height) {
    for (std::uint64_t column = 0; column < columns.size; column += width) {
      const Tile tile{.storage = storage_,
                      .start = static_cast<std::size_t>(start + row * rows.stride + column * columns.stride),
                      .rows = static_cast<std::size_t>(std::min(height, rows.size - row)),
                      .row_stride = static_cast<std::size_t>(rows.stride),
                      .columns = static_cast<std::size_t>(std::min(width, columns.size - column)),
                      .column_stride = static_cast<std::size_t>(columns.stride)};
      copy_tile(tile, output + row * pitch + column * convert_.output_size(), pitch);
    }
  }
}

void RangeCopier::copy_tile(const Tile& tile, std::byte* output, std::size_t pitch) {
  const bool rows_adjoin = pitch == tile.columns * convert_.output_size();
  // Many rows that lie far apart would evict each other from the cache before they were full, so they are staged.
  const bool is_direct = tile.rows < block_width || (rows_adjoin && !convert_.streams());
  if (is_direct && convert_.is_plain_copy()) return gather_(tile, output, pitch);

  // Staged rows get a line of padding, for the same reason.
  if (!staging_) staging_ = std::make_unique_for_overwrite<std::byte[]>(2 * tile_bytes + cache_line);
  std::byte* staged = staging_.get() + (0 - reinterpret_cast<std::uintptr_t>(staging_.get())) % cache_line;
  const std::size_t row_bytes = tile.columns * convert_.input_size();
  const std::size_t staged_pitch = row_bytes + (rows_adjoin || row_bytes < cache_line ? 0 : cache_line);
  gather_(tile, staged, staged_pitch);
  if (rows_adjoin) return convert_(staged, output, tile.rows * tile.columns);
  for (std::size_t row = 0; row < tile.rows; ++row)
    convert_(staged + row * staged_pitch, output + row * pitch, tile.columns);
}

}  // namespace brine::detail
