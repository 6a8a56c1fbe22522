#pragma once

#include <brine/pytorch/tensor.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace brine::detail {
struct StateDictAccess;
}

namespace brine::pytorch {

struct NamedTensor {
  std::string name;
  Tensor tensor;
};

/// Tensors under distinct names, in order. It is immutable, cheap to copy, and safe to read from many threads.
/// It keeps its tensors alive, so it may outlive the checkpoint that it came from.
class StateDict {
 public:
  using iterator = const NamedTensor*;

  StateDict() noexcept = default;
  /// A name that occurs twice is `ErrorCode::mismatch`.
  explicit StateDict(std::vector<NamedTensor> tensors) : StateDict(std::move(tensors), 0, Repeats::refuse) {}

  [[nodiscard]] std::size_t size() const noexcept;
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }
  [[nodiscard]] iterator begin() const noexcept;
  [[nodiscard]] iterator end() const noexcept { return begin() + size(); }
  /// How many tensors of the checkpoint are not listed because a module's `state_dict()` leaves them out.
  [[nodiscard]] std::size_t hidden() const noexcept;
  /// Says so, in sentences for the user, if some names were shortened, or left out because there were too many paths.
  [[nodiscard]] std::span<const std::string> notes() const noexcept;
  /// For brine's own use. Whether a selection has left tensors out, so that `save` trims the storages.
  [[nodiscard]] bool is_selection() const noexcept { return is_selection_; }

  /// Throws `ErrorCode::not_found`, naming the nearest tensor, or those that are there.
  [[nodiscard]] const Tensor& at(std::string_view name) const&;
  [[nodiscard]] Tensor at(std::string_view name) const&& { return at(name); }
  [[nodiscard]] std::optional<Tensor> find(std::string_view name) const noexcept;
  [[nodiscard]] bool contains(std::string_view name) const noexcept { return look_up(name) != nullptr; }

  /// The subtree at `key`, such as "state_dict" or "model.encoder", with names relative to it. A key that leads to no
  /// tensor is `ErrorCode::not_found`, and the message lists those that do.
  [[nodiscard]] StateDict under(std::string_view key) const;
  /// Takes `prefix`, such as "module.", off the names that have it, and keeps the others as they are.
  [[nodiscard]] StateDict strip_prefix(std::string_view prefix) const;
  /// The tensors with, or without, a match for a Perl-style regular expression anywhere in their name.
  [[nodiscard]] StateDict include(std::string_view pattern) const;
  [[nodiscard]] StateDict exclude(std::string_view pattern) const;
  /// Replaces each match of `pattern` in each name; `$1` or `\1` in `replacement` is the first group.
  /// Here and in `strip_prefix`, two tensors that would get one name are `ErrorCode::mismatch`.
  [[nodiscard]] StateDict rename(std::string_view pattern, std::string_view replacement) const;

 private:
  struct Table;
  enum class Repeats { refuse, number };
  StateDict(std::vector<NamedTensor> tensors, std::size_t hidden, Repeats repeats, std::vector<std::string> notes = {});
  [[nodiscard]] const Tensor* look_up(std::string_view name) const noexcept;
  friend detail::StateDictAccess;

  std::shared_ptr<const Table> table_;
  bool is_selection_ = false;
};

}  // namespace brine::pytorch
