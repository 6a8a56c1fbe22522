#pragma once

#include <brine/internal/strided.hpp>

#include <boost/container/small_vector.hpp>

#include <variant>

#include "tensor/access.hpp"
#include "tensor/factories.hpp"

namespace brine::detail {

// Every tensor that another is made of is plain, or else the whole is unreadable and keeps no parts. So neither a
// read nor a destructor descends more than one level.

struct QuantizedParts {
  Tensor scales;
  Tensor zero_points;
  std::optional<std::size_t> axis;
};

struct Components {
  std::variant<NestedParts, JaggedParts> parts;
  Limits limits;
};

/// The elements are those of `source`, converted.
struct Cast {
  Tensor source;
};

using TensorParts = std::variant<std::monostate, QuantizedParts, pytorch::SparseParts, Components, std::vector<Chunk>,
                                 Cast, ScaledParts>;

/// Weak, because wrappers may nest to any depth.
using InnerTensors = std::vector<std::weak_ptr<const TensorData>>;

/// What few tensors have, kept apart so that the others stay small.
struct Specials {
  TensorParts parts{};
  std::optional<Error> unreadable{};
  std::string device{};         ///< If it is not that of the storage.
  std::string unknown_dtype{};  ///< The file's name for it.
  std::uint64_t extra_read_cost = 0;
  std::shared_ptr<const InnerTensors> inner{};  ///< Set for a wrapper subclass.
};

struct TensorData {
  /// Checks the geometry by itself, but not against a storage. Empty strides mean row-major.
  TensorData(DType element_type, const Geometry& geometry, const Limits& limits);

  [[nodiscard]] std::size_t rank() const noexcept { return dims.size() / 2; }
  [[nodiscard]] Dims shape() const noexcept { return {dims.data(), rank()}; }
  [[nodiscard]] Dims strides() const noexcept { return {dims.data() + rank(), rank()}; }
  [[nodiscard]] Layout view() const noexcept { return {dtype, shape(), strides(), offset}; }

  template <class Kind>
  [[nodiscard]] const Kind* parts() const noexcept {
    return specials ? std::get_if<Kind>(&specials->parts) : nullptr;
  }
  /// Whether it is a readable view of a storage and nothing more.
  [[nodiscard]] bool is_plain() const noexcept {
    return storage && (!specials || (!specials->unreadable && parts<std::monostate>()));
  }
  /// Gives this tensor specials of its own, to be filled in before it is shared.
  Specials& edit_specials();

  boost::container::small_vector<std::int64_t, 8> dims;  ///< The shape, then the strides.
  std::int64_t offset;
  std::uint64_t count;
  DType dtype;
  pytorch::Layout layout = pytorch::Layout::strided;
  TensorFlags flags;
  std::optional<Storage> storage;
  std::shared_ptr<const Specials> specials;
};

[[nodiscard]] inline const TensorData& data_of(const Tensor& tensor) noexcept { return TensorAccess::data(tensor); }
[[nodiscard]] Tensor finish(TensorData data);

/// What a view that is not contiguous costs to read beside its bytes, which is much if its rows are short.
[[nodiscard]] std::uint64_t cost_of_rows(const TensorData& tensor) noexcept;

/// The error of reading this many bytes, if they are more than `Limits::dense_size` allows.
[[nodiscard]] std::optional<Error> dense_size_error(std::uint64_t bytes, const Limits& limits);

/// Why a tensor cannot serve as a part of another, if it is not plain.
[[nodiscard]] std::optional<Error> part_error(const Tensor& part, std::string_view role);

}  // namespace brine::detail
