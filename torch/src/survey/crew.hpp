#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <thread>

namespace brine::detail {

using ProgressCallback = std::function<void(std::uint64_t done, std::uint64_t total)>;

/// Shares tasks among threads, the one that made it among them. Only that one reports progress.
class Crew {
 public:
  /// It borrows `progress`, which may be empty.
  Crew(unsigned threads, std::uint64_t total_bytes, const ProgressCallback& progress) noexcept
      : threads_(threads), total_(total_bytes), progress_(progress) {}

  /// Runs `task(0)` to `task(count - 1)`. The first exception stops the others, and is thrown here.
  void run(std::size_t count, const std::function<void(std::size_t)>& task);
  /// For tasks to call as they go. Once the work is to stop, it throws something that is no `std::exception`.
  void advance(std::uint64_t bytes);

 private:
  struct Stopped {};
  void stop_with(std::exception_ptr failure) noexcept;

  unsigned threads_;
  std::uint64_t total_;
  const ProgressCallback& progress_;
  std::thread::id leader_ = std::this_thread::get_id();
  std::uint64_t reported_ = 0;
  std::atomic<std::uint64_t> done_ = 0;
  std::atomic<bool> is_stopping_ = false;
  std::exception_ptr failure_;  // written by whoever sets `is_stopping_`
};

}  // namespace brine::detail
