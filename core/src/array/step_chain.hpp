#pragma once

#include <brine/internal/strided.hpp>

#include <array>

#include "array/steps.hpp"

namespace brine::detail {

/// The chain of steps from stored elements that lie side by side to the elements that a caller asked for.
class StepChain {
 public:
  /// Elements that share a byte come in unpacked, one to a byte.
  StepChain(const Strided& source, DType target, bool portable);

  /// For an output that is too large to stay in the cache. `finish_streaming` must follow each thread's work.
  void stream_output();

  [[nodiscard]] bool streams() const noexcept { return streams_; }
  [[nodiscard]] bool is_plain_copy() const noexcept { return length_ == (streams_ ? 1 : 0); }
  [[nodiscard]] std::size_t input_size() const noexcept { return input_size_; }
  [[nodiscard]] std::size_t output_size() const noexcept { return output_size_; }

  void operator()(const std::byte* input, std::byte* output, std::size_t count) const;

 private:
  struct Link {
    Step step;
    std::size_t items_per_element;
  };

  void add(Step step, std::size_t items_per_element = 1);
  void add_corrections(const Strided& source);
  void add_change_of_dtype(DType from, DType to, bool portable);

  std::array<Link, 9> chain_{};
  std::size_t length_ = 0;
  bool streams_ = false;
  std::size_t input_size_;
  std::size_t output_size_;
};

}  // namespace brine::detail
