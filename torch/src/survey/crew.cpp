#include "survey/crew.hpp"

#include <brine/internal/threads.hpp>

#include <algorithm>

namespace brine::detail {
namespace {

/// Less than this is done sooner than a thread starts.
constexpr std::uint64_t least_share = 1U << 20U;
constexpr std::uint64_t bytes_between_reports = 4U << 20U;

}  // namespace

void Crew::stop_with(std::exception_ptr failure) noexcept {
  if (!is_stopping_.exchange(true)) failure_ = std::move(failure);
}

void Crew::run(std::size_t count, const std::function<void(std::size_t)>& task) {
  std::atomic<std::size_t> next = 0;
  const auto take_tasks = [&](std::size_t /*thread*/) noexcept {
    try {
      for (std::size_t index = next++; index < count && !is_stopping_; index = next++) task(index);
    } catch (...) {
      stop_with(std::current_exception());
    }
  };
  const auto useful = std::min<std::uint64_t>(count, total_ / least_share);
  run_side_by_side(useful < 2 ? 1 : std::min(threads_allowed(threads_), static_cast<std::size_t>(useful)), take_tasks);
  if (failure_) std::rethrow_exception(failure_);
  if (progress_ && reported_ != done_) progress_(std::min(reported_ = done_, total_), total_);
}

void Crew::advance(std::uint64_t bytes) {
  const std::uint64_t done = done_ += bytes;
  if (progress_ && std::this_thread::get_id() == leader_ && done - reported_ >= bytes_between_reports) {
    reported_ = done;
    try {
      progress_(std::min(done, total_), total_);
    } catch (...) {
      stop_with(std::current_exception());  // out of reach of a task that catches the errors of its own tensor
    }
  }
  if (is_stopping_) throw Stopped();
}

}  // namespace brine::detail
