#include "write/trimming.hpp"

#include <brine/detail/sizes.hpp>

#include <algorithm>
#include <map>

#include "tensor/readers.hpp"
#include "tensor/storage_data.hpp"

namespace brine::detail {
namespace {

using TrimmedViews = std::unordered_map<const void*, Tensor>;

/// Which bytes of its storage a view shows. Transposes and expansions of a view have the same.
struct Coverage {
  struct Axis {
    std::int64_t stride;
    std::int64_t length;
    auto operator<=>(const Axis&) const = default;
  };

  explicit Coverage(const Tensor& view)
      : begin(view.storage_offset() * item_size(view.dtype())),
        end(bytes_needed(data_of(view).view())),
        dtype(view.dtype()) {
    for (std::size_t dim = 0; dim < view.shape().size(); ++dim) {
      if (view.shape()[dim] > 1 && view.strides()[dim] > 0) axes.push_back({view.strides()[dim], view.shape()[dim]});
    }
    std::ranges::sort(axes);
  }

  [[nodiscard]] bool has_gaps() const {
    std::int64_t reach = 1;
    for (const auto [stride, length] : axes) {
      if (stride > reach) return true;
      reach += stride * (length - 1);
    }
    return false;
  }
  [[nodiscard]] std::uint64_t count() const {
    std::uint64_t product = 1;
    for (const Axis axis : axes) product *= axis.length;
    return product;
  }
  auto operator<=>(const Coverage&) const = default;

  std::uint64_t begin;
  std::uint64_t end;
  DType dtype;
  std::vector<Axis> axes;  ///< Innermost first.
};

/// The views of one storage, in the order of their first bytes.
using Coverages = std::map<Coverage, std::vector<const Tensor*>>;
using Overlapping = std::ranges::subrange<Coverages::const_iterator>;

/// A storage whose bytes are made from another's when they are read.
class DerivedStorage final : public StorageData {
 public:
  using Read = std::function<Buffer(std::uint64_t offset, std::size_t length)>;
  DerivedStorage(StorageInfo description, Storage source, Read read)
      : StorageData(std::move(description)), source_(std::move(source)), read_(std::move(read)) {}

  Buffer read(std::uint64_t offset, std::size_t length) const override { return read_(offset, length); }
  bool is_resident() const override { return false; }
  void verify_source() const override { source_.verify(); }

 private:
  Storage source_;
  Read read_;
};

/// One flag for each `unit` bytes from `begin` on: whether a view shows them.
struct ShownUnits {
  std::uint64_t begin;
  std::size_t unit;
  std::vector<bool> flags;

  /// Returns whether any was set already.
  bool mark(const Coverage& coverage) {
    const std::size_t width = item_size(coverage.dtype);
    if (!coverage.has_gaps()) return mark_bytes(coverage.begin, coverage.end);
    bool repeats = false;
    std::vector<std::int64_t> indices(coverage.axes.size());
    std::uint64_t at = coverage.begin;
    for (std::size_t axis = 0; axis < indices.size();) {
      repeats |= mark_bytes(at, at + width);
      for (axis = 0; axis < indices.size(); ++axis) {
        const auto [stride, length] = coverage.axes[axis];
        at += stride * width;
        if (++indices[axis] < length) break;
        at -= std::exchange(indices[axis], 0) * stride * width;
      }
    }
    return repeats;
  }

  bool mark_bytes(std::uint64_t first, std::uint64_t end) {
    bool repeats = false;
    for (std::uint64_t at = (first - begin) / unit; at < (end - begin) / unit; ++at) {
      repeats |= flags[at];
      flags[at] = true;
    }
    return repeats;
  }
};

bool shows_all(Overlapping views, std::uint64_t begin, std::uint64_t end) {
  for (const auto& [coverage, tensors] : views) {
    if (coverage.begin <= begin && !coverage.has_gaps()) begin = std::max(begin, coverage.end);
  }
  return begin >= end;
}

class StorageTrimmer {
 public:
  StorageTrimmer(Storage storage, TrimmedViews& trimmed, Budget& budget)
      : storage_(std::move(storage)), trimmed_(trimmed), budget_(budget) {}

  void trim(std::span<const Tensor* const> views) {
    Coverages all;
    for (const Tensor* view : views) {
      if (view->element_count() > 0) all[Coverage(*view)].push_back(view);
    }
    if (shows_all(all, 0, storage_.size_bytes())) return;

    for (const Tensor* view : views) {
      if (view->element_count() == 0) place(*view, Storage(Buffer(), storage_.dtype()), 0, view->strides());
    }
    for (auto first = all.cbegin(); first != all.cend();) {
      std::uint64_t end = first->first.end;
      auto last = std::next(first);
      for (; last != all.cend() && last->first.begin < end; ++last) end = std::max(end, last->first.end);
      trim_overlapping({std::exchange(first, last), last}, end);
    }
  }

 private:
  void trim_overlapping(Overlapping views, std::uint64_t end) {
    std::size_t widest = item_size(storage_.dtype());
    std::size_t narrowest = widest;
    for (const auto& [coverage, tensors] : views) {
      widest = std::max(widest, item_size(coverage.dtype));
      narrowest = std::min(narrowest, item_size(coverage.dtype));
    }
    // Offsets count elements, so the new storage must start at one of each dtype.
    const auto& [first, first_tensors] = views.front();
    const std::uint64_t begin = first.begin / widest * widest;
    end = std::min((end + widest - 1) / widest * widest, storage_.size_bytes());

    if (shows_all(views, begin, end)) return shift(views, range(begin, end), begin);
    const bool is_alone = std::next(views.begin()) == views.end();
    if (is_alone && first.count() <= (end - begin) / item_size(first.dtype)) return pack(first, first_tensors);

    budget_.memory().spend((end - begin) / narrowest / 8);
    ShownUnits shown{begin, narrowest, std::vector<bool>(to_size((end - begin) / narrowest))};
    bool is_shared = false;
    for (const auto& [coverage, tensors] : views) {
      budget_.work().spend(coverage.count(), price::marked_element * item_size(coverage.dtype) / narrowest);
      is_shared |= shown.mark(coverage);
    }
    if (is_shared) return shift(views, masked(std::move(shown), end), begin);
    for (const auto& [coverage, tensors] : views) pack(coverage, tensors);
  }

  [[nodiscard]] Storage derived(StorageInfo info, std::uint64_t size, DerivedStorage::Read read) const {
    info.size_bytes = size;
    return make_storage(std::make_shared<DerivedStorage>(std::move(info), storage_, std::move(read)));
  }

  [[nodiscard]] Storage range(std::uint64_t begin, std::uint64_t end) const {
    return derived(
        TensorAccess::data(storage_).info, end - begin,
        [whole = storage_, begin](std::uint64_t at, std::size_t size) { return whole.bytes(begin + at, size); });
  }

  [[nodiscard]] Storage masked(ShownUnits units, std::uint64_t end) const {
    const std::uint64_t size = end - units.begin;
    auto read = [whole = storage_, shown = std::move(units)](std::uint64_t at, std::size_t length) {
      const Buffer stored = whole.bytes(shown.begin + at, length);
      std::vector<std::byte> bytes(stored.bytes().begin(), stored.bytes().end());
      for (std::size_t i = 0; i < length; ++i) {
        const std::uint64_t unit = (at + i) / shown.unit;
        if (unit >= shown.flags.size() || !shown.flags[unit]) bytes[i] = {};
      }
      return Buffer(std::move(bytes));
    };
    return derived(TensorAccess::data(storage_).info, size, std::move(read));
  }

  void shift(Overlapping views, const Storage& storage, std::uint64_t begin) {
    for (const auto& [coverage, tensors] : views) {
      const auto offset = static_cast<std::int64_t>((coverage.begin - begin) / item_size(coverage.dtype));
      for (const Tensor* view : tensors) place(*view, storage, offset, view->strides());
    }
  }

  /// Closes the gaps, and keeps the elements in the order in which they lie.
  void pack(const Coverage& coverage, const std::vector<const Tensor*>& views) {
    std::vector<std::int64_t> shape;
    std::vector<std::int64_t> strides;
    for (const auto [stride, length] : coverage.axes) {
      shape.insert(shape.begin(), length);
      strides.insert(strides.begin(), stride);
    }
    const Tensor elements(storage_, coverage.dtype, shape, strides, views[0]->storage_offset());
    budget_.work().spend(read_cost(elements));
    const auto read = [elements](std::uint64_t at, std::size_t length) {
      const std::size_t width = item_size(elements.dtype());
      std::vector<std::byte> bytes((at % width + length + width - 1) / width * width);
      elements.read_range(at / width, bytes, elements.dtype());
      return Buffer(std::move(bytes)).slice(at % width, length);
    };
    const bool is_typed = item_size(storage_.dtype()) == item_size(coverage.dtype);
    const Storage packed = derived({.dtype = is_typed ? storage_.dtype() : DType::uint8}, elements.size_bytes(), read);
    for (const Tensor* view : views) place(*view, packed, 0, packed_strides(*view));
  }

  static std::vector<std::int64_t> packed_strides(const Tensor& view) {
    std::vector<std::int64_t> strides(view.shape().size());
    std::multimap<Coverage::Axis, std::size_t> innermost_first;
    for (std::size_t dim = 0; dim < strides.size(); ++dim) {
      if (view.strides()[dim] > 0) innermost_first.emplace(Coverage::Axis{view.strides()[dim], view.shape()[dim]}, dim);
    }
    std::int64_t stride = 1;
    for (const auto& [axis, dim] : innermost_first) strides[dim] = std::exchange(stride, stride * axis.length);
    return strides;
  }

  void place(const Tensor& view, Storage storage, std::int64_t offset, Dims strides) {
    TensorData moved = data_of(view);
    moved.storage = std::move(storage);
    moved.offset = offset;
    std::ranges::copy(strides, moved.dims.begin() + std::ssize(strides));
    trimmed_.emplace(view.identity(), finish(std::move(moved)));
  }

  Storage storage_;
  TrimmedViews& trimmed_;
  Budget& budget_;
};

}  // namespace

Trimming::Trimming(std::span<const Tensor> views, Budget& budget) {
  std::unordered_map<const void*, std::vector<const Tensor*>> by_storage;
  for (const Tensor& view : views) {
    budget.work().spend(1 + view.shape().size(), price::copied_node);
    by_storage[view.storage()->identity()].push_back(&view);
  }
  for (const auto& [identity, sharers] : by_storage)
    StorageTrimmer(*sharers[0]->storage(), views_, budget).trim(sharers);
}

const Tensor& Trimming::view_for(const Tensor& view) const {
  const auto found = views_.find(view.identity());
  return found == views_.end() ? view : found->second;
}

}  // namespace brine::detail
