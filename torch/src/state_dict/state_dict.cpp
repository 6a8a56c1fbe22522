#include <brine/internal/fail.hpp>
#include <brine/internal/hash.hpp>
#include <brine/internal/large_memory.hpp>
#include <brine/internal/nearest.hpp>
#include <brine/pytorch/state_dict.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include "state_dict/name_list.hpp"

namespace brine::pytorch {

struct StateDict::Table {
  std::vector<NamedTensor> tensors;
  boost::unordered_flat_map<std::string_view, const Tensor*, detail::SeededHash, std::equal_to<>,
                            detail::LargeAllocator<std::pair<const std::string_view, const Tensor*>>>
      by_name;
  std::size_t hidden = 0;
  std::vector<std::string> notes;
};

StateDict::StateDict(std::vector<NamedTensor> tensors, std::size_t hidden, Repeats repeats,
                     std::vector<std::string> notes) {
  auto table = std::make_shared<Table>();
  table->tensors = std::move(tensors);
  table->hidden = hidden;
  table->notes = std::move(notes);
  table->by_name.reserve(table->tensors.size());
  boost::unordered_flat_map<const Tensor*, std::size_t> last_suffixes;  // by the first tensor of that name
  for (auto& [name, tensor] : table->tensors) {
    const auto [first, is_new] = table->by_name.emplace(name, &tensor);
    if (is_new) continue;
    if (repeats == Repeats::refuse) detail::fail(ErrorCode::mismatch, "two tensors are named '{}'", name);
    std::size_t& suffix = last_suffixes.try_emplace(first->second, 1).first->second;
    const std::size_t stem = name.size();
    do {
      name.resize(stem);
      name += '#' + std::to_string(++suffix);
    } while (!table->by_name.emplace(name, &tensor).second);
  }
  table_ = std::move(table);
}

std::size_t StateDict::size() const noexcept { return table_ ? table_->tensors.size() : 0; }
StateDict::iterator StateDict::begin() const noexcept { return table_ ? table_->tensors.data() : nullptr; }
std::size_t StateDict::hidden() const noexcept { return table_ ? table_->hidden : 0; }
std::span<const std::string> StateDict::notes() const noexcept {
  return table_ ? table_->notes : std::span<const std::string>();
}

const Tensor* StateDict::look_up(std::string_view name) const noexcept {
  if (!table_) return nullptr;
  const auto found = table_->by_name.find(name);
  return found == table_->by_name.end() ? nullptr : found->second;
}

std::optional<Tensor> StateDict::find(std::string_view name) const noexcept {
  const Tensor* tensor = look_up(name);
  return tensor != nullptr ? std::optional(*tensor) : std::nullopt;
}

const Tensor& StateDict::at(std::string_view name) const& {
  if (const Tensor* tensor = look_up(name)) return *tensor;
  detail::NameList present;
  detail::NearestName nearest(name);
  const std::string ending = fmt::format(".{}", name);
  for (const NamedTensor& entry : *this) {
    if (entry.name.ends_with(ending)) {
      detail::fail(ErrorCode::not_found, "there is no tensor named '{}', but there is '{}'", name, entry.name);
    }
    present.add(entry.name);
    nearest.consider(entry.name);
  }
  if (const auto& meant = nearest.best()) {
    detail::fail(ErrorCode::not_found, "there is no tensor named '{}'; did you mean '{}'?", name, *meant);
  }
  detail::fail(ErrorCode::not_found, "there is no tensor named '{}'; the names are: {}", name, present.text());
}

}  // namespace brine::pytorch
