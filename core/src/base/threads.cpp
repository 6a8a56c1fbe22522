#include <brine/dtype.hpp>
#include <brine/internal/threads.hpp>

#include <algorithm>
#include <exception>
#include <thread>
#include <vector>

namespace brine::detail {

std::size_t threads_allowed(unsigned option) noexcept {
  return std::max(option == all_cores ? std::thread::hardware_concurrency() : option, 1U);
}

void run_side_by_side(std::size_t count, const std::function<void(std::size_t)>& task) {
  std::vector<std::exception_ptr> failures(count);
  const auto guarded = [&](std::size_t index) noexcept {
    try {
      task(index);
    } catch (...) {
      failures[index] = std::current_exception();
    }
  };
  std::vector<std::thread> helpers;
  helpers.reserve(count);
  for (std::size_t index = 1; index < count; ++index) {
    try {
      helpers.emplace_back(guarded, index);
    } catch (const std::exception&) {
      guarded(index);  // no thread is to be had
    }
  }
  guarded(0);
  for (std::thread& helper : helpers) helper.join();
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

void run_both(unsigned threads, const std::function<void()>& first, const std::function<void()>& second) {
  if (threads_allowed(threads) > 1)
    return run_side_by_side(2, [&](std::size_t index) { index == 0 ? first() : second(); });
  first();
  second();
}

}  // namespace brine::detail
