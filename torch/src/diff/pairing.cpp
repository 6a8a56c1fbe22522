// Which child of one node goes with which of another.

#include <brine/internal/hash.hpp>
#include <brine/internal/value_text.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <utility>

#include "diff/forms.hpp"

namespace brine::detail {
namespace {

using Take = std::function<void(const ChildPair&)>;

constexpr std::size_t longest_key = 4096;

/// Text that equal keys share, whichever file they are in. Keys with the same text may still differ.
std::string key_signature(Value key, Budget& budget) {
  budget.work().spend(price::matched_key);
  if (const auto text = key.get_if<Str>()) {
    budget.work().spend(text->view().size());
    return '"' + std::string(text->view().substr(0, longest_key));
  }
  if (key.kind() != Kind::frozenset) return key_text(key, budget, longest_key).text;
  std::vector<std::string> members;
  for (const Value member : key.as<Items>()) {
    budget.work().spend(price::matched_key);
    members.push_back(key_text(member, budget, longest_key).text.substr(0, 64));
  }
  std::ranges::sort(members);
  std::string signature = "{";
  for (const std::string& member : members) signature += member + ',';
  return signature;
}

bool is_set(Value value) { return value.kind() == Kind::set || value.kind() == Kind::frozenset; }

/// The children in one place of one side, which may have none.
struct Side {
  const Run* run;
  bool is_unordered;

  [[nodiscard]] std::size_t size() const { return run != nullptr ? run->size() : 0; }
  [[nodiscard]] Entry operator[](std::size_t index) const {
    const Entry entry = (*run)[index];
    return is_unordered ? Entry{entry.value, entry.value} : entry;
  }
};

void pair_by_position(Place place, const Side& a, const Side& b, const Take& take) {
  const bool is_single = (a.run != nullptr ? a.run : b.run)->is_single();
  for (std::size_t i = 0; i < std::max(a.size(), b.size()); ++i) {
    ChildPair pair{place};
    if (!is_single) pair.key = (i < a.size() ? a : b)[i].key;
    if (i < a.size()) pair.a = a[i].value;
    if (i < b.size()) pair.b = b[i].value;
    take(pair);
  }
}

void pair_by_key(Place place, const Side& a, const Side& b, Budget& budget, const Take& take) {
  const auto give = [&](std::optional<Entry> left, std::optional<Entry> right) {
    budget.work().spend(price::matched_key);
    const Value key = (left ? left : right)->key;
    ChildPair pair{place, a.is_unordered || b.is_unordered ? std::nullopt : std::optional(key)};
    if (left) pair.a = left->value;
    if (right) pair.b = right->value;
    take(pair);
    if (left && right && pair.key && !are_plainly_equal(left->key, right->key, budget.work())) {
      take({Place::keys, key, left->key, right->key});
    }
  };
  // Mostly the order is the same.
  std::size_t start = 0;
  for (; start < std::min(a.size(), b.size()) && are_plainly_equal(a[start].key, b[start].key, budget.work());
       ++start) {
    give(a[start], b[start]);
  }

  // Keys with one signature are paired in their order.
  constexpr std::size_t none = SIZE_MAX;
  boost::unordered_flat_map<std::string, std::size_t, SeededHash> first_with;
  std::vector<std::size_t> next_alike(b.size() - start);
  std::vector<bool> is_taken(b.size() - start);
  std::uint64_t held = 0;
  for (std::size_t i = b.size(); start < a.size() && i-- > start;) {
    std::string signature = key_signature(b[i].key, budget);
    budget.memory().spend(price::table_entry + signature.size());
    held += price::table_entry + signature.size();
    next_alike[i - start] = std::exchange(first_with.try_emplace(std::move(signature), none).first->second, i);
  }
  for (std::size_t i = start; i < a.size(); ++i) {
    const auto found = first_with.empty() ? first_with.end() : first_with.find(key_signature(a[i].key, budget));
    if (found == first_with.end() || found->second == none) {
      give(a[i], std::nullopt);
      continue;
    }
    const std::size_t match = std::exchange(found->second, next_alike[found->second - start]);
    is_taken[match - start] = true;
    give(a[i], b[match]);
  }
  for (std::size_t i = start; i < b.size(); ++i) {
    if (!is_taken[i - start]) give(std::nullopt, b[i]);
  }
  budget.memory().refund(held);
}

}  // namespace

void pair_children(std::optional<Value> a, std::optional<Value> b, Budget& budget, const Take& take) {
  const Runs left(a.value_or(Value()), budget.work());
  const Runs right(b.value_or(Value()), budget.work());
  // A state dict's record of its modules' versions is no part of what Python compares, and conversions drop it.
  const Take take_data = [&](const ChildPair& pair) {
    const bool is_bookkeeping =
        pair.place == Place::attributes && (a ? a : b)->kind() == Kind::dict && pair.key && *pair.key == "_metadata";
    if (!is_bookkeeping) take(pair);
  };
  for (std::size_t number = 0; number < static_cast<std::size_t>(Place::keys); ++number) {
    const auto place = static_cast<Place>(number);
    const Side of_a{left.find(place), a && is_set(*a)};
    const Side of_b{right.find(place), b && is_set(*b)};
    if (of_a.run == nullptr && of_b.run == nullptr) continue;
    budget.work().spend_nodes(of_a.size() + of_b.size());
    if ((of_a.run != nullptr ? of_a.run : of_b.run)->has_keys() || of_a.is_unordered || of_b.is_unordered) {
      pair_by_key(place, of_a, of_b, budget, take_data);
    } else {
      pair_by_position(place, of_a, of_b, take_data);
    }
  }
}

}  // namespace brine::detail
