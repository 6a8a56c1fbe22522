#include <brine/detail/compiler.hpp>
#include <brine/internal/entry_point.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/node_set.hpp>
#include <brine/pytorch/summary.hpp>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "state_dict/sharing.hpp"
#include "tensor/access.hpp"
#include "tensor/factories.hpp"

namespace brine::pytorch {
namespace {

void count_tensor(Totals& totals, const Tensor& tensor) {
  ++totals.tensors;
  if (detail::add_overflows(totals.parameters, tensor.element_count(), totals.parameters) ||
      detail::add_overflows(totals.bytes, tensor.size_bytes(), totals.bytes)) {
    detail::fail(ErrorCode::out_of_range, "the sizes of the tensors add up to more than 64 bits can hold");
  }
}

}  // namespace

std::vector<std::size_t> tied_to(const StateDict& tensors) {
  // Only tensors with one owner can be tied, and most have theirs to themselves.
  detail::NodeSet owners;
  detail::NodeSet shared_owners;
  for (const NamedTensor& entry : tensors) {
    const void* const owner = detail::owner_of(entry.tensor);
    if (!owners.insert(owner)) shared_owners.insert(owner);
  }
  std::map<detail::Footprint, std::size_t> seen;
  std::vector<std::size_t> firsts;
  firsts.reserve(tensors.size());
  for (const NamedTensor& entry : tensors) {
    const std::size_t own = firsts.size();
    const bool is_alone = !shared_owners.contains(detail::owner_of(entry.tensor));
    firsts.push_back(is_alone ? own : seen.try_emplace(detail::footprint_of(entry.tensor), own).first->second);
  }
  return firsts;
}

Summary summarize(const StateDict& tensors) {
  Summary summary;
  const std::vector<std::size_t> firsts = tied_to(tensors);
  const std::unordered_set<const void*> parts = detail::parts_of_wrappers(tensors);
  std::map<std::string_view, Totals> by_dtype;
  for (std::size_t i = 0; i < firsts.size(); ++i) {
    const Tensor& tensor = tensors.begin()[i].tensor;
    if (parts.contains(tensor.identity())) continue;
    if (firsts[i] == i) {
      count_tensor(summary, tensor);
      count_tensor(by_dtype[tensor.dtype_name()], tensor);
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

std::vector<Branch> roll_up(const StateDict& tensors, std::size_t depth) {
  const std::vector<std::size_t> firsts = tied_to(tensors);
  const std::unordered_set<const void*> parts = detail::parts_of_wrappers(tensors);
  std::vector<Branch> branches;
  std::vector<std::vector<std::size_t>> children(1);  // of the root, then of each branch
  std::map<std::tuple<std::size_t, std::string_view, bool>, std::size_t> by_step;
  std::set<std::pair<std::size_t, std::size_t>> counted;
  for (std::size_t i = 0; i < firsts.size(); ++i) {
    const auto& [name, tensor] = tensors.begin()[i];
    if (parts.contains(tensor.identity())) continue;
    std::size_t parent = 0;
    for (std::size_t level = 0, start = 0; level < depth && start <= name.size(); ++level) {
      const std::size_t end = std::min(name.find('.', start), name.size());
      const bool is_tensor = end == name.size();
      const std::string_view step = std::string_view(name).substr(start, end - start);
      const auto [found, is_new] = by_step.try_emplace({parent, step, is_tensor}, children.size());
      if (is_new) {
        branches.push_back({{}, std::string(step), level, is_tensor ? std::optional(i) : std::nullopt});
        children[parent].push_back(found->second);
        children.emplace_back();
      }
      parent = found->second;
      Branch& branch = branches[parent - 1];
      if (counted.emplace(parent, firsts[i]).second) count_tensor(branch, tensor);
      if (firsts[i] != i) ++branch.tied;
      start = end + 1;
    }
  }

  std::vector<Branch> in_order;
  in_order.reserve(branches.size());
  std::vector<std::size_t> todo(children[0].rbegin(), children[0].rend());
  while (!todo.empty()) {
    const std::size_t next = todo.back();
    todo.pop_back();
    in_order.push_back(std::move(branches[next - 1]));
    todo.insert(todo.end(), children[next].rbegin(), children[next].rend());
  }
  return in_order;
}

std::vector<std::optional<std::uint32_t>> checksums(const StateDict& tensors, const Limits& limits,
                                                    const ReadOptions& options) {
  // All the cost is counted before any is spent, so that a refusal is quick.
  detail::Budget budget = detail::EntryPoint::budget(limits);
  std::unordered_map<const void*, std::optional<std::uint32_t>> by_tensor;
  for (const NamedTensor& entry : tensors) {
    if (entry.tensor.why_unreadable() || !by_tensor.try_emplace(entry.tensor.identity()).second) continue;
    detail::for_tensor(entry.name, [&] { budget.work().spend(detail::read_cost(entry.tensor)); });
  }

  std::vector<std::optional<std::uint32_t>> results;
  results.reserve(tensors.size());
  for (const NamedTensor& entry : tensors) {
    const auto known = by_tensor.find(entry.tensor.identity());
    if (known != by_tensor.end() && !known->second) {
      known->second = detail::for_tensor(entry.name, [&] { return entry.tensor.crc32(options); });
    }
    results.push_back(known == by_tensor.end() ? std::nullopt : known->second);
  }
  return results;
}

}  // namespace brine::pytorch
