#pragma once

// What tensors have in common.

#include <brine/pytorch/state_dict.hpp>

#include <compare>
#include <cstdint>
#include <functional>
#include <unordered_set>
#include <utility>
#include <vector>

namespace brine::detail {

/// The identity of the storage whose elements a tensor shows, or else its own.
[[nodiscard]] const void* owner_of(const pytorch::Tensor& tensor) noexcept;

/// Which elements of which storage a tensor shows, whatever their order and shape. Tied tensors have the same one.
struct Footprint {
  std::uintptr_t owner;
  DType dtype;
  std::int64_t offset = 0;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> runs{};  ///< Stride and length, innermost first.

  auto operator<=>(const Footprint&) const = default;
};

[[nodiscard]] Footprint footprint_of(const pytorch::Tensor& tensor);

/// Equal for tied tensors: those that show the same elements in the same order.
struct TieKey {
  explicit TieKey(const pytorch::Tensor& tensor);
  auto operator<=>(const TieKey&) const = default;

  std::uintptr_t owner;
  std::vector<std::int64_t> description;
};

/// The identities of the tensors that the wrapper subclasses among `tensors` are stored as, such as the codes and
/// scales of torchao's weights.
[[nodiscard]] std::unordered_set<const void*> parts_of_wrappers(
    const pytorch::StateDict& tensors, const std::function<bool(const pytorch::Tensor&)>& is_meant = {});

}  // namespace brine::detail
