#pragma once

// Hands tensors to other libraries through DLPack. It needs <dlpack/dlpack.h>, so <brine/pytorch.hpp> leaves it out.
// What it offers follows that header: versioned tensors from DLPack 1.0 on, and floats of 8 and 4 bits from 1.1 on.

#include <brine/detail/sizes.hpp>
#include <brine/pytorch/tensor.hpp>

#include <dlpack/dlpack.h>

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

namespace brine::pytorch {

struct DLPackOptions {
  std::optional<DType> dtype{};  ///< By default, the tensor's own.
  /// Makes no copy if the elements are contiguous and aligned. They may then be in read-only memory, and only a
  /// versioned tensor can tell its consumer so. With `to_dlpack`, set this only if the consumer never writes.
  bool share = false;
  ReadOptions read{};
};

struct DLPackDeleter {
  template <class Managed>
  void operator()(Managed* tensor) const noexcept {
    tensor->deleter(tensor);
  }
};

}  // namespace brine::pytorch

namespace brine::detail {

inline DLDataType dlpack_type(DType dtype) {
  constexpr std::uint8_t bool_code = 6;  // kDLBool, which headers before DLPack 0.8 lack
  const auto of_code = [&](std::uint8_t code) {
    return DLDataType{code, static_cast<std::uint8_t>(8 * item_size(dtype)), 1};
  };
#if defined(DLPACK_MAJOR_VERSION) && (DLPACK_MAJOR_VERSION > 1 || DLPACK_MINOR_VERSION >= 1)
  switch (dtype) {
    case DType::float8_e4m3fn: return of_code(kDLFloat8_e4m3fn);
    case DType::float8_e4m3fnuz: return of_code(kDLFloat8_e4m3fnuz);
    case DType::float8_e5m2: return of_code(kDLFloat8_e5m2);
    case DType::float8_e5m2fnuz: return of_code(kDLFloat8_e5m2fnuz);
    case DType::float8_e8m0fnu: return of_code(kDLFloat8_e8m0fnu);
    case DType::float4_e2m1fn_x2: return DLDataType{kDLFloat4_e2m1fn, 4, 2};
    default: break;
  }
#endif
  switch (kind_of(dtype)) {
    case DTypeKind::boolean: return of_code(bool_code);
    case DTypeKind::signed_integer: return of_code(kDLInt);
    case DTypeKind::unsigned_integer: return of_code(kDLUInt);
    case DTypeKind::floating:
      if (item_size(dtype) > 1) return of_code(dtype == DType::bfloat16 ? kDLBfloat : kDLFloat);
      break;
    case DTypeKind::complex:
      if (dtype != DType::bcomplex32) return of_code(kDLComplex);
      break;
    default: break;
  }
  throw Error(ErrorCode::unsupported,
              "this DLPack has no type for " + std::string(name_of(dtype)) + ": export the tensor in another dtype");
}

/// All that an exported tensor points to.
template <class Managed>
struct DLPackExport {
  Managed managed{};
  std::vector<std::int64_t> dims;  ///< The shape, then the strides.
  Buffer shared;
  std::unique_ptr<std::byte[]> copy;

  DLPackExport(const pytorch::Tensor& tensor, const pytorch::DLPackOptions& options) {
    if (const std::optional<Error> reason = tensor.why_unreadable()) throw Error(*reason);
    const DType dtype = options.dtype.value_or(tensor.dtype());
    managed.dl_tensor.dtype = dlpack_type(dtype);
    managed.dl_tensor.device = {kDLCPU, 0};
    set_dims(tensor.shape());
    if (options.share && dtype == tensor.dtype()) share(tensor.bytes(options.read), item_size(dtype));
    if (!managed.dl_tensor.data) tensor.read(allocate(to_size(tensor.size_bytes(dtype))), dtype, options.read);
    managed.manager_ctx = this;
    managed.deleter = [](Managed* self) { delete static_cast<DLPackExport*>(self->manager_ctx); };
  }

  /// DLPack 1.2 forbids null strides.
  void set_dims(std::span<const std::int64_t> shape) {
    const std::size_t rank = shape.size();
    dims.assign(2 * rank + 1, 1);  // never empty, so that a scalar has pointers too
    std::ranges::copy(shape, dims.begin());
    for (std::size_t dim = rank; dim-- > 1;) {
      dims[rank + dim - 1] = dims[rank + dim] * std::max<std::int64_t>(shape[dim], 1);
    }
    managed.dl_tensor.ndim = static_cast<std::int32_t>(rank);
    managed.dl_tensor.shape = dims.data();
    managed.dl_tensor.strides = dims.data() + rank;
  }

  void share(Buffer bytes, std::size_t alignment) {
    if (reinterpret_cast<std::uintptr_t>(bytes.data()) % alignment != 0) return;
    shared = std::move(bytes);
    managed.dl_tensor.data = const_cast<std::byte*>(shared.data());
  }

  std::span<std::byte> allocate(std::size_t size) {
    constexpr std::size_t alignment = 256;
    std::size_t room = size + alignment;
    copy = std::make_unique_for_overwrite<std::byte[]>(room);
    void* start = copy.get();
    managed.dl_tensor.data = std::align(alignment, size, start, room);
    return {static_cast<std::byte*>(start), size};
  }
};

}  // namespace brine::detail

namespace brine::pytorch {

/// Call `release()` when a consumer takes the tensor over.
using DLPackTensor = std::unique_ptr<DLManagedTensor, DLPackDeleter>;

/// The elements as a row-major tensor on the CPU. Unless it is shared, it is a writable copy, aligned to 256 bytes.
[[nodiscard]] inline DLPackTensor to_dlpack(const Tensor& tensor, const DLPackOptions& options = {}) {
  return DLPackTensor(&std::make_unique<detail::DLPackExport<DLManagedTensor>>(tensor, options).release()->managed);
}

#ifdef DLPACK_MAJOR_VERSION
using VersionedDLPackTensor = std::unique_ptr<DLManagedTensorVersioned, DLPackDeleter>;

/// The same in the form of DLPack 1.0 and later, whose flags say that it is read-only, if it is shared, or else a copy.
[[nodiscard]] inline VersionedDLPackTensor to_versioned_dlpack(const Tensor& tensor,
                                                               const DLPackOptions& options = {}) {
  auto exported = std::make_unique<detail::DLPackExport<DLManagedTensorVersioned>>(tensor, options);
  exported->managed.version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION};
  exported->managed.flags = exported->copy ? DLPACK_FLAG_BITMASK_IS_COPIED : DLPACK_FLAG_BITMASK_READ_ONLY;
  return VersionedDLPackTensor(&exported.release()->managed);
}
#endif

}  // namespace brine::pytorch
