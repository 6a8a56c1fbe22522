#pragma once

#include "graph/nodes.hpp"

#include <brine/detail/budget.hpp>
#include <brine/internal/hash.hpp>

#include <memory>
#include <optional>
#include <unordered_map>

namespace brine::detail {

/// The double that equals this two's complement integer, if there is one.
[[nodiscard]] std::optional<double> exact_double(std::string_view twos_complement) noexcept;
[[nodiscard]] std::optional<double> exact_double(std::int64_t number) noexcept;

/// Python's hash and equality for keys: numbers by value, strings and tuples by content, objects by identity.
/// Neither recurses, and a part that is shared is worked out once.
class Keys {
 public:
  static constexpr std::uint64_t unhashable = 0;

  /// Without a budget, the work is not limited.
  explicit Keys(Account* work = nullptr) : work_(work) {}

  [[nodiscard]] std::uint64_t hash(Cell key) {
    if (key.is(Tag::str) && key.node<StringNode>().size() <= short_string) return hash_(text_of(key)) | 1U;
    return is_nested(key) ? hash_nested(key) : hash_flat(key);
  }

  [[nodiscard]] bool is_hashable(Cell key) { return key.is_any<Tag::str, Tag::small_int>() || hash(key) != unhashable; }

  [[nodiscard]] bool equal(Cell a, Cell b) {
    if (a == b) return true;
    if (a.is(Tag::str) && b.is(Tag::str)) return equal_strings(text_of(a), text_of(b));
    if (a.is(Tag::small_int) && b.is(Tag::small_int)) return false;
    return is_nested(a) ? equal_nested(a, b) : equal_flat(a, b);
  }

  void spend(std::uint64_t amount) {
    if (work_ != nullptr) work_->spend(amount);
  }

 private:
  static constexpr std::size_t short_string = 128;

  static bool is_nested(Cell key) noexcept { return key.is_any<Tag::tuple, Tag::frozenset>(); }

  bool equal_strings(std::string_view a, std::string_view b) {
    if (a.size() != b.size() || (!a.empty() && a.back() != b.back())) return false;
    if (a.size() > short_string) spend(a.size());
    return a == b;
  }

  std::uint64_t hash_flat(Cell key);
  std::uint64_t hash_string(Cell key);
  std::uint64_t hash_nested(Cell key);
  bool equal_flat(Cell a, Cell b);
  bool equal_nested(Cell a, Cell b);
  [[nodiscard]] const std::uint64_t* recall(Cell key) const;
  std::uint64_t remember(Cell key, std::uint64_t hash);

  SeededHash hash_;
  Account* work_;
  std::unique_ptr<std::unordered_map<const void*, std::uint64_t>> costly_hashes_;
};

}  // namespace brine::detail
