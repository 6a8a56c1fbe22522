#pragma once

// What the writers have in common: getting elements from their source to the output.

#include <brine/pytorch/save.hpp>

#include <string_view>
#include <vector>

namespace brine::detail {

/// A run of bytes in the output: the elements of a tensor, in row-major order.
struct Payload {
  pytorch::Tensor tensor;
  DType dtype;
  std::string_view name;  ///< For errors; it may be empty.

  [[nodiscard]] std::uint64_t size() const { return tensor.size_bytes(dtype); }
};

/// Throws unless the options make sense.
void check_options(const pytorch::SaveOptions& options);

/// The dtype in which a tensor is written.
[[nodiscard]] DType saved_dtype(const pytorch::Tensor& tensor, const pytorch::SaveOptions& options);

/// Throws `reason`, with the tensor's name and the way to leave the tensor out.
[[noreturn]] void fail_to_save(const Error& reason, std::string_view name);

/// The writing of all payloads of one file.
class Transfer {
 public:
  /// Holds the payloads against the limits, and reports that none is written yet.
  Transfer(const std::vector<Payload>& payloads, const pytorch::SaveOptions& options);

  /// Streams one of them, checking its source against the CRCs that it has.
  void write(const Payload& payload, const Writer& output);

 private:
  void write_checked(const Payload& payload, const Writer& output);
  void advance(std::uint64_t bytes);

  const pytorch::SaveOptions& options_;
  std::uint64_t total_ = 0;
  std::uint64_t done_ = 0;
  std::uint64_t reported_ = 0;
};

/// Calls `write` for a file that takes the place of `path` if that returns.
void write_whole_file(const std::filesystem::path& path, const std::function<void(const Writer&)>& write);

}  // namespace brine::detail
