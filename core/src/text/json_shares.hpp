#pragma once

#include "text/small_values.hpp"

#include <future>
#include <string>
#include <vector>

namespace brine::text::quick {

/// Has other threads write the next values of a long container, while the caller's thread hands on the text before
/// them.
class JsonShares {
 public:
  explicit JsonShares(const JsonOptions& options) noexcept : options_(options) {}

  /// Starts on the front of these values, if that is worth it. So many of them have just filled a batch.
  void start(Cells keys, Cells values, std::size_t per_batch, std::string_view separator);
  [[nodiscard]] bool has_front_of(Cells values) const noexcept { return front_ != nullptr && front_ == values.data(); }
  /// Replaces `json` with the text of the next share, and returns how many values that is.
  std::size_t take(Cells keys, Cells values, std::string& json, detail::Account& work);

 private:
  /// What one thread writes in one go.
  struct Share {
    std::string text;
    std::size_t count = 0;
    std::uint64_t work = 0;
  };

  void start_round(Cells keys, Cells values);
  void write(Share& share, SmallValues& writer, Cells keys, Cells values) const;

  const JsonOptions& options_;
  std::string separator_;
  std::size_t share_size_ = 0;
  std::size_t batches_to_rest_ = 0;
  const Cell* front_ = nullptr;  // where the next share starts
  std::vector<Share> written_;
  std::size_t taken_ = 0;
  std::vector<Share> being_written_;
  std::future<void> round_;  // last, because its destructor waits for the threads that use the rest
};

}  // namespace brine::text::quick
