#include "text/json_shares.hpp"

#include <brine/internal/threads.hpp>

#include <algorithm>
#include <atomic>
#include <memory>

namespace brine::text::quick {
namespace {

// Threads take small shares in turn, so that they end together even if one of them starts late.
constexpr std::size_t batches_per_share = 8;
constexpr std::size_t shares_per_thread = 8;
constexpr std::size_t most_threads = 16;

Cells keys_from(Cells keys, std::size_t first) { return keys.empty() ? keys : keys.subspan(first); }

}  // namespace

void JsonShares::start(Cells keys, Cells values, std::size_t per_batch, std::string_view separator) {
  if (batches_to_rest_ > 0) {
    --batches_to_rest_;
    return;
  }
  if (round_.valid()) round_.get();
  share_size_ = per_batch * batches_per_share;
  separator_ = separator;
  taken_ = written_.size();
  start_round(keys, values);
  front_ = round_.valid() ? values.data() : nullptr;
}

std::size_t JsonShares::take(Cells keys, Cells values, std::string& json, detail::Account& work) {
  if (taken_ == written_.size()) {
    round_.get();
    written_.swap(being_written_);
    taken_ = 0;
    if (std::ranges::all_of(written_, [this](const Share& share) { return share.count == share_size_; })) {
      const std::size_t count = written_.size() * share_size_;
      start_round(keys_from(keys, count), values.subspan(count));
    } else {
      // What was written in vain is not charged, so it must stay a small part of the whole.
      batches_to_rest_ = 8 * written_.size() * batches_per_share;
    }
  }
  Share& share = written_[taken_++];
  const bool has_next = share.count == share_size_ && (taken_ < written_.size() || round_.valid());
  front_ = has_next ? front_ + share.count : nullptr;
  work.spend(share.work);
  json.swap(share.text);
  return share.count;
}

void JsonShares::start_round(Cells keys, Cells values) {
  const std::size_t useful = std::min(values.size() / share_size_ / shares_per_thread, most_threads);
  if (useful == 0) return;
  const std::size_t threads = std::min(detail::threads_allowed(options_.threads), useful);
  being_written_.resize(threads * shares_per_thread);
  round_ = std::async([this, keys, values, threads] {
    std::atomic<std::size_t> next = 0;
    detail::run_side_by_side(threads, [&](std::size_t /*thread*/) {
      const auto writer = std::make_unique<SmallValues>(nullptr, options_.indent, options_.data);
      for (std::size_t i = next++; i < being_written_.size(); i = next++) {
        write(being_written_[i], *writer, keys_from(keys, i * share_size_),
              values.subspan(i * share_size_, share_size_));
      }
    });
  });
}

/// It stops where the writer gives up, or the text gets much longer than expected.
void JsonShares::write(Share& share, SmallValues& writer, Cells keys, Cells values) const {
  std::string& text = share.text;
  std::size_t count = 0;
  text.clear();
  while (count < values.size() && text.size() < 4 * batches_per_share * SmallValues::batch_bytes) {
    const std::size_t size_before = text.size();
    if (count > 0) text += separator_;
    const std::size_t more = writer.append(keys_from(keys, count), values.subspan(count), separator_, text);
    count += more;
    if (more > 0) continue;
    text.resize(size_before);
    break;
  }
  share.count = count;
  share.work = writer.take_work();
}

}  // namespace brine::text::quick
