#pragma once

// Loading a state dict into an application's own buffers, as PyTorch's `load_state_dict` does into a module.

#include <brine/pytorch/state_dict.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace brine::pytorch {

/// Where the tensor with this name goes, in row-major order. It borrows the memory.
struct Destination {
  /// For any dtype. `memory` may have any alignment, and must hold exactly what the shape needs.
  Destination(std::string tensor_name, std::span<std::byte> memory, DType type, std::vector<std::int64_t> sizes)
      : name(std::move(tensor_name)), bytes(memory), dtype(type), shape(std::move(sizes)) {}
  /// For a vector, array or span of C++ numbers.
  template <class Elements>
    requires std::constructible_from<std::span<typename std::remove_cvref_t<Elements>::value_type>, Elements>
  Destination(std::string tensor_name, Elements&& elements, std::vector<std::int64_t> sizes)
      : Destination(std::move(tensor_name), std::as_writable_bytes(std::span(elements)),
                    dtype_of<typename std::remove_cvref_t<Elements>::value_type>, std::move(sizes)) {}

  std::string name;
  std::span<std::byte> bytes;
  DType dtype;
  std::vector<std::int64_t> shape;
};

/// A tensor that has a destination but cannot go there.
struct Mismatch {
  enum class Kind { shape, dtype, unreadable };

  std::string name;
  Kind kind;
  std::string reason;  ///< Such as "expected shape [10, 32], found [5, 32]".
};

struct LoadReport {
  std::vector<std::string> loaded;      ///< Destinations that have a tensor that fits.
  std::vector<std::string> missing;     ///< Destinations that have no tensor.
  std::vector<std::string> unexpected;  ///< Tensors that have no destination.
  std::vector<Mismatch> mismatched;

  /// Whether everything matches: nothing is missing, unexpected or mismatched.
  [[nodiscard]] bool is_exact() const noexcept { return missing.empty() && unexpected.empty() && mismatched.empty(); }
  /// One line for people, with the first few names of each kind.
  [[nodiscard]] std::string text() const;
};

struct LoadIntoOptions {
  /// Loads what fits, and leaves the other destinations as they are. Otherwise the load is strict: anything missing,
  /// unexpected or mismatched is `ErrorCode::mismatch`, thrown before a byte is written.
  bool partial = false;
  /// Converts a tensor to its destination's dtype, instead of counting another dtype as a mismatch.
  bool convert = false;
  ReadOptions read{};
  /// Lets a strict load pass although there are tensors with no destination. The report still lists them.
  bool ignore_unexpected = false;
};

/// Reads each tensor into its destination. If a read itself fails, earlier destinations are already written.
LoadReport load_into(const StateDict& tensors, std::span<const Destination> destinations,
                     const LoadIntoOptions& options = {});

/// The report that a partial `load_into` would give, without reading or writing anything.
[[nodiscard]] LoadReport compare(const StateDict& tensors, std::span<const Destination> destinations,
                                 const LoadIntoOptions& options = {});

}  // namespace brine::pytorch
