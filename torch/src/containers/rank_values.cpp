#include "containers/rank_values.hpp"

#include <algorithm>

#include "containers/file_names.hpp"

namespace brine::detail {
namespace {

class SavedComparison {
 public:
  explicit SavedComparison(Account& work) noexcept : work_(work) {}

  Likeness run(Value left, Value right) && {
    for (pending_.emplace_back(left, right); !pending_.empty();) {
      const auto [a, b] = pending_.back();
      pending_.pop_back();
      if (a.is(b)) continue;
      if (a.kind() != b.kind() || a.identity() == nullptr) return Likeness::different;
      work_.spend(price::placed_part);
      if (seen_.emplace(a.identity(), b.identity()).second && !expand(a, b)) return Likeness::different;
    }
    return is_sure_ ? Likeness::same : Likeness::unknown;
  }

 private:
  /// Whether two nodes of one kind agree, but for their children, which it queues.
  bool expand(Value a, Value b) {
    switch (a.kind()) {
      case Kind::str: return same_text(a.as<Str>().view(), b.as<Str>().view());
      case Kind::bytes:
      case Kind::bytearray: return same_text(chars_of(a.as<ByteSpan>()), chars_of(b.as<ByteSpan>()));
      case Kind::global:
        return same_text(a.as<Global>().module(), b.as<Global>().module()) &&
               same_text(a.as<Global>().name(), b.as<Global>().name());
      case Kind::dict: return queue(a.as<Dict>(), b.as<Dict>()) && queue_state(a, b);
      case Kind::object: return queue_objects(a.as<Object>(), b.as<Object>()) && queue_state(a, b);
      case Kind::persistent: return same_reference(a, b);
      default: break;
    }
    if (const auto number = a.get_if<BigInt>())
      return same_text(chars_of(number->bytes()), chars_of(b.as<BigInt>().bytes()));
    if (const auto number = a.get_if<Complex>()) {
      return Value(number->real()).is(b.as<Complex>().real()) && Value(number->imag()).is(b.as<Complex>().imag());
    }
    return queue(a.as<Items>(), b.as<Items>());
  }

  bool same_text(std::string_view a, std::string_view b) {
    work_.spend(a.size());
    return a == b;
  }

  bool queue(Items a, Items b) {
    if (a.size() != b.size()) return false;
    work_.spend(a.size(), price::queued_pair);
    for (std::size_t i = 0; i < a.size(); ++i) pending_.emplace_back(a[i], b[i]);
    return true;
  }

  bool queue(Entries a, Entries b) {
    if (!queue(a.keys(), b.keys())) return false;
    for (auto other = b.begin(); const Entry entry : a) pending_.emplace_back(entry.value, (*other++).value);
    return true;
  }

  bool queue_state(Value a, Value b) {
    pending_.emplace_back(a.state().value_or(None{}), b.state().value_or(None{}));
    return queue(a.earlier_states(), b.earlier_states());
  }

  bool queue_objects(Object a, Object b) {
    pending_.emplace_back(a.recipe().callee, b.recipe().callee);
    return queue(a.recipe().args, b.recipe().args) && queue(a.kwargs(), b.kwargs()) && queue(a.items(), b.items()) &&
           queue(a.entries(), b.entries()) && queue(a.calls(), b.calls());
  }

  /// The key and the device of a storage differ from rank to rank.
  bool same_reference(Value a, Value b) {
    const auto* const left = a.find_native<pytorch::Storage>();
    const auto* const right = b.find_native<pytorch::Storage>();
    if (left == nullptr || right == nullptr) {
      is_sure_ = false;
      return left == right;
    }
    if (left->dtype() != right->dtype() || left->size_bytes() != right->size_bytes()) return false;
    if (left->recorded_crc32() && right->recorded_crc32()) return left->recorded_crc32() == right->recorded_crc32();
    is_sure_ = is_sure_ && left->size_bytes() == 0;
    return true;
  }

  Account& work_;
  std::vector<std::pair<Value, Value>> pending_;
  std::set<std::pair<const void*, const void*>> seen_;
  bool is_sure_ = true;
};

}  // namespace

Likeness compare_saved(Value left, Value right, Account& work) { return SavedComparison(work).run(left, right); }

Value WholeValues::common(std::span<const RankValue> values, std::string_view name) {
  const RankValue& first = values.front();
  const bool is_common = std::ranges::all_of(values.subspan(1), [&](const RankValue& other) {
    return compare_saved(first.value, other.value, budget_.work()) == Likeness::same;
  });
  if (is_common) return builder_.import(*first.document, first.value);
  budget_.memory().spend(2 + values.size(), price::small_record);
  kept_apart_.emplace_back(name.substr(0, 200));
  const Dict each = builder_.dict();
  for (const auto& [rank, document, value] : values) {
    builder_.set_item(each, builder_.str(fmt::format("rank_{}", rank)), builder_.import(*document, value));
  }
  return each;
}

void WholeValues::add_note(Container& container) const {
  if (kept_apart_.empty()) return;
  container.notes.push_back(
      fmt::format("the ranks may each have saved something else as {}, so each one's is there, under 'rank_N'",
                  quoted_names(kept_apart_)));
}

pytorch::Tensor tensor_of_replicas(DType dtype, std::span<const std::int64_t> shape, std::vector<Chunk> chunks,
                                   Budget& budget) {
  std::set<std::vector<std::int64_t>> boxes;
  std::erase_if(chunks, [&](const Chunk& chunk) {
    std::vector<std::int64_t> box = chunk.offsets;
    box.insert(box.end(), chunk.tensor.shape().begin(), chunk.tensor.shape().end());
    budget.work().spend(price::placed_part + box.size() * price::node);
    return !boxes.insert(std::move(box)).second;
  });
  return chunked_tensor(dtype, shape, std::move(chunks), budget);
}

void check_no_rank_is_missing(const std::set<std::uint64_t>& ranks, std::uint64_t first) {
  for (const std::uint64_t rank : ranks) {
    if (rank > first) fail(ErrorCode::malformed, "a rank is missing: the folder has no file with the number {}", first);
    first = rank + 1;
  }
}

}  // namespace brine::detail
