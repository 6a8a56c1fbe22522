#pragma once

// Reading the records that containers keep in pickles and JSON.

#include <brine/builder.hpp>
#include <brine/internal/fail.hpp>
#include <brine/pytorch/tensor.hpp>

#include <string>
#include <vector>

#include "tensor/access.hpp"

namespace brine::detail {

/// Runs `read`, for which a value of the wrong type or a missing key is the file's fault, not the caller's.
template <class Read>
decltype(auto) reading(std::string_view subject, Read&& read) {
  try {
    return read();
  } catch (const Error& error) {
    const ErrorCode code = error.code();
    if (code != ErrorCode::wrong_type && code != ErrorCode::not_found && code != ErrorCode::out_of_range) throw;
    throw Error(ErrorCode::malformed, fmt::format("{} is malformed: {}", subject, error.message()), error.location());
  }
}

/// A str, or a Python 2 string however the caller had it decoded.
[[nodiscard]] std::optional<std::string_view> find_field_text(Value value) noexcept;
[[nodiscard]] std::string_view field_text(Value value);

/// An int, or one spelled in decimal, as protobuf's JSON and the tar format's ids have it.
[[nodiscard]] std::int64_t field_integer(Value value);

/// A shape, strides or offsets: a sequence or a `torch.Size`.
[[nodiscard]] std::vector<std::int64_t> field_dims(Value value, const Limits& limits);

/// The names and values in a shard, which lies in `file`.
[[nodiscard]] Entries entries_of_shard(const Document& shard, std::string_view file);

/// A value that stands for a tensor in a graph that no pickle gave.
[[nodiscard]] Value tensor_value(Builder& builder, Value id, pytorch::Tensor tensor);

}  // namespace brine::detail
