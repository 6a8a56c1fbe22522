#pragma once

// Getting elements from their source to the output.

#include <brine/detail/budget.hpp>
#include <brine/internal/node_set.hpp>
#include <brine/pytorch/save.hpp>

#include <string_view>

namespace brine::detail {

/// A run of bytes in the output: the elements of a tensor, in row-major order.
struct Payload {
  pytorch::Tensor tensor;
  DType dtype;
  std::string_view name;  ///< For errors; it may be empty.

  [[nodiscard]] std::uint64_t size() const { return tensor.size_bytes(dtype); }
};

/// The writing of all payloads of one operation, into one file or several.
class Transfer {
 public:
  Transfer(const pytorch::SaveOptions& options, Budget& budget) noexcept : options_(options), budget_(budget) {}

  /// Holds payloads against the limits. All are announced before the first is written.
  void expect(std::span<const Payload> payloads);
  /// Reports that none is written yet.
  void start() const;
  /// Streams one of them, checking its source against the CRCs that it has.
  void write(const Payload& payload, const Writer& output);

  /// The size of the storages that the payloads come from.
  [[nodiscard]] std::uint64_t stored_bytes() const noexcept { return stored_bytes_; }
  /// How many finite numbers were too large for the dtype in which they were written.
  [[nodiscard]] std::uint64_t overflows() const noexcept { return overflows_; }

 private:
  void write_checked(const Payload& payload, const Writer& output);
  void advance(std::uint64_t bytes);

  const pytorch::SaveOptions& options_;
  Budget& budget_;
  NodeSet sources_;
  std::uint64_t stored_bytes_ = 0;
  std::uint64_t overflows_ = 0;
  std::uint64_t total_ = 0;
  std::uint64_t done_ = 0;
  std::uint64_t reported_ = 0;
};

}  // namespace brine::detail
