#include <brine/detail/budget.hpp>
#include <brine/internal/fail.hpp>
#include <brine/pytorch/summary.hpp>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "tensor/factories.hpp"

namespace brine::pytorch {
namespace {

/// Which elements of which storage a tensor shows, whatever their order and shape.
struct Footprint {
  std::uintptr_t owner;
  DType dtype;
  std::int64_t offset = 0;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> runs{};  ///< Stride and length, innermost first.

  auto operator<=>(const Footprint&) const = default;
};

Footprint footprint_of(const Tensor& tensor) {
  const std::optional<Storage> storage = tensor.storage();
  if (!storage || tensor.element_count() == 0) {
    return {reinterpret_cast<std::uintptr_t>(tensor.identity()), tensor.dtype()};
  }
  Footprint footprint{reinterpret_cast<std::uintptr_t>(storage->identity()), tensor.dtype(), tensor.storage_offset()};
  decltype(footprint.runs) axes;
  for (std::size_t i = 0; i < tensor.shape().size(); ++i) {
    if (tensor.shape()[i] > 1) axes.emplace_back(tensor.strides()[i], tensor.shape()[i]);
  }
  std::ranges::sort(axes);
  // These products cannot overflow: the view was checked against its storage.
  for (const auto& [stride, length] : axes) {
    auto& runs = footprint.runs;
    if (!runs.empty() && runs.back().first * runs.back().second == stride) {
      runs.back().second *= length;
    } else {
      runs.emplace_back(stride, length);
    }
  }
  return footprint;
}

void count_tensor(Totals& totals, const Tensor& tensor) {
  ++totals.tensors;
  if (__builtin_add_overflow(totals.parameters, tensor.element_count(), &totals.parameters) ||
      __builtin_add_overflow(totals.bytes, tensor.size_bytes(), &totals.bytes)) {
    detail::fail(ErrorCode::out_of_range, "the sizes of the tensors add up to more than 64 bits can hold");
  }
}

}  // namespace

Summary summarize(const StateDict& tensors) {
  Summary summary;
  std::set<Footprint> seen;
  std::map<std::string_view, Totals> by_dtype;
  for (const NamedTensor& entry : tensors) {
    if (seen.insert(footprint_of(entry.tensor)).second) {
      count_tensor(summary, entry.tensor);
      count_tensor(by_dtype[entry.tensor.dtype_name()], entry.tensor);
    } else {
      ++summary.tied;
    }
  }
  for (const auto& [dtype, totals] : by_dtype) summary.by_dtype.push_back({totals, std::string(dtype)});
  std::ranges::sort(summary.by_dtype, [](const DTypeTotals& a, const DTypeTotals& b) {
    return a.bytes != b.bytes ? a.bytes > b.bytes : a.dtype < b.dtype;
  });
  return summary;
}

std::vector<std::optional<std::uint32_t>> checksums(const StateDict& tensors, const Limits& limits,
                                                    const ReadOptions& options) {
  // All the cost is counted before any is spent, so that a refusal is quick.
  detail::Account work(&Limits::work, limits);
  std::unordered_map<const void*, std::optional<std::uint32_t>> by_tensor;
  for (const NamedTensor& entry : tensors) {
    if (entry.tensor.why_unreadable() || !by_tensor.try_emplace(entry.tensor.identity()).second) continue;
    detail::located([&] { return Location{.tensor = entry.name}; },
                    [&] { work.spend(detail::read_cost(entry.tensor)); });
  }

  std::vector<std::optional<std::uint32_t>> results;
  results.reserve(tensors.size());
  for (const NamedTensor& entry : tensors) {
    const auto known = by_tensor.find(entry.tensor.identity());
    if (known != by_tensor.end() && !known->second) {
      known->second =
          detail::located([&] { return Location{.tensor = entry.name}; }, [&] { return entry.tensor.crc32(options); });
    }
    results.push_back(known == by_tensor.end() ? std::nullopt : known->second);
  }
  return results;
}

}  // namespace brine::pytorch
